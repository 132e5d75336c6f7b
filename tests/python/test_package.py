"""The installed package, used as another project would use it."""

import json
import shutil
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest

# A second program, with a kernel that has every element type and a name that a spreadsheet or a
# page could misread.
ODD_NAME = "=1+1<script>"
ODD_ENTRY = """
#include <complex>
#include <kassay/entry.hpp>
using namespace kassay;

struct Mixed {
  int n;
  float scale;
  In<std::complex<float>, "n"> z;
  In<unsigned, "n"> count;
  Out<std::complex<float>, "n"> scaled;
  Out<int, "n"> half;
};
void mix(const Mixed& a) {
  for (int i = 0; i < a.n; ++i) a.scaled[i] = a.scale * a.z[i], a.half[i] = a.count[i] / 2;
}
void mix_with_error(const Mixed& a, Context& context) {
  mix(a);
  for (auto& value : a.scaled) value *= 1 + 0x1p-23f * context.tuning("error", 0);
}
const Registration entry = Entry<Mixed>{
    .name = "=1+1<script>",
    .axes = {{"n", {0, 5}}},
    .generate = [](Mixed& a, Generator&) { a.scale = 3; },
    .reference = mix,
    .variants = on_cpu<mix_with_error>("plain", {{"error", {1, 2}}}),
    .tolerance = roundings(4)};
"""

# Its CUDA variant is a whole program too, and calls one of kassay's own kernels.
CALLER = """
#include <kassay/array.hpp>
void zero_by_kassay(const kassay::Zero& a, kassay::Context& context) {
  kassay::cuda::zero(a, context);
}
int main() { return 9; }
"""
CALLER_ENTRY = """
#include <cuda_runtime.h>
#include <kassay/array.hpp>
#include <kassay/entry.hpp>
kassay::Kernel<kassay::Zero> zero_by_kassay;
const kassay::Registration variant =
    kassay::AddVariants<kassay::Zero>{kassay::on_cuda<zero_by_kassay>("caller")};
"""


@pytest.fixture(scope="module")
def project(prefix, build_project):
    """A copy of the installed examples, with one more program."""
    project = shutil.copytree(prefix / "share/doc/kassay/examples", prefix.parent / "project")
    (project / "odd.cpp").write_text(CALLER_ENTRY + ODD_ENTRY)
    (project / "caller.cu").write_text(CALLER)
    with (project / "CMakeLists.txt").open("a") as lists:
        lists.write("kassay_add_program(odd odd.cpp caller.cu)\n")
    return build_project(project)


def test_the_installed_program_runs(prefix, run):
    run(prefix / "bin/kassay", "verify", "array.*")
    run(prefix / "bin/kassay", "step", prefix / "share/kassay/decks/lwfa.toml", "--steps", "1")


def test_ctest_has_a_test_for_each_kernel_and_back_end(project, run, tmp_path):
    junit = tmp_path / "junit.xml"
    hidden = {"CUDA_VISIBLE_DEVICES": ""}
    run("ctest", "--test-dir", project / "b", "--output-junit", junit, env=hidden)
    status = {case.get("name"): case.get("status") for case in ElementTree.parse(junit).iter()}
    assert status["softmax.example.softmax.emulated"] == "run"
    assert status["softmax.example.softmax.cuda"] == "notrun"
    assert status["deposit.particles.deposit_charge.emulated"] == "run"
    assert status["odd.array.zero.emulated"] == "run"
    assert status["library"] == "run"
    assert not any("gather" in name for name in status if name)


def test_a_program_with_no_entry_is_no_pass(build_project, run, tmp_path):
    (tmp_path / "forgot.cpp").write_text("")
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(mine CXX)\nfind_package(kassay REQUIRED)\n"
        "enable_testing()\nkassay_add_program(check forgot.cpp)\n"
    )
    build_project(tmp_path)
    assert "registers no kernel" in run("b/check", "verify", status=2).stderr
    run("ctest", "--test-dir", "b", status=8)


def test_a_new_variant_meets_the_shipped_cases(project, json_of, cases):
    command = [project / "b/deposit", "verify", "particles.deposit_charge", "--case", cases / "pic"]
    checks = json_of(*command, "--backend", "emulated", "--variant", "warp_sum")["checks"]
    assert len(checks) > 3
    assert all(check["outcome"] == "passed" for check in checks)


def test_the_suite_of_a_program_is_of_its_own_kernels(project, run, tmp_path):
    run(project / "b/softmax", "suite", "--out", "out")
    checks = json.loads((tmp_path / "out/verify.json").read_text())["checks"]
    assert {check["kernel"] for check in checks} == {"example.softmax"}
    assert (tmp_path / "out/report.html").exists()


def test_its_kernels_have_resources(project, json_of, has_toolkit):
    if not has_toolkit:
        pytest.skip("kassay was built without the CUDA toolkit")
    (kernel,) = json_of(project / "b/softmax", "resources")["resources"]
    assert kernel["name"] == "softmax_kernel"
    assert kernel["registers"] > 0
    assert kernel["blocks"][-1]["dynamic_shared_bytes"] == 128


def test_single_precision_has_its_own_roundings_and_files(project, run, tmp_path):
    odd = project / "b/odd"
    run(odd, "verify", ODD_NAME, "--backend", "cpu", "--axis", "error=100", status=1)
    (saved,) = (tmp_path / "kassay-failures").iterdir()
    run(odd, "replay", saved, "--out", "right.h5", "--backend", "reference")
    with h5py.File(tmp_path / "right.h5", "r+") as case:
        types = [case[name].dtype for name in ("in/scale", "in/z", "in/count", "out/half")]
        assert types == [np.float32, np.complex64, np.uint32, np.int32]
        np.testing.assert_array_equal(case["out/scaled"], 3 * case["in/z"][()])
        del case["in/count"]
        case["in/count"] = np.full(case["in/z"].shape, -1)
    assert "a value that uint32 cannot" in run(odd, "verify", "--case", "right.h5", status=2).stderr


def test_a_name_stays_text_in_the_csv(project, run, tmp_path):
    run(project / "b/odd", "bench", "--backend", "cpu", "--seconds", "0", "--csv", "out.csv")
    row = (tmp_path / "out.csv").read_text().splitlines()[1]
    assert row.startswith(f"\"'{ODD_NAME}/cpu/plain/")
    assert f',"\'{ODD_NAME}",' in row


def test_the_library_reads_a_table(project, run):
    sizes = ["--axis", "n=16", "--axis", "m=16", "--axis", "sweeps=2"]
    run("kassay", "tune", "stencil.jacobi_solve", "--backend", "cpu", *sizes, "--seconds", "0")
    assert "0.250000" in run(project / "b/library", "kassay-tuning.json").stdout


@pytest.mark.parametrize("barrier", [0, 1])
def test_a_missing_barrier_fails_with_its_lines(project, run, barrier):
    source = project / "softmax/softmax.cu"
    original = source.read_text()
    lines = original.splitlines()
    lines[[i for i, line in enumerate(lines) if "__syncthreads" in line][barrier]] = ""
    write = 1 + next(i for i, line in enumerate(lines) if "/ 32] = value" in line)
    try:
        source.write_text("\n".join(lines))
        run("cmake", "--build", project / "b", "--target", "softmax")
    finally:
        source.write_text(original)
    output = run(project / "b/softmax", "verify", "--backend", "emulated", status=1).stdout
    assert "softmax.cu:" in output
    assert f"softmax.cu:{write}\n" in output or "uninitialised" in output
