"""The counts follow the rules of Nsight Compute's manual, and `compare` gates on them."""

import json
import os
import subprocess

import pytest

PRELUDE = """#include <cuda_fp16.h>
struct Pair { double a, b; };
struct alignas(16) Packed { float part[4]; };
__device__ float4 table[64];
template <class T> __device__ T* as(void* memory) { return static_cast<T*>(memory); }
__device__ float first_match(const float* x, int lane) {
  for (int k = 0; k < 4; ++k) {
    if (k == lane % 4) return x[32 * k];
  }
  return 0;
}
#define KERNEL(name) __global__ void name(float* x, float* y, int n)
#define I static_cast<int>(threadIdx.x)
#define TILE(T, columns) __shared__ T s[32][columns]; \\
  for (int r = 0; r < 32; ++r) s[r][I] = T(); __syncthreads();
"""

LOADS, STORES = (
    ("global_load_requests", "global_load_sectors"),
    ("global_store_requests", "global_store_sectors"),
)
SHARED_LOADS = ("shared_load_requests", "shared_load_wavefronts")
SHARED_STORES = ("shared_store_requests", "shared_store_wavefronts")
ATOMICS = ("shared_atomics", "global_atomics", "most_lanes_on_address")

# Each kernel runs as one warp, with n = 4.
CASES = {
    "contiguous": ("y[I] = x[I];", LOADS, (1, 4)),
    "shifted": ("y[I] = x[I + 1];", LOADS, (1, 5)),
    "strided": ("y[2 * I] = 1;", STORES, (1, 8)),
    "scattered": ("y[I] = x[8 * I];", LOADS, (1, 32)),
    "reversed": ("y[I] = x[31 - I];", LOADS, (1, 4)),
    "broadcast": ("y[I] = x[n];", LOADS, (1, 1)),
    "bytes": ("y[I] = as<char>(x)[I];", LOADS, (1, 1)),
    "doubles": ("y[I] = as<double>(x)[I];", LOADS, (1, 8)),
    "two_on_a_line": ("y[I] = x[I] + x[I + 32];", LOADS, (2, 8)),
    "half_a_warp": ("if (I < 16) y[I] = 1;", STORES, (1, 2)),
    "two_arms": ("if (I % 2) y[I] = x[I]; else y[I + 32] = 2 * x[I + 32];", LOADS, (2, 8)),
    "joined_again": ("float v = 0; if (I % 2) v = x[I]; y[I] = v + x[I + 32];", LOADS, (2, 8)),
    "loop": ("for (int k = 0; k < n; ++k) y[32 * k + I] = k;", STORES, (4, 16)),
    "short_loop": ("for (int k = 0; k < 3; ++k) y[32 * k + I] = k;", STORES, (3, 12)),
    "ragged_loop": ("for (int k = I; k < 72; k += 32) y[k] = k;", STORES, (3, 9)),
    "one_pass_each": ("for (int k = 0; k < n; ++k) if (k == I % 4) y[I] = k;", STORES, (4, 16)),
    "nested": (
        "for (int j = 0; j < n; ++j) { int k = 0; while (k < (I + j) % 2) y[32 * j + I] = ++k; }",
        STORES,
        (4, 16),
    ),
    "after_early_return": ("y[I] = first_match(x, I);", (*LOADS, *STORES), (4, 4, 1, 4)),
    "across_a_shuffle": (
        "for (int k = 0; k < n; ++k) y[32 * k + I] = __shfl_xor_sync(~0U, k, 1);",
        STORES,
        (4, 16),
    ),
    "float2_whole": ("float2 v = as<float2>(x)[I]; y[I] = v.x * v.y;", LOADS, (1, 8)),
    "float4_whole": ("float4 v = as<float4>(x)[I]; y[I] = v.x * v.y + v.z * v.w;", LOADS, (1, 16)),
    "float4_made": ("as<float4>(y)[I] = make_float4(I, n, 2, x[0]);", STORES, (1, 16)),
    "float4_copied": ("as<float4>(y)[I] = as<float4>(x)[I];", (*LOADS, *STORES), (1, 16, 1, 16)),
    "float4_members": ("y[I] = as<float4>(x)[I].x + as<float4>(x)[I].y;", LOADS, (2, 32)),
    "float4_variable": ("float4 v = table[I]; y[I] = v.x * v.y + v.z * v.w;", LOADS, (1, 16)),
    "float4_read_only": (
        "float4 v = __ldg(as<float4>(x) + I); y[I] = v.x * v.w + v.y * v.z;",
        LOADS,
        (1, 16),
    ),
    "double2_whole": ("double2 v = as<double2>(x)[I]; y[I] = v.x * v.y;", LOADS, (1, 16)),
    "half2_whole": (
        "__half2 v = as<__half2>(x)[I]; y[I] = __low2float(v) + __high2float(v);",
        LOADS,
        (1, 4),
    ),
    "float3_copied": ("as<float3>(y)[I] = as<float3>(x)[I];", LOADS, (3, 36)),
    "unaligned_pair": ("as<Pair>(y)[I] = as<Pair>(x)[I];", LOADS, (2, 32)),
    "own_aligned_type": (
        "Packed v = as<Packed>(x)[I]; y[I] = v.part[0] + v.part[3] * v.part[1] * v.part[2];",
        LOADS,
        (1, 16),
    ),
    "row": ("TILE(float, 32) y[I] = s[n][I];", (*SHARED_LOADS, *SHARED_STORES), (1, 1, 32, 32)),
    "column": ("TILE(float, 32) y[I] = s[I][n];", SHARED_LOADS, (1, 32)),
    "padded_column": ("TILE(float, 33) y[I] = s[I][n];", SHARED_LOADS, (1, 1)),
    "two_way": ("TILE(float, 32) y[I] = s[I / 16][2 * I % 32];", SHARED_LOADS, (1, 2)),
    "shared_broadcast": ("TILE(float, 32) y[I] = s[n][n];", SHARED_LOADS, (1, 1)),
    "bytes_of_a_word": ("TILE(char, 32) y[I] = s[n][I];", SHARED_LOADS, (1, 1)),
    "double_row": ("TILE(double, 32) y[I] = s[n][I];", SHARED_LOADS, (1, 2)),
    "double_column": ("TILE(double, 32) y[I] = s[I][n];", SHARED_LOADS, (1, 32)),
    "double_padded": ("TILE(double, 33) y[I] = s[I][n];", SHARED_LOADS, (1, 2)),
    "double_broadcast": ("TILE(double, 32) y[I] = s[n][n];", SHARED_LOADS, (1, 1)),
    "wide_row": (
        "TILE(double2, 32) double2 v = s[n][I]; y[I] = v.x * v.y;",
        (*SHARED_LOADS, *SHARED_STORES),
        (1, 4, 32, 128),
    ),
    "wide_column": ("TILE(float4, 32) as<float4>(y)[I] = s[I][n];", SHARED_LOADS, (1, 32)),
    "wide_padded": (
        "TILE(float4, 33) float4 v = s[I][n]; y[I] = v.x * v.y + v.z * v.w;",
        SHARED_LOADS,
        (1, 4),
    ),
    "wide_dynamic": (
        "extern __shared__ float4 d[]; d[I] = make_float4(I, n, 0, 1); __syncthreads();"
        "as<float4>(y)[I] = d[31 - I];",
        (*SHARED_LOADS, *SHARED_STORES, "barriers"),
        (1, 4, 1, 4, 1),
    ),
    "global_atomic": ("atomicAdd(y + I / 8, 1);", (*ATOMICS, *STORES), (0, 32, 8, 0, 0)),
    "shared_atomic": ("TILE(int, 32) if (I < 20) atomicAdd(&s[0][I], 1);", ATOMICS, (20, 0, 1)),
    "needed": (
        "y[I] = x[I] + x[I + 1];",
        ("global_bytes_needed", "global_bytes_moved"),
        (260, 416),
    ),
}

