#!/usr/bin/env bash
# The bundle's one command. What needs the GPU comes first, since its minutes may be few.
#   run [OPTION...]   the GPU's tests, the suite on the GPU with those options, and the other tests
#   run gpu           the GPU's tests alone
#   run test          every test
set -euo pipefail
here=$(realpath "$(dirname "$0")")

# cuFFT and cuBLAS come from the node's toolkit.
toolkit=${CUDA_HOME:-$(dirname "$(command -v nvcc || echo /usr/local/cuda/bin/nvcc)")/..}
export LD_LIBRARY_PATH=$toolkit/lib64:$toolkit/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

status=0
gpu_tests='*/cuda.*:*/cuda:*/gpu'
run_tests() {
  for program in emulator_tests tests; do
    "$here/bin/$program" --gtest_brief=1 "$@" || status=1
  done
}

"$here/bin/kassay" info
if [[ ${1:-} == test ]]; then
  run_tests
  exit "$status"
fi
# With no GPU, its tests would all be skipped, and pass.
if [[ $("$here/bin/kassay" info --json - 2>/dev/null) != *'"default_backend": "cuda"'* ]]; then
  echo "There is no GPU here. 'run test' runs the other tests." >&2
  exit 3
fi
run_tests --gtest_filter="$gpu_tests"
if [[ ${1:-} != gpu ]]; then
  "$here/bin/kassay" suite --backend cuda "$@" || status=$?
  run_tests --gtest_filter="-$gpu_tests"
fi
exit "$status"
