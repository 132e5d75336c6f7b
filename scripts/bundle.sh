#!/usr/bin/env bash
# Packs the programs of a build, their libraries and the test cases into one relocatable archive.
set -euo pipefail
source=$(realpath "$(dirname "$0")/..")
build=$(realpath "$1")
bundle=$build/kassay-bundle
limit=$((40 << 20))

rm -rf "$bundle"
mkdir -p "$bundle"/{bin,lib,share/tests}
# They are not stripped: the emulator takes its source lines from them.
cp "$build"/bin/{bench,tests,emulator_tests,known_faults} "$bundle/bin"
cp "$build/bin/kassay_without_mpi" "$bundle/bin/kassay"
cp -r "$source"/tests/{cases,faults} "$bundle/share/tests"
find "$build/share" -mindepth 1 -maxdepth 1 ! -name tests -exec cp -r {} "$bundle/share" \;
cp -r "$source/bench/decks" "$bundle"
cp "$source/scripts/bundle_run.sh" "$bundle/run"

# The node has its own C and C++ runtimes, and cuFFT and cuBLAS from its toolkit.
on_node='/(ld-linux[^/]*|lib(c|m|dl|rt|pthread|resolv|stdc\+\+|gcc_s|cuda|cudart|cufft|cublas|cublasLt|nvJitLink))\.so'
ldd "$bundle"/bin/* | awk '$2 == "=>" && !seen[$1]++ { print $3 }' | grep -Ev "$on_node" | xargs cp -L -t "$bundle/lib"
# An RPATH, unlike a RUNPATH, also serves the libraries' own dependencies, if they have neither.
patchelf --remove-rpath "$bundle"/lib/*
# shellcheck disable=SC2016
patchelf --force-rpath --set-rpath '$ORIGIN/../lib:/usr/local/cuda/lib64' "$bundle"/bin/*

# The programs have most of their code in common, which only a large dictionary can see.
tar -C "$build" -c -I 'xz --lzma2=preset=3,dict=128MiB' -f "$bundle.tar.xz" kassay-bundle
rm -rf "$bundle"
size=$(stat -c %s "$bundle.tar.xz")
echo "Wrote $bundle.tar.xz, $((size >> 20)) MiB"
((size < limit)) || { echo "That is over the limit of $((limit >> 20)) MiB" >&2; exit 1; }
