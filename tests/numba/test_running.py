"""`python -m kassay run` and `pytest --kassay`, as their users see them."""

import json
import re

import pytest

KERNELS = """\
import os, sys
import numpy as np
from numba import cuda

@cuda.jit
def count(total):
    total[0] += 1

def launch(threads):
    count[1, threads](np.zeros(1))
"""
FINDING = "script.py:7: race in kernel count"


@pytest.fixture
def run(python, tmp_path):
    def run(text, *words, before="", **options):
        (tmp_path / "script.py").write_text(before + KERNELS + text)
        return python("-m", "kassay", "run", "script.py", *words, **options)

    return run


def test_a_sound_script_runs_as_python_would_run_it(run, tmp_path):
    (tmp_path / "beside.py").write_text("")
    done = run("import beside; launch(1); print(__name__, sys.argv[1:])", "--help", "-m", "a b")
    assert done.stdout == "__main__ ['--help', '-m', 'a b']\n"
    assert done.stderr == "kassay: checked 1 launch of 1 kernel\n"


@pytest.mark.parametrize(
    ("end", "status"), [("", 1), ("sys.exit(0)", 1), ("os._exit(0)", 1), ("sys.exit(7)", 7)]
)
def test_a_finding_fails_the_script_however_it_ends(run, end, status):
    assert FINDING in run(f"launch(2); {end}", status=status).stderr


def test_an_exception_shows_only_the_scripts_frames(run):
    errors = run("1 / 0", status=1).stderr
    assert re.findall(r'File ".*/(.*)"', errors) == ["script.py"]
    assert "ZeroDivisionError" in errors and "no kernel ran" in errors


def test_a_refusal_that_is_caught_still_fails(run):
    attempt = "try: cuda.compile_ptx(lambda: None, ())\nexcept NotImplementedError: print('caught')"
    done = run(attempt, status=1)
    assert done.stdout == "caught\n" and "does not support making PTX" in done.stderr


def test_a_missing_script_is_bad_input(python):
    assert "absent.py" in python("-m", "kassay", "run", "absent.py", status=2).stderr


def test_the_simulator_cannot_hide_a_finding(run):
    choice = "import os; os.environ['NUMBA_ENABLE_CUDASIM'] = '1'; "
    again = "launch(1); cuda.jit(count.py_func)[1, 2](np.zeros(1))"
    assert FINDING in run(again, before=choice, status=1).stderr
    assert FINDING in run(again, env={"NUMBA_ENABLE_CUDASIM": "1"}, status=1).stderr


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_a_finding_in_a_child_fails_the_parent(run, method):
    pool = f"""
if __name__ == "__main__":
    import multiprocessing
    with multiprocessing.get_context("{method}").Pool(1) as pool:
        pool.map(launch, [2])
"""
    assert FINDING in run(pool, status=1).stderr


def test_a_fork_after_a_launch_fails_as_on_a_gpu(run):
    pool = "import multiprocessing as m; launch(1); m.get_context('fork').Pool(1).map(launch, [1])"
    assert "CUDA initialized before forking" in run(pool, status=1).stderr


def test_findings_go_to_a_file_and_are_accepted_from_one(run, tmp_path):
    run("launch(2)", env={"KASSAY_FINDINGS": "found.json"}, status=1)
    [found] = json.loads((tmp_path / "found.json").read_text())["findings"]
    assert (found["kind"], found["line"]) == ("race", 7)
    (tmp_path / "accepted.txt").write_text("script.py:7: race\n")
    assert "accepted" in run("launch(2)", env={"KASSAY_ACCEPT": "accepted.txt"}).stderr


def test_counts_follow_the_rules_of_a_warp(run, tmp_path):
    script = """
@cuda.jit
def move(a, b):
    tile = cuda.shared.array((32, 32), np.float32)
    t = cuda.laneid
    b[0, t] = a[0, t]
    b[2, t] = a[t, 0] + a[t, 8]
    tile[t, 0] = 1
    for k in range(4):
        if t % 4 == k:
            b[1, 32 + t] = 1
move[1, 32](np.zeros((32, 64), np.float32), cuda.device_array((32, 64), np.float32))
"""
    run(script, env={"KASSAY_COUNTS": "counts.json"})
    kernels = json.loads((tmp_path / "counts.json").read_text())["kernels"]
    [lines] = [kernel["lines"] for kernel in kernels if kernel["name"] == "move"]
    contiguous, strided, conflicting, divergent = lines
    assert (contiguous["global_load_requests"], contiguous["global_load_sectors"]) == (1, 4)
    assert (strided["global_load_requests"], strided["global_load_sectors"]) == (2, 64)
    assert conflicting["shared_store_wavefronts"] == 32
    assert (divergent["global_store_requests"], divergent["global_store_sectors"]) == (4, 16)


def test_pytest_fails_just_the_tests_with_findings(python, tmp_path):
    tests = """
import pytest, unittest
def test_racy(): launch(2)
def test_sound(): launch(1)
def test_racy_again(): launch(2)
def test_racy_and_skipped(): launch(2); pytest.skip()
@pytest.mark.xfail(strict=True)
def test_known(): launch(2)
class Old(unittest.TestCase):
    def test_racy(self): launch(2)
"""
    (tmp_path / "script.py").write_text(KERNELS + tests)
    output = python("-m", "pytest", "--kassay", "script.py", status=1).stdout
    assert "4 failed, 1 passed, 1 xfailed" in output and FINDING in output
    python("-m", "pytest", "--kassay", "script.py", "-k", "sound or known")


@pytest.mark.parametrize("file", ["script.py", "conftest.py"])
def test_pytest_fails_for_a_finding_outside_a_test(python, tmp_path, file):
    (tmp_path / "script.py").write_text("def test_nothing(): assert True\n")
    with (tmp_path / file).open("a") as source:
        source.write(KERNELS + "launch(2)\n")
    assert "race in kernel" in python("-m", "pytest", "--kassay", "script.py", status=2).stdout


def test_an_import_changes_nothing(python):
    python("-c", "import sys, kassay; assert 'numba' not in sys.modules")
