#!/usr/bin/env bash
# The bundle's one command. It runs every test and then, unless it is given `test`, the suite on
# the GPU, to which it passes its arguments.
set -euo pipefail
here=$(realpath "$(dirname "$0")")

# cuFFT and cuBLAS come from the node's toolkit.
toolkit=${CUDA_HOME:-$(dirname "$(command -v nvcc || echo /usr/local/cuda/bin/nvcc)")/..}
export LD_LIBRARY_PATH=$toolkit/lib64:$toolkit/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

"$here/bin/kassay" info
status=0
for program in emulator_tests tests; do
  "$here/bin/$program" --gtest_brief=1 || status=1
done
if [[ ${1:-} != test ]]; then "$here/bin/kassay" suite --backend cuda "$@"; fi
exit "$status"
