"""What is typed is understood or refused, and no file is lost to it."""

import json
import shutil
import signal
import subprocess
import time

import h5py
import pytest

ERASE = ["fields.erase", "--backend", "cpu", "--threads", "1", "--axis", "Nr=4"]
QUICK = ["--seconds", "0", "--rounds", "1"]


@pytest.fixture
def case(cases, tmp_path):
    return shutil.copy(cases / "pic/fields.filter.nm2.h5", tmp_path / "case.h5")


@pytest.mark.parametrize("size", ["1,000,000", "1,024", "8,,9", " "])
def test_a_list_that_may_be_one_number_is_refused(run, size):
    assert "Nz=" in run("kassay", "verify", *ERASE, "--axis", f"Nz={size}", status=2).stderr


def test_numbers_are_decimal(run, json_of, cases):
    assert json_of("kassay", "verify", *ERASE, "--seed", "010")["seed"] == 10
    deck = cases / "step/periodic_wave.toml"
    assert json_of("kassay", "step", deck, "--steps", "010", "--backend", "cpu")["steps"] == 10
    for text in ("0x10", "-1", "1,000"):
        assert text in run("kassay", "verify", *ERASE, f"--seed={text}", status=2).stderr


def test_a_tilde_is_the_home_folder(run, tmp_path):
    (tmp_path / "home").mkdir()
    run("kassay", "verify", *ERASE, "--json=~/v.json", env={"HOME": str(tmp_path / "home")})
    assert (tmp_path / "home/v.json").exists()


def test_an_empty_path_is_refused(run):
    assert "--junit" in run("kassay", "verify", *ERASE, "--junit", "", status=2).stderr


@pytest.mark.parametrize(
    "words",
    [
        "step a.toml --json ./a.toml",
        "step a.toml --state-out soft",
        "replay case.h5 --out hard",
        "verify --case . --junit case.h5",
        "report old --out old/../old/bench.json",
        "compare old/bench.json old --markdown old/bench.json",
        "verify fields.erase --json new --junit ./new",
        "verify fields.erase --json - --junit -",
    ],
)
def test_an_output_is_never_an_input_or_another_output(run, cases, case, tmp_path, words):
    shutil.copy(cases / "step/periodic_wave.toml", tmp_path / "a.toml")
    (tmp_path / "soft").symlink_to("a.toml")
    (tmp_path / "hard").hardlink_to(case)
    (tmp_path / "old").mkdir()
    (tmp_path / "old/bench.json").write_text("{}")
    before = {file: file.read_bytes() for file in tmp_path.rglob("*.*")}
    assert "is also the" in run("kassay", *words.split(), status=2).stderr
    assert before == {file: file.read_bytes() for file in tmp_path.rglob("*.*")}


def test_results_in_an_unknown_group_are_refused(run, case):
    with h5py.File(case, "r+") as file:
        file.move("out", "results")
    assert (
        "/results is not part of a case" in run("kassay", "verify", "--case", case, status=2).stderr
    )


def test_every_hdf5_file_of_a_folder_is_read_once_under_a_name_of_its_own(json_of, case, tmp_path):
    for name in ("a/x.h5", "b/x.h5", "b/x.hdf5", "b/Y.H5", "b/z.dat"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(case, tmp_path / name)
    (tmp_path / "b/notes.txt").write_text("not a case")
    checks = json_of("kassay", "verify", "--case", "a", "b", "./a/x.h5", "--backend", "reference")
    names = [check["point"] for check in checks["checks"]]
    assert names == ["case:a/x.h5", "case:Y", "case:b/x.h5", "case:x.hdf5", "case:z"]


def test_a_pattern_with_no_case_file_is_refused(run, case):
    done = run("kassay", "verify", "fields.filter", "array.copy", "--case", case, status=2)
    assert "array.copy" in done.stderr


def test_shards_keep_their_own_tables(run, tmp_path):
    for shard in ("1/2", "0/2"):
        run("kassay", "tune", *ERASE, "--axis", "Nz=8,9", *QUICK, "--shard", shard)
    tables = [tmp_path / f"kassay-tuning.{index}-of-2.json" for index in (1, 2)]
    inputs = [json.loads(table.read_text())["points"][0]["input"] for table in tables]
    assert [text.split("/")[0] for text in inputs] == ["Nz:8", "Nz:9"]


def with_closed_pipe(folder, *words):
    process = subprocess.Popen(words, cwd=folder, stdout=subprocess.PIPE)
    process.stdout.close()
    assert process.wait(timeout=300) == -signal.SIGPIPE


def test_a_closed_pipe_costs_bench_no_row(tmp_path):
    with_closed_pipe(tmp_path, "kassay", "bench", *ERASE, "--axis", "Nz=8", *QUICK, "--json", "b")
    assert json.loads((tmp_path / "b").read_text())["benchmarks"][0]["real_time"] > 0


def test_an_error_part_of_the_way_costs_bench_no_row(run, tmp_path):
    done = run("kassay", "bench", *ERASE, "--axis", "Nz=8,1e12", *QUICK, "--json", "b", status=2)
    assert "GiB is free" in done.stderr
    result = json.loads((tmp_path / "b").read_text())
    assert result["context"]["partial"] and result["benchmarks"][0]["real_time"] > 0


def interrupt_suite(folder):
    """Once it has begun a summary of its own."""
    summary = folder / "kassay-results/summary.txt"
    summary.unlink(missing_ok=True)
    with subprocess.Popen(["kassay", "suite"], cwd=folder) as process:
        while process.poll() is None and not summary.exists():
            time.sleep(0.01)
        process.terminate()
    assert process.returncode == -signal.SIGTERM


def test_a_suite_that_stops_leaves_no_mix_of_runs(tmp_path):
    out = tmp_path / "kassay-results"
    (out / "failures").mkdir(parents=True)
    earlier = ["verify.json", "bench.json", "step.json", "failures/a.h5"]
    for name in [*earlier, "notes.txt"]:
        (out / name).write_text("{}")
    for _ in range(2):
        interrupt_suite(tmp_path)
        assert json.loads((out / "verify.json").read_text())["partial"]
        assert "partial" in (out / "summary.txt").read_text()
        assert not any((out / name).exists() for name in earlier[1:])
        assert all((out / "previous" / name).read_text() == "{}" for name in earlier)
    assert (out / "notes.txt").exists()
