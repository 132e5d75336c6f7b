#!/usr/bin/env bash
# Usage: record_resources.sh OBJCOPY NVCC ARGUMENT...
#
# Compiles a CUDA file, and stores what ptxas says of its kernels in the object, in a section that
# the linker joins with those of the other objects. `kassay resources` reads that.
set -euo pipefail
objcopy=$1
shift
previous=
for argument; do
  if [[ $previous == -o ]]; then object=$argument; fi
  previous=$argument
done
said=$(mktemp)
trap 'rm -f "$said"' EXIT

status=0
"$@" --resource-usage 2>"$said" || status=$?
grep -Ev '^ptxas info|bytes stack frame' "$said" >&2 || true
((status == 0)) || exit "$status"
"$objcopy" --add-section kassay_resources="$said" \
  --set-section-flags kassay_resources=alloc,load,readonly,data "$object"
