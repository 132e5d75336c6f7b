"""kassay-nvcc from the installed package, as build systems and people use nvcc."""

import json
import os
import subprocess
from xml.etree import ElementTree

import pytest

OVERRUN = """#include <unistd.h>
#include <string>
__global__ void fill(int* x, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= count) x[i] = i;
}
int main(int, char** words) {
  const std::string how = words[1];
  int* x;
  cudaMalloc(&x, 4000 * sizeof(int));
  fill<<<126, 32>>>(x, how == "sound" ? 3999 : 4000);
  printf("ended by %s\\n", words[1]);
  if (how == "exit") exit(0);
  if (how == "exit256") exit(256);
  if (how == "exit7") exit(7);
  fflush(stdout);
  if (how == "_exit") _exit(0);
  if (how == "quick_exit") quick_exit(0);
}
"""

PARTS = {
    "scale.h": "__host__ __device__ int scale(int x);\nextern __device__ int offset;\n",
    "scale.cu": """#include "scale.h"
__device__ int offset = 1;
__host__ __device__ int scale(int x) {
#ifdef __CUDA_ARCH__
  return x * __CUDA_ARCH__;
#else
  return -x;
#endif
}
__global__ void add_one(int* x) { *x += 1; }
""",
    "apply.cu": """#include "scale.h"
__global__ void add_one(int* x);
static __global__ void apply(int* x) { *x = scale(FACTOR) + offset, add_one<<<1, 1>>>(x); }
int run(int* x) { return apply<<<1, 1>>>(x), scale(1); }
""",
    "racy.cu": """__global__ void store(int* x) { x[1] = threadIdx.x; }
void race(int* x) { store<<<1, 2>>>(x); }
""",
    "wait.c": "#include <cuda_runtime.h>\nint finish(void) { return cudaDeviceSynchronize(); }\n",
    "main.cpp": """#include <cuda_runtime.h>
#include <cstdio>
int run(int*);
void race(int*);
extern "C" int finish();
int main(int count, char** words) {
  int *x, value;
  cudaMalloc(&x, 2 * sizeof(int));
  const int on_host = run(x);
  cudaMemcpy(&value, x, sizeof value, cudaMemcpyDeviceToHost);
  std::printf("%d %d\\n", on_host, value);
  if (count > 1 && *words[1] == 'r') race(x);
  finish();
  if (count > 1 && *words[1] == 'h') std::printf("%d\\n", *x);
}
""",
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.20)
project(parts C CXX CUDA)
find_package(CUDAToolkit REQUIRED)
find_package(CCCL 3 REQUIRED CONFIG PATHS ${CUDAToolkit_LIBRARY_DIR}/cmake NO_DEFAULT_PATH)
add_library(scale STATIC scale.cu apply.cu)
target_compile_definitions(scale PRIVATE FACTOR=2)
set_target_properties(scale PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES "75;80;100")
add_library(racy SHARED racy.cu)
add_executable(parts main.cpp wait.c)
target_link_libraries(racy PRIVATE CCCL::CCCL)
target_link_libraries(parts scale racy CUDA::cudart CUDA::cufft)
""",
    "Makefile": """FLAGS = -O2 -gencode arch=compute_70,code=sm_70 --options-file flags
