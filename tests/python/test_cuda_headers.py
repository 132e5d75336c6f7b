"""The emulator's headers serve C and old C++, and heed the choice of a default stream."""

import os
from pathlib import Path

import pytest

INCLUDE = Path(os.environ["KASSAY_BUILD"]) / "lib/kassay/cuda/include"
HEADERS = (
    "cuda_runtime.h cuda.h cuda_profiler_api.h cufftXt.h cublasLt.h cublasXt.h curand.h "
    "cusolverDn.h cusparse.h cudnn.h nccl.h nvrtc.h nvToolsExt.h driver_types.h"
)
SOURCE = """
int main(void) {
  struct cudaDeviceProp device;
  const float2 pair = make_float2(1, 2);
  return cudaGetDeviceProperties(&device, (int)cuCrealf(pair)) != cudaSuccess;
}
"""


@pytest.mark.parametrize("language, standard", [("c", "c99"), ("c++", "c++11")])
def test_host_headers_compile_without_a_warning(run, tmp_path, language, standard):
    includes = "".join(f"#include <{header}>\n" for header in HEADERS.split())
    (tmp_path / "source").write_text(includes + SOURCE)
    strict = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-fsyntax-only"]
    run("gcc", "-x", language, f"-std={standard}", *strict, f"-I{INCLUDE}", "source")


TWO_THREADS = """
#include <thread>
__global__ void increment(int* x) { ++*x; }
int main() {
  int* x;
  cudaMallocManaged(&x, sizeof(int));
  increment<<<1, 1>>>(x);
  std::thread([=] { increment<<<1, 1>>>(x); }).join();
}
"""


@pytest.mark.parametrize("default, races", [("legacy", False), ("per-thread", True)])
def test_threads_share_only_the_legacy_default_stream(run, tmp_path, default, races):
    (tmp_path / "two.cu").write_text(TWO_THREADS)
    run("kassay-nvcc", "--default-stream", default, "two.cu", "-o", "two")
    assert ("two.cu:3: race" in run("./two", status=int(races)).stderr) == races
