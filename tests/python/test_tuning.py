"""tune, the tables that it writes, and capturing real data for it."""

import json
import subprocess
import time

import h5py
import pytest

SIZES = ["--axis", "n=8,9,10,11,12,13", "--axis", "m=8"]
TUNE = ["kassay", "tune", "stencil.jacobi", "--backend", "cpu", "--threads", "1", *SIZES]


def points_in(path):
    points = json.loads(path.read_text())["points"]
    return {(point["input"], point["variant"]): point for point in points}


def test_a_killed_search_repeats_no_point_and_loses_none(run, tmp_path):
    table = tmp_path / "table.json"
    slowly = ["--rounds", "200", "--seconds", "0"]
    with subprocess.Popen([*TUNE, *slowly, "--out", table], stdout=subprocess.DEVNULL) as search:
        while search.poll() is None and not (table.exists() and len(points_in(table)) >= 3):
            time.sleep(0.001)
        search.kill()
    before = points_in(table)
    assert 3 <= len(before) < 12
    done = run(*TUNE, "--seconds", "0", "--out", table)
    after = points_in(table)
    assert f"{len(before)} of 12 points" in done.stderr
    assert len(after) == 12
    assert all(after[key] == point for key, point in before.items())
    assert (
        "another build or other data"
        in run(*TUNE, "--seed", "2", "--seconds", "0", "--out", table).stderr
    )


def test_merged_shards_cover_the_points_of_one_run(run, tmp_path):
    run(*TUNE, "--seconds", "0", "--shard", "1/1", "--out", "whole.json")
    for shard in "12":
        run(*TUNE, "--seconds", "0", "--shard", f"{shard}/2", "--out", f"{shard}.json")
    run("kassay", "tune", "--merge", "1.json", "2.json", "--out", "merged.json")
    first, second = points_in(tmp_path / "1.json"), points_in(tmp_path / "2.json")
    assert first and second and not first.keys() & second.keys()
    assert points_in(tmp_path / "merged.json").keys() == points_in(tmp_path / "whole.json").keys()


@pytest.fixture
def table_of(tmp_path, run, json_of):
    """Makes a table from (input, bytes, variant, tuning, seconds) for one kernel."""
    device = json_of("kassay", "info")["host"]["name"]

    def table_of(kernel, rows, **changes):
        common = {"kernel": kernel, "backend": "cpu", "device": device, "threads": 1, "noise": 0.01}
        common |= {"outcome": "passed", "setup": {"program": "0"}} | changes
        keys = ["input", "bytes", "variant", "tuning", "seconds"]
        points = [common | dict(zip(keys, row, strict=True)) for row in rows]
        for point in points:
            point["is_default"] = (point["variant"], point["tuning"]) == (rows[0][2], {})
        (tmp_path / "points.json").write_text(json.dumps({"format_version": 1, "points": points}))
        return json_of("kassay", "tune", "--merge", "points.json", "--out", "table.json")

    return table_of


def test_the_fastest_wins_unless_the_default_ties(table_of):
    blocks = [("a", 1, "v", {"block": b}, s) for b, s in [(32, 1.0), (48, 1.01), (64, 1.5)]]
    rows = [("a", 1, "v", {}, 2.0), *blocks, ("b", 1, "v", {}, 1.01), ("b", 1, "w", {}, 1.0)]
    clear, close = table_of("k", rows)["best"]
    assert clear["variants"][0]["tuning"] == {"block": 32}
    assert (clear["ties"], clear["gain"]) == (["v/block:48"], 2)
    assert (close["variants"][0]["variant"], close["ties"], close["gain"]) == ("v", ["w"], 1)


def test_bench_takes_the_choice_for_the_nearest_size(table_of, json_of):
    small = [("s", 2e3, "streaming", {}, 2.0), ("s", 2e3, "baseline", {}, 1.0)]
    large = [("l", 2e6, "streaming", {}, 1.0), ("l", 2e6, "baseline", {}, 2.0)]
    table_of("stencil.jacobi", small + large)
    options = ["--axis", "n=8,4000", "--axis", "m=16", "--threads", "1", "--seconds", "0"]
    bench = ["kassay", "bench", "stencil.jacobi", "--backend", "cpu", "--table", "table.json"]
    rows = json_of(*bench, *options)["benchmarks"]
    assert [row["variant"] for row in rows] == ["baseline", "streaming"]


def test_the_gain_is_timed_on_each_step_that_the_table_changes(table_of, json_of, cases):
    table_of("fields.push_rho", [("a", 1, "baseline", {"block": 64}, 1.0)])
    options = ["--deck", cases / "step/periodic_wave.toml", "--backend", "cpu", "--threads", "1"]
    fused, baseline = json_of("kassay", "tune", "--merge", "table.json", *options)["step"]
    assert fused["gain"] is None
    assert baseline["gain"] == baseline["default_seconds"] / baseline["tuned_seconds"]


def test_a_table_for_another_device_is_refused(table_of, run, cases):
    table_of("fields.erase", [("a", 1, "baseline", {}, 1.0)], device="Other")
    deck = cases / "step/periodic_wave.toml"
    done = run("kassay", "step", deck, "--backend", "cpu", "--table", "table.json", status=2)
    assert "table.json: the table has nothing for" in done.stderr
    assert "it is for Other" in done.stderr


def test_a_file_that_is_no_table_is_left_alone(run, tmp_path):
    (tmp_path / "notes.json").write_text('{"format_version": 1}')
    assert "notes.json" in run(*TUNE, "--out", "notes.json", status=2).stderr
    assert (tmp_path / "notes.json").read_text() == '{"format_version": 1}'


@pytest.mark.parametrize("backend", ["cpu", "emulated"])
def test_a_captured_call_is_the_live_one(run, tmp_path, cases, backend):
    step = ["kassay", "step", cases / "step/periodic_wave.toml", "--backend", backend]
    run(*step, "--steps", "2", "--variant", "baseline", "--state-out", "state.h5")
    run(*step, "--capture", "particles.push_momentum", "--at", "2")
    with (
        h5py.File(tmp_path / "particles.push_momentum.step2.h5") as case,
        h5py.File(tmp_path / "state.h5") as state,
    ):
        momenta = [sorted(species["uz"]) for species in state["species"].values()]
        assert any(pytest.approx(each, rel=1e-9) == sorted(case["in/uz"]) for each in momenta)
    run("kassay", "verify", "--case", "particles.push_momentum.step2.h5")


def test_a_capture_can_be_tuned(run, json_of, cases):
    deck = cases / "step/periodic_wave.toml"
    run("kassay", "step", deck, "--capture", "fused.advance_particles", "--out", "live.h5")
    table = json_of("kassay", "tune", "--case", "live.h5", "--deck", deck, "--seconds", "0")
    assert table["best"][0]["input"] == "case:live"
    assert [gain["variant"] for gain in table["step"]] == ["fused", "baseline"]
    run("kassay", "step", deck, "--table", "kassay-tuning.json", "--verify")
    refused = run("kassay", "step", deck, "--capture", "cga.normalise", status=2).stderr
    assert "does not run cga.normalise; it runs " in refused
