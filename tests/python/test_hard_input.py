"""Inputs that once crashed or hung kassay. scripts/fuzz.py finds such inputs."""

import shutil

import h5py
import pytest


def test_a_file_that_crashes_hdf5_is_called_damaged(run, cases):
    for file in (cases / "../damaged").iterdir():
        assert file.name in run("kassay", "verify", "--case", file, status=2).stderr


def test_a_shift_that_has_no_power_is_refused(run, cases, tmp_path):
    file = shutil.copy(cases / "pic/boundary.shift_spectral.far_nm2.h5", tmp_path)
    with h5py.File(file, "r+") as case:
        case["in/shift"][0] = complex("nan")
    assert "shift is not valid" in run("kassay", "verify", "--case", file, status=2).stderr


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[a" + ".a" * 10**6 + "]", "line 1: expected a key of at most 64 parts"),
        ("# a.b\nx = {" + '"a,".' * 10**5 + "a = 1}", "line 2: expected a key of at most 64"),
        ("a" * 10**6 + " = 1", "unknown key aaa"),
        ("#" * 5 * 10**6, "over the limit of 4 MiB"),
    ],
    ids=["dotted", "quoted", "long", "large"],
)
def test_a_monstrous_deck_gets_a_short_message(run, tmp_path, text, words):
    (tmp_path / "deck.toml").write_text(text)
    message = run("kassay", "step", "deck.toml", status=2).stderr
    assert words in message and len(message) < 1000
