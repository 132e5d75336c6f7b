"""kassay's diagnostics, as other tools and FBPIC's own files see them."""

import json
import re
import shutil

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


def test_two_ranks_match_fbpics_two(run, tmp_path, deck, needs_mpi):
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


def test_a_lab_frame_snapshot_has_only_the_rows_that_the_run_reached(run, tmp_path, deck):
    report = json.loads(run("kassay", "step", deck, "--steps", 41, "--json", "-").stdout)
    assert report["snapshots"]["lab_frame"] == {"wanted": 3, "finished": 1, "unfinished": 2}
    assert [file.name for file in (tmp_path / "diags/lab_frame").glob("*.h5")] == [
        "data00000000.h5"
    ]

    part = only_iteration(tmp_path / "diags/lab_frame/unfinished/data00000002.h5")["fields/E"]
    whole = only_iteration(deck.with_name("fbpic_lab_frame_2.h5"))["fields/E"]
    missing = whole["r"].shape[2] - part["r"].shape[2]
    assert 0 < missing < whole["r"].shape[2]
    assert part.attrs["gridGlobalOffset"] == pytest.approx(
        whole.attrs["gridGlobalOffset"] + [0, missing] * whole.attrs["gridSpacing"], abs=1e-18
    )
    scale = np.abs(whole["r"]).max()
    np.testing.assert_allclose(part["r"], whole["r"][:, :, missing:], rtol=0, atol=1e-8 * scale)

    said = run("kassay", "step", deck, "--steps", 3).stdout
    assert "0 of 3 snapshots finished, and part of 1 more in diags/lab_frame/unfinished" in said
    assert len(list((tmp_path / "diags/lab_frame").rglob("*.h5"))) == 1


def restart_of(deck):
    """The deck's grid and solver, with electrons that come from a file."""
    text = deck.read_text()
    electrons = re.search(r"\[\[species]]\n(.*\n){3}", text)
    return text[: electrons.end()] + "track = true\n"


@pytest.fixture
def start_from(run, tmp_path, deck):
    """Starts from FBPIC's snapshot, once `change` has edited its iteration."""

    def start_from(change, status=0):
        with h5py.File(shutil.copy(deck.with_name("fbpic_step_40.h5"), tmp_path), "r+") as file:
            change(file["data/40"])
        (tmp_path / "deck.toml").write_text(
            "initial_state = 'fbpic_step_40.h5'\n" + restart_of(deck)
        )
        words = ("kassay", "step", "deck.toml", "--steps", 0, "--state-out", "state.h5")
        message = run(*words, status=status).stderr
        if status != 0:
            return message
        with h5py.File(tmp_path / "state.h5") as state:
            groups = (state["fields"], state["species/electrons"])
            return {name: values[...] for group in groups for name, values in group.items()}

    return start_from


def components(iteration):
    return [iteration[f"fields/{name}"] for name in GROUPS[0]]


def replace(dataset, values):
    parent, name, attributes = dataset.parent, dataset.name, dict(dataset.attrs)
    del parent[name]
    parent.create_dataset(name, data=values).attrs.update(attributes)


def opposite_imaginary_part(iteration):
    for component in components(iteration):
        component[2] = -component[2]
        component.parent.attrs["geometryParameters"] = "m=2;imag=-"


def z_before_r(iteration):
    for component in components(iteration):
        replace(component, component[...].transpose(0, 2, 1))
    for mesh in (iteration["fields/E"], iteration["fields/B"]):
        mesh.attrs["axisLabels"] = ["z", "r"]
        for name in ("gridSpacing", "gridGlobalOffset"):
            mesh.attrs[name] = mesh.attrs[name][::-1]


def points_at_the_corners_of_cells(iteration):
    for mesh in (iteration["fields/E"], iteration["fields/B"]):
        mesh.attrs["gridGlobalOffset"] += mesh.attrs["gridSpacing"] / 2
    for component in components(iteration):
        component.attrs["position"] = [0.0, 0.0]


def values_for_whole_macroparticles(iteration):
    electrons = iteration["particles/electrons"]
    weights = electrons["weighting"][...]
    for component in electrons["momentum"].values():
        component[...] *= weights
    for name in ("charge", "mass"):
        replace(electrons[name], electrons[name].attrs["value"] * weights)
    for name in ("momentum", "charge", "mass"):
        electrons[name].attrs["macroWeighted"] = np.uint32(1)


def paths_without_a_slash(iteration):
    iteration.file.attrs.update(meshesPath="fields", particlesPath="particles")


@pytest.mark.parametrize(
    "change",
    [
        opposite_imaginary_part,
        z_before_r,
        points_at_the_corners_of_cells,
        values_for_whole_macroparticles,
        paths_without_a_slash,
    ],
)
def test_another_writers_form_of_a_snapshot_gives_the_same_state(start_from, change):
    expected, actual = start_from(lambda _: None), start_from(change)
    for name, values in expected.items():
        np.testing.assert_allclose(actual[name], values, rtol=0, atol=1e-14 * np.abs(values).max())


def test_any_mesh_places_the_particles_of_a_snapshot(start_from):
    def without_e_and_b(iteration):
        del iteration["fields/E"], iteration["fields/B"]

    np.testing.assert_array_equal(start_from(without_e_and_b)["z"], start_from(lambda _: None)["z"])


@pytest.mark.parametrize(
    ("path", "attribute", "value", "words"),
    [
        ("fields/B", "dataOrder", "F", "dataOrder of /data/40/fields/B is F; expected C"),
        ("fields/E", "axisLabels", ["x", "z"], "axisLabels of /data/40/fields/E is x, z"),
        ("fields/E", "geometryParameters", "m=2", "geometryParameters of /data/40/fields/E"),
        ("fields/B/t", "position", [0.5, 0.0], "/data/40/fields/B/t at r = 0.500000, z = 0.000000"),
        ("fields/E/z", "position", [0.0, 0.5], "/data/40/fields/E/z at r = 0.000000, z = 0.500000"),
        ("fields/B", "gridGlobalOffset", [1e-6, 0.0], "position and gridGlobalOffset put"),
        ("fields/B", "timeOffset", 4e-16, "timeOffset of /data/40/fields/B is 4e-16; expected 0"),
        ("fields/B", "unitDimension", [1.0, 1, -3, -1, 0, 0, 0], "unitDimension of"),
        ("particles/electrons/momentum", "unitDimension", [0.0] * 7, "unitDimension of"),
        ("particles/electrons/momentum", "timeOffset", 4e-16, "expected -dt/2"),
        ("particles/electrons/momentum", "macroWeighted", 2, "macroWeighted of"),
        ("particles/electrons/charge", "value", 1.602176634e-19, "expected the deck's q = -1.6"),
        ("particles/electrons/mass", "value", 1.67e-27, "mass is 1.67e-27 for one particle"),
    ],
)
def test_a_snapshot_that_does_not_fit_is_refused_by_name(start_from, path, attribute, value, words):
    message = start_from(lambda iteration: iteration[path].attrs.update({attribute: value}), 2)
    assert "fbpic_step_40.h5: " in message and words in message


def test_a_snapshot_with_e_needs_b(start_from):
    assert "fields/B is missing" in start_from(lambda iteration: iteration.pop("fields/B"), 2)


def test_a_snapshot_of_fbpics_is_an_initial_state(run, tmp_path, deck):
    snapshot = deck.with_name("fbpic_step_40.h5")
    text = restart_of(deck)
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
