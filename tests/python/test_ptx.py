"""Where two kernels must agree on the integer that a real becomes, nvcc has no choice to make.

It may fuse a multiply and an add in one kernel and not in another. So may ptxas, after it, unless
the multiply is `mul.rn`. The emulator fuses nothing, so only the PTX can show this.
"""

import re
import shutil
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent.parent
TO_INTEGER = re.compile(r"cvt\.r[nzmp]i\.\w+\.f64")


@pytest.fixture
def kernels_of(run, tmp_path):
    """For each kernel with this name in a file, its instructions as (name, real registers)."""
    if not shutil.which("nvcc"):
        pytest.skip("nvcc is not installed")

    def kernels_of(source, *names):
        flags = ["-std=c++20", "-O3", "--expt-relaxed-constexpr", "-arch=sm_90", "-ptx"]
        flags += [f"-I{ROOT}", f"-I{ROOT}/include", "-o", "out.ptx"]
        run("nvcc", *flags, ROOT / "kernels" / source)
        ptx = (tmp_path / "out.ptx").read_text()
        entries = re.findall(r"\.entry (\w+)(.*?)\n}\n", ptx, re.DOTALL)
        return [
            [instructions(body) for symbol, body in entries if name in symbol] for name in names
        ]

    return kernels_of


def instructions(body):
    lines = re.findall(r"^\s+(?:@\S+ )?([a-z][\w.]*)\s(.*);$", body, re.MULTILINE)
    return [(name, re.findall(r"%fd\d+", operands)) for name, operands in lines]


def conversions(kernel):
    return [registers[-1] for name, registers in kernel if TO_INTEGER.fullmatch(name)]


def instructions_behind(kernel, registers):
    """The names of all the instructions on which these registers depend."""
    writers = defaultdict(list)
    for name, used in kernel:
        if name.endswith(".f64") and not re.match(r"setp|st\.|red\.|cvt\.r.i\.[su]", name) and used:
            writers[used[0]].append((name, used[1:]))
    names, waiting = set(), list(registers)
    while waiting:
        for name, operands in writers.pop(waiting.pop(), []):
            names.add(name)
            waiting += operands
    return names


def test_the_nufft_decides_a_points_node_in_only_one_kernel(kernels_of):
    finders, spreaders = kernels_of("nufft/cuda/spread.cu", "find_bins", "spread_binned")
    assert len(finders) == len(spreaders) == 4
    assert all(conversions(kernel) for kernel in finders)
    assert not any(conversions(kernel) for kernel in spreaders)


@pytest.mark.parametrize(
    ("source", "name"), [("sort.cu", "cell_index"), ("deposit.cu", "deposit_per_cell")]
)
def test_no_multiply_behind_a_particles_cell_can_be_fused(kernels_of, source, name):
    (kernels,) = kernels_of(f"pic/particles/{source}", name)
    assert kernels
    for kernel in kernels:
        behind = instructions_behind(kernel, conversions(kernel))
        assert {name for name in behind if re.match("mul|fma|mad", name)} == {"mul.rn.f64"}
        assert "sqrt.rn.f64" in behind
