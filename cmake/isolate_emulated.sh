#!/usr/bin/env bash
# Usage: isolate_emulated.sh ANCHOR OUTPUT OBJECT...   with CXX, LD, NM and OBJCOPY set
#
# Joins emulated objects into one whose only global symbol is ANCHOR. Otherwise the linker would
# merge its inline functions with unchecked copies, and its other functions would clash with nvcc's.
set -euo pipefail
anchor=$1
output=$2
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$LD" -r --force-group-allocation "$@" -o "$work/joined.o"

# The table behind find_function. Inline functions and templates are weak, not T.
"$NM" --defined-only "$work/joined.o" | awk -v anchor="$anchor" '
  BEGIN { print "namespace kassay::emulator { bool register_function(const char*, void (*)()); }" }
  $2 == "T" && $3 !~ /[.]device$/ {
    printf "void f%d() asm(\"%s\");\n", NR, $3
    printf "static bool r%d = kassay::emulator::register_function(\"%s\", f%d);\n", NR, $3, NR
  }
  END { printf "char %s;\n", anchor }' > "$work/table.cpp"

# A call to one of kassay's own kernels must reach its emulated copy, not nvcc's.
"$NM" --undefined-only "$work/joined.o" | awk '
  BEGIN { print "#include <string_view>\nnamespace kassay::emulator { void* find_function(std::string_view); }" }
  $2 ~ /^_ZN6kassay4cuda[0-9]+[a-z0-9_]+ERKNS_[A-Za-z0-9]+ERNS_7ContextE$/ {
    name = $2
    gsub(/^_ZN6kassay4cuda[0-9]+|ERKNS_.*/, "", name)
    printf "void g%d(void*, void*) asm(\"%s\");\nvoid g%d(void* a, void* b) {\n", NR, $2, NR
    printf "  static void* f = kassay::emulator::find_function(\"kassay::cuda::%s\");\n", name
    print "  reinterpret_cast<void (*)(void*, void*)>(f)(a, b);\n}"
  }' >> "$work/table.cpp"
"$CXX" -std=c++20 -fPIC -c "$work/table.cpp" -o "$work/table.o"

"$LD" -r --force-group-allocation "$work/joined.o" "$work/table.o" -o "$work/all.o"
"$OBJCOPY" --keep-global-symbol="$anchor" "$work/all.o" "$output"
