"""Runs that go on from kassay's checkpoints, from FBPIC's, and from snapshots."""

import shutil

import h5py
import numpy as np
import pytest
from states import difference

CHECKPOINTS = "\n[checkpoints]\n"
WARM = "p_nt = 4\nux_th = 0.05\npositions = 'random'"
# Rounding grows over the steps of a wake, as it does between two variants.
ROUNDING = 1e-11


@pytest.fixture
def step(run, tmp_path):
    def step(text, *words, ranks=1, status=0):
        (tmp_path / "deck.toml").write_text(text)
        launcher = ["mpirun", "-n", ranks] if ranks > 1 else []
        return run(*launcher, "kassay", "step", "deck.toml", *words, status=status)

    return step


@pytest.fixture
def window(cases):
    return (cases / "decks/window.toml").read_text()


@pytest.mark.parametrize(
    ("deck", "ranks", "first", "second"),
    [
        ("decks/window", 1, "cpu/fused", "cpu/fused"),
        ("decks/window", 2, "cpu/fused", "cpu/fused"),
        ("decks/window", 1, "cpu/baseline", "cpu/fused"),
        ("decks/from_lab", 1, "emulated/fused", "reference/baseline"),
        ("decks/from_lab", 2, "cpu/baseline", "cpu/baseline"),
        ("step/lwfa_small", 1, "cpu/fused", "emulated/fused"),
        ("step/galilean", 1, "cpu/fused", "cpu/fused"),
        ("step/antenna", 1, "cpu/fused", "cpu/fused"),
    ],
)
def test_two_halves_equal_the_whole(step, tmp_path, cases, needs_mpi, deck, ranks, first, second):
    text = (cases / f"{deck}.toml").read_text().replace(CHECKPOINTS, "")
    if deck == "decks/window" and ranks == 1:
        text = text.replace("p_nt = 4", WARM)

    def run_on(name, text, steps, *words):
        backend, variant = name.split("/")
        step(
            text, "--backend", backend, "--variant", variant, "--steps", steps, *words, ranks=ranks
        )

    run_on("cpu/fused", text, 46, "--state-out", "whole.h5")
    run_on(first, text + CHECKPOINTS, 23)
    run_on(second, "restart = 'checkpoints'\n" + text, 23, "--state-out", "halves.h5")
    assert difference(tmp_path / "whole.h5", tmp_path / "halves.h5") < ROUNDING


def test_a_restart_goes_on_with_the_snapshots(step, tmp_path, cases):
    text = (cases / "decks/from_lab.toml").read_text() + CHECKPOINTS
    step(text, "--steps", 90)
    whole = (tmp_path / "diags").rename(tmp_path / "whole")
    step(text, "--steps", 45)
    assert list((tmp_path / "diags/lab_frame/unfinished").iterdir())
    step(text, "--steps", 45, "--restart", "checkpoints")
    for file in whole.rglob("*.h5"):
        expected, actual = h5py.File(file), h5py.File(tmp_path / "diags" / file.relative_to(whole))
        names = []
        expected.visit(names.append)
        for name in names:
            if isinstance(expected[name], h5py.Dataset) and expected[name].size > 0:
                want, got = np.sort(expected[name], axis=None), np.sort(actual[name], axis=None)
                np.testing.assert_allclose(got, want, atol=1e-9 * np.abs(want).max(), err_msg=name)


def test_no_checkpoint_is_overwritten(step, tmp_path, window):
    def files():
        folder = tmp_path / "checkpoints"
        return sorted(str(file.relative_to(folder)) for file in folder.rglob("*.h5"))

    step(window + "period = 4", "--steps", 9)
    assert files() == ["data00000004.h5", "data00000008.h5", "data00000009.h5"]
    done = step(window, "--steps", 4, "--restart", "checkpoints/data00000004.h5")
    assert "moved to checkpoints/earlier-1" in " ".join(done.stdout.split())
    assert files() == [
        "data00000004.h5",
        "data00000008.h5",
        "earlier-1/data00000008.h5",
        "earlier-1/data00000009.h5",
    ]


@pytest.mark.parametrize(("ranks", "variant"), [(1, "fused"), (1, "baseline"), (2, "fused")])
def test_fbpics_checkpoint_goes_on_as_in_fbpic(
    step, tmp_path, cases, window, needs_mpi, ranks, variant
):
    folder = cases / f"decks/window.ranks{ranks}"
    text = window if ranks == 1 else window.replace("track = true", "")
    step(text, "--restart", folder, "--variant", variant, "--state-out", "s.h5", ranks=ranks)
    assert difference(f"{folder}.expected.h5", tmp_path / "s.h5") < 1e-9


@pytest.mark.parametrize("source", ["snapshot", "checkpoint"])
def test_plasma_keeps_coming_after_an_initial_state(step, tmp_path, cases, window, source):
    uniform = window.split("density_profile")[0].replace("p_zmin = -6.0e-6", "")
    step(uniform + "[diagnostics]\nperiod = 37")
    start = {
        "snapshot": (tmp_path / "diags").rename(tmp_path / "old") / "data00000037.h5",
        "checkpoint": cases / "decks/window.ranks1/proc0/hdf5/data00000037.h5",
    }[source]
    step(f"initial_state = '{start}'\n" + uniform, "--steps", 60, "--state-out", "s.h5")
    state = h5py.File(tmp_path / "s.h5")
    electrons = state["species/electrons"]
    # A row of 5 rings and 4 spokes in each cell, on both sides of the seam.
    cells = (electrons["z"][...] - state.attrs["zmin"]) / state.attrs["dz"]
    assert np.count_nonzero((cells > 0) & (cells < 65)) == pytest.approx(65 * 20, rel=0.02)
    assert len(np.unique(electrons["id"])) == len(electrons["id"])


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("dt = 4.271e-16", "dt = 4e-16", "dt"),
        ("n_guard = 22", "n_guard = 24", "guard"),
        ("Nm = 2", "Nm = 3", "3"),
        ("m = 9.1093837139e-31", "m = 1e-27", "1e-27"),
    ],
)
@pytest.mark.parametrize("writer", ["kassay", "fbpic"])
def test_another_runs_checkpoint_is_refused(step, tmp_path, cases, window, writer, old, new, words):
    if writer == "kassay":
        step(window, "--steps", 1)
    else:
        shutil.copytree(cases / "decks/window.ranks1", tmp_path / "checkpoints")
    message = step(window.replace(old, new), "--restart", "checkpoints", status=2).stderr
    assert words in message.split(".h5: ")[1]


def test_what_is_no_checkpoint_of_these_ranks_is_refused(step, tmp_path, cases, window, needs_mpi):
    def refusal(path, ranks=1):
        return step(window, "--restart", path, ranks=ranks, status=2).stderr

    assert "holds no checkpoint" in refusal(".")
    step(window, "--steps", 1, "--state-out", "state.h5")
    assert "can be an initial_state" in refusal("state.h5")
    assert "can be an initial_state" in refusal(cases / "openpmd/fbpic_step_40.h5")
    assert "expected a checkpoint of 2 ranks" in refusal("checkpoints", ranks=2)
    assert "as many ranks" in refusal(cases / "decks/window.ranks2")
    step(window, "--steps", 1, ranks=2)
    assert "ranks is 2" in refusal("checkpoints")