FLAGS += -I/usr/local/cuda/include
parts: main.o wait.o libscale.a linked.o libracy.so
\t$(NVCC) -lscale -L. $(filter %.o,$^) -lracy -lcublas -Xlinker -rpath,. -o $@
libscale.a: scale.o apply.o
\t$(NVCC) -lib $^ -o $@
linked.o: scale.o apply.o
\t$(NVCC) -dlink $^ -o $@
libracy.so: racy.cu
\t$(NVCC) $(FLAGS) -shared -Xcompiler -fPIC,-Wall $< -o $@
%.o: %.cu
\t$(NVCC) $(FLAGS) -dc -MMD $<
%.o: %.cpp
\t$(NVCC) $(FLAGS) -c $<
%.o: %.c
\t$(NVCC) $(FLAGS) -c $<
-include scale.d apply.d
""",
    "flags": '-DFACTOR=3 -std=c++14 --use_fast_math -Xptxas "-v"\n',
}


@pytest.fixture(scope="module")
def nvcc(tmp_path_factory):
    """Only its own component of the package, moved after it was installed."""
    root = tmp_path_factory.mktemp("nvcc")
    install = ["cmake", "--install", os.environ["KASSAY_BUILD"], "--component", "nvcc"]
    subprocess.run([*install, "--prefix", root / "first"], check=True, capture_output=True)
    return (root / "first").rename(root / "moved") / "bin/kassay-nvcc"


@pytest.fixture(scope="module")
def overrun(nvcc, tmp_path_factory):
    folder = tmp_path_factory.mktemp("a & <b>")
    (folder / "fill.cu").write_text(OVERRUN)
    subprocess.run([nvcc, "-arch=sm_90", "fill.cu", "-o", "fill"], cwd=folder, check=True)
    return folder / "fill"


@pytest.fixture
def parts(tmp_path):
    for name, text in PARTS.items():
        (tmp_path / name).write_text(text)


@pytest.mark.parametrize("how", ["return", "exit", "exit256", "exit7", "_exit", "quick_exit"])
def test_a_finding_fails_the_program_however_it_ends(overrun, run, how):
    done = run(overrun, how, status=7 if how == "exit7" else 1)
    assert done.stderr.startswith(f"{overrun}.cu:5: overrun in kernel fill")
    assert done.stdout == f"ended by {how}\n"


def test_a_sound_program_is_left_alone(overrun, run):
    assert run(overrun, "sound").stderr == ""
    assert run("sh", "-c", 'ulimit -v 2000000 && exec "$0" sound', overrun).stderr == ""


def test_findings_are_written_for_ci(overrun, run, tmp_path):
    for name in ["f.json", "f.xml", "f.sarif"]:
        run(overrun, "exit", status=1, env={"KASSAY_FINDINGS": name})
    (finding,) = json.loads((tmp_path / "f.json").read_text())["findings"]
    assert (finding["file"], finding["line"], finding["count"]) == (f"{overrun}.cu", 5, 1)
    assert (
        ElementTree.parse(tmp_path / "f.xml").find(".//failure").get("message")
        == finding["message"]
    )
    (result,) = json.loads((tmp_path / "f.sarif").read_text())["runs"][0]["results"]
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == overrun.with_suffix(".cu").as_uri()
    assert (result["ruleId"], place["region"]["startLine"]) == ("overrun", 5)
    run(overrun, "sound", env={"KASSAY_FINDINGS": "own.%p.xml"})
    assert ElementTree.parse(next(tmp_path.glob("own.[0-9]*.xml"))).find(".//failure") is None


def test_a_file_accepts_a_finding(overrun, run, tmp_path):
    text = "\ufeff# Known.\r\n./fill.cu:5: overrun  # Harmless.\r\n\r\nfill.cu:4: race\r\n"
    (tmp_path / "accepted").write_bytes(text.encode())
    assert run(overrun, "exit", env={"KASSAY_ACCEPT": "accepted"}).stderr == (
        "kassay: accepted once: overrun at fill.cu:5\n"
        "kassay: accepted, but not found: race at fill.cu:4\n"
    )
    for other in ["ill.cu:5: overrun", "fill.cu:5: race", "fill.cu:6: overrun"]:
        (tmp_path / "accepted").write_text(other)
        run(overrun, "exit", status=1, env={"KASSAY_ACCEPT": "accepted"})


def test_a_sample_has_the_last_block_and_says_what_it_left(overrun, run):
    done = run(overrun, "exit", status=1, env={"KASSAY_SAMPLE": "8"})
    assert "fill.cu:5: overrun" in done.stderr
    assert "KASSAY_SAMPLE left 120 of 126 blocks unchecked" in done.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [("FINDINGS", "f.txt"), ("FINDINGS", "no/f.json"), ("ACCEPT", "none"), ("SAMPLE", "8x")],
)
def test_a_bad_setting_is_an_error(overrun, run, name, value):
    assert value in run(overrun, "sound", status=2, env={f"KASSAY_{name}": value}).stderr


def test_make_compiles_and_links_apart(nvcc, parts, run, tmp_path):
    run("make", "-j2", f"NVCC={nvcc}")
    assert run("./parts").stdout == "-1 2102\n"
    assert "racy.cu:1: race" in run("./parts", "race", status=1).stderr
    assert "main.cpp:14: host access" in run("./parts", "host", status=1).stderr
    run("make", "--question", "scale.o")
    run("make", "--question", "--what-if=scale.h", "scale.o", status=1)


def test_cmake_takes_it_for_a_toolkit(nvcc, parts, run, tmp_path):
    run("cmake", "-B", "b", "-GNinja", f"-DCMAKE_CUDA_COMPILER={nvcc}")
    run("cmake", "--build", "b")
    assert run("b/parts").stdout == "-1 1602\n"
    assert "racy.cu:1: race" in run("b/parts", "race", status=1).stderr
    assert "/usr/local/cuda" not in (tmp_path / "b/build.ninja").read_text()
    assert "/usr/local/cuda" not in run("ninja", "-C", "b", "-t", "deps").stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-ptx", "k.cu"], "-ptx is not supported"),
        (["--frobnicate", "k.cu"], "unknown option --frobnicate"),
        (["-Xcompiler", "-fsanitize=address", "k.cu"], "-fsanitize=address is not supported"),
        (["k.cu", "-o"], "-o needs a value"),
        (["missing.cu"], "missing.cu does not exist"),
        (["-c", "k.cu", "-o", "k.cu"], "k.cu is an input"),
        (["-c", "k.cu"], "k.cu:2: error: after `kassay: accept`"),
    ],
)
def test_what_it_cannot_do_is_refused_by_name(nvcc, run, tmp_path, words, message):
    source = "int x;\nint y;  // kassay: accept anything\n"
    (tmp_path / "k.cu").write_text(source)
    assert message in run(nvcc, *words, status=1).stderr
    assert (tmp_path / "k.cu").read_text() == source
