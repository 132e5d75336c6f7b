"""Launchers are held to the catalog's references, and to NumPy's."""

import dataclasses
from pathlib import Path

import kassay
import numpy as np
import pytest
from kassay import In, InOut, Out, VerificationError
from numba import cuda

CASES = Path(__file__).parent.parent / "cases"


@pytest.fixture(autouse=True)
def in_own_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@cuda.jit
def gather(array, order, result, spare):
    i = cuda.grid(1)
    if i < order.size + spare:
        result[i] = array[order[i]]


def permute(a, block=64):
    gather[a.order.size // block + 1, block, a.stream](a.array, a.order, a.result, 0)


def test_a_right_launcher_passes_at_the_edges_of_its_blocks():
    verdict = kassay.verify("particles.permute", permute, tuning={"block": [48]})
    assert "N:49/reach:1000000/block:48" in verdict.passed


def test_a_finding_fails_it_and_its_case_repeats_that():
    def loose(a):
        gather[a.order.size // 64 + 1, 64](a.array, a.order, a.result, 1)

    with pytest.raises(VerificationError, match=r"overrun in kernel gather.*\n.*\n.*py:\d+"):
        kassay.verify("particles.permute", loose)
    saved = "kassay-failures/particles.permute.emulated_loose.h5"
    with pytest.raises(VerificationError, match="overrun"):
        kassay.verify("particles.permute", loose, cases=saved)
    assert len(kassay.verify("particles.permute", permute, cases=saved).passed) == 1


@pytest.mark.parametrize(
    ("launcher", "message"),
    [
        (lambda a: a.result.copy_to_device(a.array), r"result\[\d+\] is"),
        (lambda a: None, r"result\[0\] is"),
        (lambda a: (permute(a), a.array.copy_to_device(a.result)), "changed an input"),
        (lambda a: a.absent, r"AttributeError.*\n    at .*test_verify.py"),
        (lambda a: gather[(a.order.size + 63) // 64, 64](a.array, a.order, a.result, 0), "launch"),
    ],
)
def test_a_wrong_launcher_fails(launcher, message):
    with pytest.raises(VerificationError, match=message):
        kassay.verify("particles.permute", launcher)


def test_an_interruption_is_not_a_failure():
    def interrupted(a):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        kassay.verify("particles.permute", interrupted)


def test_the_programs_own_findings_are_kept_apart(findings):
    gather[1, 2](np.zeros(1), np.zeros(1, int), np.zeros(1), 1)
    kassay.verify("particles.permute", permute, axes={"N": [5]})
    assert [kind for kind, _ in findings()] == ["overrun"]


@pytest.mark.parametrize(
    ("kernel", "options", "message"),
    [
        ("particles.permut", {}, "no kernel matches.*particles.permute"),
        ("particles.permute", {"axes": {"M": [1]}}, "axis 'M'"),
        ("particles.permute", {"axes": {"N": []}}, "no value"),
        ("particles.permute", {"tuning": {"block": []}}, "no values for 'block'"),
        ("particles.permute", {"cases": "absent.h5"}, "absent.h5"),
        ("particles.permute", {"cases": CASES / "stencil"}, "none of the case files"),
    ],
)
def test_a_bad_request_is_refused(kernel, options, message):
    with pytest.raises(ValueError, match=message):
        kassay.verify(kernel, permute, **options)


def largest_in_rows(a):
    a.largest[:] = a.scale * a.x.max(axis=1)


ROWS = kassay.Entry(
    "row_maximum",
    arguments={
        "scale": np.float32,
        "x": In(np.float32, "rows, columns"),
        "largest": Out(np.float32, "rows"),
    },
    axes={"rows": [0, 1, 100], "columns": [1, 7]},
    reference=largest_in_rows,
    domain=kassay.finite(),
)


def launcher_from(start):
    @cuda.jit
    def kernel(scale, x, largest):
        i = cuda.grid(1)
        if i < largest.size:
            most = np.float32(start)
            for value in x[i]:
                most = max(most, value)
            largest[i] = scale * most

    return lambda a: kernel[a.largest.size // 32 + 1, 32](a.scale, a.x, a.largest)


def test_a_numpy_reference_with_families_of_values():
    assert "rows:2148532224/columns:1" in kassay.verify(ROWS, launcher_from(-np.inf)).passed
    kassay.verify(ROWS, launcher_from(-2), domain=kassay.only_noise())
    with pytest.raises(VerificationError, match="family"):
        kassay.verify(ROWS, launcher_from(-2))
    case = kassay.load_case("kassay-failures/row_maximum.emulated_lambda.h5", ROWS)
    assert case.inputs["x"].dtype == np.float32 and case.inputs["x"].min() < -2


def test_an_entrys_own_inputs_and_tolerance():
    @cuda.jit
    def add(bins, weights, sums):
        i = cuda.grid(1)
        if i < bins.size:
            cuda.atomic.add(sums, bins[-1 - i], weights[-1 - i])

    entry = kassay.Entry(
        "histogram",
        arguments={"bins": In(np.int32, "N"), "weights": In(float, "N"), "sums": InOut(float, "M")},
        axes={"N": [0, 500], "M": [1, 9]},
        generate=lambda size, random: {"bins": random.integers(size.M, size=size.N)},
        reference=lambda a: np.add.at(a.sums, a.bins, a.weights),
        tolerance=lambda a: kassay.reordered_sum(a.bins.size).with_terms(abs(a.weights).sum()),
        require=lambda a: a.sums.size < 1000,
        domain=kassay.between(-1e6, 1e6),
    )

    def launch(a):
        add[a.bins.size // 64 + 1, 64](a.bins, a.weights, a.sums)

    assert "N:500/M:9" in kassay.verify(entry, launch).passed
    with pytest.raises(VerificationError, match=r"sums\[\d\] is"):
        kassay.verify(dataclasses.replace(entry, tolerance=kassay.exact()), launch)


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        (lambda a: a.x.max(axis=1), "leaves elements of largest unwritten"),
        (lambda a: setattr(a, "largest", a.x.max(axis=1)), "replaces largest"),
        (lambda a: a.x.sort(), "read-only"),
    ],
)
def test_a_reference_that_does_not_fill_its_outputs_is_no_pass(reference, message):
    with pytest.raises(VerificationError, match=message):
        kassay.verify(dataclasses.replace(ROWS, reference=reference), launcher_from(-np.inf))


def test_multiplies_and_adds_are_also_fused():
    @cuda.jit
    def residue(x, out):
        out[0] = 1 + (x[0] * x[1] - x[2])

    entry = kassay.Entry(
        "residue",
        arguments={"x": In(float, "3"), "out": Out(float, "1")},
        axes={},
        generate=lambda *_: {"x": [1e8 + 0.1, 1e8 + 0.3, (1e8 + 0.1) * (1e8 + 0.3)]},
        reference=lambda a: a.out.fill(1),
        tolerance=kassay.roundings(4),
    )
    with pytest.raises(VerificationError, match="fused"):
        kassay.verify(entry, lambda a: residue[1, 1](a.x, a.out))


def test_the_catalog_and_its_cases_as_arrays():
    assert kassay.kernels()["fields.filter"].arguments["field"] == InOut(
        np.dtype(complex), "Nm, Nz, Nr"
    )
    path = next((CASES / "pic").glob("*fields.filter*"))
    case = kassay.load_case(path)
    z, r, field = (case.inputs[name] for name in ("filter_z", "filter_r", "field"))
    assert np.allclose(case.expected["field"], z[:, None] * r[:, None, :] * field, atol=0)
