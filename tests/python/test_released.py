"""What a release wrote still opens, and the projects that its docs showed still build and pass."""

import json
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest

TESTS = Path(__file__).parent.parent
CASES = ["case.h5", "captured.h5"]
# Each deck, and the state in which it ends.
RUNS = {
    "first.toml": "state.h5",
    "from_state.toml": "after.h5",
    "from_snapshot.toml": "after_snapshot.h5",
}
# Each result, and how many of its figures compare can pair.
FIGURES = {"bench.json": 3, "step.json": 1, "resources.json": 2}


@pytest.fixture(params=sorted(path.name for path in (TESTS / "released").iterdir()))
def release(request, tmp_path):
    """A copy, since a run writes its diagnostics."""
    return shutil.copytree(TESTS / "released" / request.param, tmp_path / "release")


def read(path):
    return json.loads(path.read_text())


def test_no_file_is_left_out_of_these_tests(release):
    others = ["snapshot.h5", "verify.json", "table.json", "examples", "README.md"]
    tested = {*CASES, *RUNS, *RUNS.values(), *FIGURES, *others}
    assert {path.name for path in release.iterdir()} == tested


@pytest.mark.parametrize("name", CASES)
def test_a_case_passes_and_keeps_every_input(release, run, json_of, tmp_path, name):
    backends = json_of("kassay", "verify", "--case", release / name)["backends"]
    assert backends["cpu"]["passed"] > 0 and backends["emulated"]["passed"] > 0
    run("kassay", "replay", release / name, "--out", "again.h5")
    with h5py.File(release / name) as case, h5py.File(tmp_path / "again.h5") as again:
        for key, values in case["in"].items():
            np.testing.assert_array_equal(again["in"][key], values)


@pytest.mark.parametrize(("deck", "state"), RUNS.items())
def test_a_deck_ends_in_the_same_state(release, run, deck, state):
    run("kassay", "step", release / deck, "--state-out", "now.h5")
    script = TESTS.parent / "bench/peers/compare_states.py"
    output = run(sys.executable, script, release / state, "now.h5", "--tol", "1e-10").stdout
    assert "\nMATCH" in output


@pytest.mark.parametrize(("name", "count"), FIGURES.items())
def test_every_figure_is_compared(release, json_of, name, count):
    assert json_of("kassay", "compare", release / name, release / name)["compared"] == count


def test_todays_step_can_be_compared_with_it(release, json_of, tmp_path):
    then = read(release / "step.json")
    now = json_of("kassay", "step", release / "first.toml", "--backend", "cpu", "--threads", "1")
    now["context"]["device"] = then["context"]["device"]
    now["seconds_per_step"] = then["seconds_per_step"]
    (tmp_path / "now.json").write_text(json.dumps(now))
    assert json_of("kassay", "compare", release / "step.json", "now.json")["compared"] == 1


def test_the_report_has_every_check_and_row(release, report_data):
    (shown,) = report_data(release)["runs"]
    cells = [cell for backends in shown["matrix"].values() for cell in backends.values()]
    for outcome in ("passed", "skipped"):
        assert sum(cell.get(outcome, 0) for cell in cells) == read(release / "verify.json")[outcome]
    rows = read(release / "bench.json")["benchmarks"]
    assert shown["rows"] == [row | {"outcome": "passed"} for row in rows]
    assert shown["steps"] == [read(release / "step.json")]
    assert shown["resources"] == read(release / "resources.json")["resources"]


def test_a_table_keeps_its_points_and_its_choice(release, json_of, tmp_path):
    table = read(release / "table.json")
    merged = json_of("kassay", "tune", "--merge", release / "table.json")
    assert (merged["points"], merged["best"]) == (table["points"], table["best"])

    command = ["kassay", "bench", "stencil.jacobi", "--backend", "cpu", "--threads", "1"]
    command += ["--axis", "n=8", "--axis", "m=8", "--seconds", "0", "--rounds", "1"]
    table["best"][0]["device"] = json_of(*command)["context"]["device"]
    (tmp_path / "here.json").write_text(json.dumps(table))
    (row,) = json_of(*command, "--table", "here.json")["benchmarks"]
    assert row["variant"] == table["best"][0]["variants"][0]["variant"]


def test_its_projects_build_and_pass(release, build_project, run, tmp_path):
    project = build_project(release / "examples")
    run("ctest", "--test-dir", project / "b", "--output-junit", tmp_path / "junit.xml")
    tests = ElementTree.parse(tmp_path / "junit.xml").iter("testcase")
    passed = {test.get("name") for test in tests if test.get("status") == "run"}
    assert passed >= {
        "softmax.example.softmax.emulated",
        "deposit.particles.deposit_charge.emulated",
        "library",
    }
