"""The example that checks FBPIC's own kernels."""

import re
import shutil
from importlib.util import find_spec
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/numba_fbpic/check.py"


def test_fbpics_kernels_agree_with_the_catalog(python):
    """Only some, since Numba takes minutes to compile them all."""
    chosen = ["gather_two", "charge deposit_each", "push_p", "exchange.", "boundary.", "array."]
    chosen += ["fields.erase", "fields.filter"]
    assert "Ran 30 of FBPIC's kernels, with 0 failed" in python(EXAMPLE, *chosen).stdout


def test_the_known_differences(python):
    output = python(EXAMPLE, "--differences", "wrap", "cell_index", "gather", status=1).stdout
    assert "with 4 failed" in output and output.count("overrun in kernel") == 1


def test_a_sum_in_place_of_an_atomic_is_caught(python, tmp_path):
    shutil.copytree(Path(find_spec("fbpic").origin).parent, tmp_path / "fbpic")
    source = tmp_path / "fbpic/particles/deposition/cuda_methods.py"
    text = source.read_text()
    atomic = re.search(r"cuda\.atomic\.add\(\s*(\S+), \((.*?)\), (.*)\)", text)
    source.write_text(text.replace(atomic[0], atomic.expand(r"\1[\2] += \3"), 1))
    line = text.count("\n", 0, atomic.start()) + 1

    done = python(EXAMPLE, "charge deposit_two", env={"PYTHONPATH": str(tmp_path)}, status=1)
    assert "race in kernel deposit_rho_gpu_linear" in done.stdout
    assert f"{source}:{line}" in done.stdout
