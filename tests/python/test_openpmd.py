"""kassay's diagnostics, as other tools and FBPIC's own files see them."""

import json
import re

import h5py
import numpy as np
import pytest
from openpmd_viewer import OpenPMDTimeSeries

C = 299792458.0
COMPONENTS = ("x", "y", "z", "ux", "uy", "uz", "w")
# The members of a group share a scale, once multiplied by these factors.
GROUPS = (
    {f"{name}/{axis}": factor for name, factor in (("E", 1), ("B", C)) for axis in "rtz"},
    {"rho": 1} | {f"J/{axis}": 1 / C for axis in "rtz"},
)
RUNS = [
    ("reference", "baseline"),
    ("cpu", "baseline"),
    ("cpu", "fused"),
    ("emulated", "baseline"),
    ("emulated", "fused"),
]


@pytest.fixture
def deck(cases):
    return cases / "openpmd/boosted_lab.toml"


def only_iteration(path):
    (iteration,) = h5py.File(path)["data"].values()
    return iteration


def assert_same_snapshot(expected_path, actual_path, tolerance):
    expected, actual = only_iteration(expected_path), only_iteration(actual_path)
    assert actual.attrs["time"] == pytest.approx(expected.attrs["time"], rel=1e-12, abs=0)
    for key in ("gridSpacing", "gridGlobalOffset"):
        np.testing.assert_allclose(actual["fields/E"].attrs[key], expected["fields/E"].attrs[key])
    for group in GROUPS:
        want, got = (
            np.array([factor * data["fields"][name][...] for name, factor in group.items()])
            for data in (expected, actual)
        )
        assert 0 <= np.abs(got - want).max() < tolerance * np.abs(want).max()

    want, got = expected["particles/electrons"], actual["particles/electrons"]
    want_order, got_order = np.argsort(want["id"]), np.argsort(got["id"])
    np.testing.assert_array_equal(got["id"][...][got_order], want["id"][...][want_order])
    for names in (
        [f"position/{axis}" for axis in "xyz"],
        [f"momentum/{axis}" for axis in "xyz"],
        ["weighting"],
    ):
        wanted = np.array([want[name][...][want_order] for name in names])
        found = np.array([got[name][...][got_order] for name in names])
        assert np.abs(found - wanted).max() < tolerance * np.abs(wanted).max()


@pytest.mark.parametrize(("backend", "variant"), RUNS)
def test_a_lab_frame_snapshot_matches_fbpics(run, tmp_path, deck, backend, variant):
    run("kassay", "step", deck, "--backend", backend, "--variant", variant)
    actual = tmp_path / "diags/lab_frame/data00000002.h5"
    assert_same_snapshot(deck.with_name("fbpic_lab_frame_2.h5"), actual, 1e-8)


def test_two_ranks_match_fbpics_two(run, tmp_path, deck):
    if json.loads(run("kassay", "info", "--json", "-").stdout)["build"]["mpi"] is None:
        pytest.skip("kassay was built without MPI")
    run("mpirun", "-n", 2, "kassay", "step", deck)
    expected = deck.with_name("fbpic_lab_frame_2.ranks2.h5")
    assert_same_snapshot(expected, tmp_path / "diags/lab_frame/data00000002.h5", 1e-8)


def test_the_validator_accepts_every_file(run, tmp_path, deck):
    report = json.loads(run("kassay", "step", deck, "--json", "-").stdout)
    assert report["phases"]["diagnostics"] > 0
    files = list((tmp_path / "diags").rglob("*.h5"))
    assert len(files) == 6
    for file in files:
        assert "Result: 0 Errors" in run("openPMD_check_h5", "-i", file).stdout


def test_the_viewer_reads_back_the_state(run, tmp_path, deck):
    run("kassay", "step", deck, "--steps", 80, "--state-out", "state.h5")
    state = h5py.File(tmp_path / "state.h5")
    series = OpenPMDTimeSeries(str(tmp_path / "diags"), backend="h5py")
    assert list(series.iterations) == [0, 40, 80]
    assert series.t[-1] == state.attrs["time"]

    theta = 0.7
    for name, modes in state["fields"].items():
        field, axis = ("rho", None) if name == "rho" else name
        values, info = series.get_field(field, axis, iteration=80, theta=theta)
        expected = (modes[0].real + 2 * (modes[1] * np.exp(-1j * theta)).real).T
        np.testing.assert_allclose(values[info.r > 0], expected, atol=1e-14 * np.abs(modes).max())
        assert info.z[0] == pytest.approx(state.attrs["zmin"] + info.dz / 2, abs=1e-18)

    *values, ids = series.get_particle([*COMPONENTS, "id"], "electrons", iteration=80)
    np.testing.assert_array_equal(ids, state["species/electrons/id"])
    for name, found in zip(COMPONENTS, values, strict=True):
        np.testing.assert_allclose(found, state["species/electrons"][name], rtol=1e-14)


def test_a_snapshot_of_fbpics_is_an_initial_state(run, tmp_path, deck):
    snapshot = deck.with_name("fbpic_step_40.h5")
    text = re.sub(r"(?m)^(n|p_n[zrt]) = .*\n", "", deck.read_text().split("[diagnostics]")[0])
    (tmp_path / "deck.toml").write_text(f"initial_state = '{snapshot}'\n{text}")
    run("kassay", "step", "deck.toml", "--steps", 0, "--state-out", "state.h5")

    state, given = h5py.File(tmp_path / "state.h5"), only_iteration(snapshot)
    rows = given["fields/E/r"]
    np.testing.assert_allclose(state["fields/Er"][1], (rows[1] + 1j * rows[2]).T / 2, atol=1e-3)
    shift = state.attrs["zmin"] - given["fields/E"].attrs["gridGlobalOffset"][1]
    got, want = state["species/electrons"], given["particles/electrons"]
    np.testing.assert_array_equal(got["id"], want["id"])
    np.testing.assert_allclose(got["z"], want["position/z"][...] + shift, rtol=1e-14)
    np.testing.assert_allclose(got["uz"], want["momentum/z"][...] / (9.1093837139e-31 * C))

    run("kassay", "step", "deck.toml", "--steps", 5)
    (tmp_path / "deck.toml").write_text(
        f"initial_state = '{snapshot}'\n" + text.replace("rmax = 10.0e-6", "rmax = 11.0e-6")
    )
    assert "gridSpacing" in run("kassay", "step", "deck.toml", status=2).stderr


def test_a_full_disk_leaves_the_earlier_snapshots_readable(run, tmp_path, deck):
    # Snapshots grow as plasma is injected, so a limit on a file's size stops a later one.
    run("kassay", "step", deck)
    sizes = [file.stat().st_size for file in sorted((tmp_path / "diags").glob("*.h5"))]
    (tmp_path / "diags").rename(tmp_path / "whole")
    limit = f"--fsize={(sizes[1] + sizes[2]) // 2}"
    stopped = run("prlimit", limit, "kassay", "step", deck, status=4)
    assert stopped.stderr.endswith("cannot write diags/data00000080.h5: File too large\n")
    assert not list((tmp_path / "diags").glob("data00000080*"))
    assert_same_snapshot(
        tmp_path / "whole/data00000040.h5", tmp_path / "diags/data00000040.h5", 1e-9
    )
