"""The emulator's headers for host code serve C and old C++, as the real ones do."""

from pathlib import Path

import pytest

INCLUDE = Path(__file__).parents[2] / "emulator" / "include"
HEADERS = (
    "cuda_runtime.h cuda.h cuda_profiler_api.h cufftXt.h cublasLt.h cublasXt.h curand.h "
    "cusolverDn.h cusparse.h cudnn.h nccl.h nvrtc.h nvToolsExt.h"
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
