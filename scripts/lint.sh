#!/usr/bin/env bash
# Runs the formatters, linters and type checker on the files given, or on all. `./run lint` sets
# up what it needs.
set -euo pipefail
cd "$(dirname "$0")/.."

files=("$@")
((${#files[@]} > 0)) || mapfile -t files < <(git ls-files --cached --others --exclude-standard)
# What a release shipped stays as it was.
matching() { printf '%s\n' "${files[@]}" | { grep -E "$1" | grep -v '^tests/released/' || true; }; }
tidy() { xargs -r -P "$(nproc)" -L 1 bash -c 'clang-tidy-19 --quiet "$@" '"${*@Q}" clang-tidy 2>&1 | { grep -v ' generated' || true; }; }

matching '\.(cpp|hpp|cu|cuh)$' | xargs -r clang-format-19 --dry-run --Werror
matching '\.sh$|(^|/)run$' | xargs -r shellcheck --external-sources
matching '\.py$' | xargs -r build/python/bin/ruff format --check --quiet
matching '\.py$' | xargs -r build/python/bin/ruff check --quiet
build/python/bin/mypy

# Only what this configuration builds can be parsed: not the NVTX recorder without the toolkit.
built() { matching "$1" | { grep -xFf <(sed -n "s|.*\"file\": \"$PWD/\(.*\)\".*|\1|p" build/compile_commands.json) || true; }; }
# Most of the time goes in the libraries' headers, so each of these folders is read as one file. The
# names that its files keep to themselves must therefore differ. python/CMakeLists.txt needs that too.
joined=(emulator/{api,checks,counts,device,driver,graphs,memory,rewriter,runtime,textures} reference catalog
  harness/{core,core/process,support,verify,verify/plan} simulation simulation/{io,sources}
  bench/{report,step,timing,turns} cli python/native python/native/nvvm
  tests/{cli,harness,kernels,simulation})
{
  for folder in "${joined[@]}"; do
    built "^$folder/[^/]*\.cpp$" | sed "2,\$s|^|--extra-arg=-include$PWD/|" | xargs -r -d '\n' printf '"%s" ' | sed 's/ $/\n/'
  done
  built '\.cpp$' | { grep -vE "^($(IFS='|' && echo "${joined[*]}"))/" || true; }
} | tidy -p build --extra-arg=-Wno-error
# clang cannot parse the toolkit's headers, so CUDA files are read against the emulator's, and CCCL.
matching '\.cu$' | tidy -- -x cuda --cuda-host-only -nocudainc -nocudalib -std=c++20 \
  -I. -Iinclude -Iemulator/include -include cuda_runtime.h \
  -isystem build/lib/kassay/cuda/include -DCUDA_VERSION=13000
echo "Lint: all clean"