TRANSPOSE = """__global__ void transpose(const double* in, double* out, int n) {
  const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  const double value = in[y * n + x];
  out[INDEX] = value;
}
int main() {
  double *in, *out;
  cudaMalloc(&in, 64 * 64 * 8), cudaMalloc(&out, 64 * 64 * 8), cudaMemset(in, 0, 64 * 64 * 8);
  transpose<<<dim3(2, 8), dim3(32, 8)>>>(in, out, 64);
}
"""


def count(folder, name, source, *options):
    (folder / f"{name}.cu").write_text(source)
    subprocess.run(["kassay-nvcc", *options, f"{name}.cu", "-o", name], cwd=folder, check=True)
    environment = os.environ | {"KASSAY_COUNTS": f"{name}.json"}
    done = subprocess.run(
        [f"./{name}"], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    kernels = json.loads((folder / f"{name}.json").read_text())["kernels"]
    return {kernel["name"]: kernel for kernel in kernels}, done.stderr


@pytest.fixture(scope="module", params=["-O0", "-O1", "-O2", "-O3"])
def counts(request, tmp_path_factory):
    kernels = "".join(f"KERNEL({name}) {{ {body} }}\n" for name, (body, _, _) in CASES.items())
    launches = "".join(f"{name}<<<1, 32, 512>>>(x, y, 4);" for name in CASES)
    memory = "float *x, *y; cudaMallocManaged(&x, 4096); cudaMallocManaged(&y, 4096);"
    main = f"int main() {{ {memory} {launches} }}"
    return count(
        tmp_path_factory.mktemp("counts"), "rules", PRELUDE + kernels + main, request.param
    )[0]


def test_the_rules(counts):
    found = {name: tuple(counts[name][key] for key in keys) for name, (_, keys, _) in CASES.items()}
    assert found == {name: expected for name, (_, _, expected) in CASES.items()}


def test_a_swapped_index_fails_compare_at_its_line(run, tmp_path):
    count(tmp_path, "old", TRANSPOSE, "-DINDEX=y*n+x")
    kernels, text = count(tmp_path, "new", TRANSPOSE, "-DINDEX=x*n+y")
    load, store = kernels["transpose"]["lines"]
    assert (load["line"], load["global_load_requests"], load["global_load_sectors"]) == (
        3,
        128,
        128 * 8,
    )
    assert (store["line"], store["global_store_requests"], store["global_store_sectors"]) == (
        4,
        128,
        128 * 32,
    )
    assert "new.cu:4, in transpose\n  Global stores take 32.0 sectors a request, where 8.0" in text
    output = run("kassay", "compare", "old.json", "new.json", "--markdown", "m.md", status=1).stdout
    assert "global_store_sectors" in output and "new.cu:4" in output
    assert "new.cu:4" in (tmp_path / "m.md").read_text()
    assert "costs less" in run("kassay", "compare", "new.json", "old.json").stdout
    run("kassay", "compare", "old.json", "new.json", "--threshold", "301")


def test_two_runs_count_alike(run, json_of, tmp_path):
    words = ["kassay", "count", "stencil.jacobi", "particles.sort", "--json"]
    run(*words, "a.json")
    run(*words, "b.json")
    first, second = (
        json.loads((tmp_path / name).read_text())["kernels"] for name in ("a.json", "b.json")
    )
    assert first == second and all(kernel["launches"] > 0 for kernel in first)
    assert "0 regressions" in run("kassay", "compare", "a.json", "b.json").stdout


def test_count_follows_its_axes_and_compare_refuses_other_inputs(run, tmp_path):
    run("kassay", "count", "array.copy", "--axis", "N=3200", "--json", "a.json")
    (kernel,) = json.loads((tmp_path / "a.json").read_text())["kernels"]
    assert kernel["global_load_sectors"] == kernel["global_store_sectors"] == 3200 * 8 // 32
    run("kassay", "count", "array.copy", "--axis", "N=6400", "--json", "b.json")
    assert "N:6400" in run("kassay", "compare", "a.json", "b.json", status=2).stderr


def test_a_wrong_kernel_has_no_counts(run, tmp_path):
    words = ["known_faults", "count", "fields.filter", "--variant", "f07", "--json", "a.json"]
    assert "race in kernel" in run(*words, status=1).stdout
    assert json.loads((tmp_path / "a.json").read_text())["kernels"] == []


def test_the_report_has_the_counts_and_the_worst_lines(report_data, tmp_path):
    count(tmp_path, "new", TRANSPOSE, "-DINDEX=x*n+y")
    (run,) = report_data("new.json")["runs"]
    assert run["counts"][0]["name"] == "transpose"
    assert run["advice"][0]["line"] == 4
