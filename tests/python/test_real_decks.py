"""What real runs need of a deck: held to FBPIC's states, or to its moments if they are random."""

import json

import h5py
import numpy as np
import pytest
from states import difference

COMPONENTS = ("x", "y", "z", "ux", "uy", "uz")
RUNS = [("reference", "baseline"), ("cpu", "fused"), ("emulated", "fused")]


@pytest.fixture
def first_state(run, tmp_path):
    def first_state(text, *launcher):
        (tmp_path / "deck.toml").write_text(text)
        out = tmp_path / f"state{len(list(tmp_path.glob('*.h5')))}.h5"
        run(*launcher, "kassay", "step", "deck.toml", "--steps", 0, "--state-out", out)
        return out

    return first_state


def snapshot(path):
    (iteration,) = h5py.File(path)["data"].values()
    return iteration


@pytest.mark.parametrize(("backend", "variant"), RUNS)
def test_a_deck_of_lab_values_matches_fbpic(run, tmp_path, cases, backend, variant):
    deck = cases / "decks/from_lab.toml"
    run("kassay", "step", deck, "--backend", backend, "--variant", variant, "--state-out", "s.h5")
    assert difference(deck.with_suffix(".expected.h5"), tmp_path / "s.h5") < 1e-9

    state = h5py.File(tmp_path / "s.h5")
    for theirs, ours in {
        "step_60": "data00000060",
        "lab_frame_1": "lab_frame/data00000001",
    }.items():
        expected = snapshot(deck.with_suffix(f".{theirs}.h5"))
        actual = snapshot(tmp_path / f"diags/{ours}.h5")
        assert list(actual["fields"]) == list(expected["fields"])
        (name,) = actual["particles"]
        for record in ("position/x", "position/z", "momentum/z"):
            want, got = (np.sort(each["particles"][name][record]) for each in (expected, actual))
            assert 0 < len(want) < len(state["species"][name]["w"]) / 2
            np.testing.assert_allclose(got, want, atol=1e-8 * np.abs(want).max())


def test_random_species_have_fbpics_moments(first_state, cases):
    deck = cases / "decks/random.toml"
    state = h5py.File(first_state(deck.read_text()))
    expected = json.loads(deck.with_suffix(".expected.json").read_text())
    for name, group in state["species"].items():
        want, values = expected[name], [group[key][...] for key in COMPONENTS]
        assert len(group["w"]) == pytest.approx(want["count"], rel=1e-4)
        assert group["w"][...].sum() == pytest.approx(want["weight"], rel=1e-4)
        spreads = np.sqrt(np.diag(want["covariance"]))
        # Five standard errors of the difference between two samples.
        noise = 5 * np.sqrt(2 / want["count"])
        assert np.all(np.abs(np.mean(values, axis=1) - want["mean"]) < noise * spreads)
        errors = np.abs(np.cov(values) - want["covariance"])
        assert np.all(errors < np.sqrt(2) * noise * np.outer(spreads, spreads))
    # It counts the 20,000 particles within that radius.
    field = state["fields/Er"][0, :, 4].real.sum()
    assert field == pytest.approx(expected["Er"], rel=5 * np.sqrt(2 / 20000))


def test_random_species_follow_from_the_seed_alone(first_state, cases, needs_mpi):
    text = "n_order = 8\n" + (cases / "decks/random.toml").read_text().replace("200000", "500")
    text = text.replace("p_nr = 4", "p_nr = 1")
    one = first_state(text)
    assert difference(one, first_state(text, "mpirun", "-n", 2)) < 1e-12
    assert difference(one, first_state("seed = 1\n" + text)) > 0.1


def test_random_positions_fill_the_box_evenly(first_state, cases):
    text = (cases / "decks/random.toml").read_text().replace("gamma_boost = 3.0", "")
    text = (
        text.split("[[bunch]]")[0] + "positions = 'random'\nradial_profile = [[0, 1], [16e-6, 0]]"
    )
    warm = h5py.File(first_state(text))["species/warm"]
    x, y, z, w = (warm[key][...] for key in "xyzw")
    assert len(np.unique(z)) == len(z) == 64 * 16 * 4 * 4 * 8
    assert w.sum() == pytest.approx(1e24 * 32e-6 * np.pi * 16e-6**2 / 3, rel=0.01)
    for place in (z, np.arctan2(y, x)):
        np.testing.assert_allclose(np.histogram(place, 8, weights=w)[0], w.sum() / 8, rtol=0.05)


def test_a_bunch_carries_the_field_of_gausss_law(first_state, cases):
    """Outside a long bunch, Er is that of a line of charge, and B follows from its speed."""
    text = (cases / "decks/random.toml").read_text().replace("gamma_boost = 3.0", "")
    bunch = "name = 'b'\nq = 1e-19\nm = 1e-30\ngamma0 = 50\ndirection = 'backward'\nn = 1e24\n"
    bunch += "p_zmin = -26e-6\np_zmax = -6e-6\np_rmax = 3e-6\n"
    fields = h5py.File(first_state(text.split("[[species]]")[0] + "[[bunch]]\n" + bunch))["fields"]
    expected = 1e-19 * 1e24 * 3e-6**2 / (2 * 8.8541878188e-12 * 8.5e-6)
    assert fields["Er"][0, 32, 8].real == pytest.approx(expected, rel=0.01)
    assert fields["Bt"][0, 32, 8].real == pytest.approx(-expected / 299792458, rel=0.01)


@pytest.mark.parametrize("name", ["lwfa_script", "boosted_frame_script"])
def test_fbpics_example_scripts_are_shipped(json_of, tmp_path, name):
    assert json_of("kassay", "step", name, "--steps", 2)["steps"] == 2
    assert (tmp_path / "diags/data00000000.h5").exists()
