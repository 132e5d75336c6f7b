"""compare, and kassay's JSON in other programs."""

import copy
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

SPILLER = {"name": "k<2>", "architecture": 90, "registers": 64, "spill_store_bytes": 0}
SPILLER |= {"shared_bytes": 0, "most_threads": 1024, "blocks": []}


@pytest.fixture(scope="module")
def bench():
    """A real run, given a fixed noise so that no test depends on the machine's."""
    command = "kassay bench stencil.jacobi --backend cpu --axis n=8,64 --axis m=8 --threads 1"
    done = subprocess.run([*command.split(), "--seconds", "0", "--json", "-"], capture_output=True)
    result = json.loads(done.stdout)
    for row in result["benchmarks"]:
        row["noise"] = 0.02
    return result


@pytest.fixture
def save(tmp_path):
    def save(name, result, /, **first_row):
        result = copy.deepcopy(result)
        if first_row:
            result["benchmarks"][0] |= first_row
        (tmp_path / name).write_text(json.dumps(result))
        return name

    return save


def test_a_row_has_both_caches_and_its_share_of_a_measured_limit(bench):
    row, (limits,) = bench["benchmarks"][0], bench["context"]["limits"]
    assert row["cache"] == "warm"
    assert row["samples"] >= 5 and row["cold_samples"] >= 5
    assert row["cold_seconds"] > 0 and row["share_of_limit"] > 0
    assert limits["copy_bytes_per_second"] > 0 and limits["flops_per_second"] > 0


def test_a_warm_time_has_no_share_of_the_limit(json_of):
    command = "kassay bench array.copy --backend cpu --axis N=64 --threads 1 --seconds 0"
    (row,) = json_of(*command.split(), "--cache", "warm")["benchmarks"]
    assert row["outcome"] == "passed" and "share_of_limit" not in row


@pytest.mark.parametrize(
    ("factor", "noise", "pace", "verdict", "status"),
    [
        (1.3, 0.02, 1, "slower", 1),
        (0.7, 0.02, 1, "faster", 0),
        (1.02, 0.02, 1, "same", 0),
        (1.02, 0.4, 1, "noisy", 0),
        (1.3, 0.4, 1, "cannot tell", 5),
        (0.7, 0.4, 1, "cannot tell", 5),
        (1.3, 0.02, 1.3, "cannot tell", 5),
    ],
)
def test_each_verdict(bench, save, json_of, factor, noise, pace, verdict, status):
    row = bench["benchmarks"][0]
    times = {"real_time": factor * row["real_time"], "pace_seconds": pace * row["pace_seconds"]}
    new = save("new.json", bench, noise=noise, **times)
    rows = json_of("kassay", "compare", save("old.json", bench), new, status=status)["rows"]
    assert [row["verdict"] for row in rows] == [verdict, "same", "same", "same"]


def test_the_threshold_and_markdown(bench, save, run):
    old = save("old.json", bench, name="a|b`@c")
    new = save(
        "new.json", bench, name="a|b`@c", real_time=1.3 * bench["benchmarks"][0]["real_time"]
    )
    run("kassay", "compare", old, new, "--threshold", "50")
    page = run("kassay", "compare", old, new, "--markdown", "-", status=1).stdout
    assert "| **slower** | `a\\|b'@c` |" in page


def test_another_build_is_warned_of(bench, save, run):
    other = copy.deepcopy(bench)
    other["context"] |= {"flags": "-O0"}
    output = run("kassay", "compare", save("old.json", bench), save("new.json", other)).stdout
    assert "Warning: the runs differ in flags" in output


@pytest.mark.parametrize(
    ("change", "words", "status"),
    [
        ({"spill_store_bytes": 16}, "spills more", 1),
        ({"registers": 72, "most_threads": 896}, "blocks now end at 896", 1),
        ({"registers": 60}, "changed", 0),
    ],
)
def test_resources_are_compared(save, run, change, words, status):
    old = save("old.json", {"format_version": 1, "resources": [SPILLER]})
    new = save("new.json", {"format_version": 1, "resources": [SPILLER | change]})
    assert f"{words}: k<2> on sm_90" in run("kassay", "compare", old, new, status=status).stdout


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{", "expected JSON that kassay wrote"),
        ("[" * 100000, "nested more than"),
        ('{"format_version": 2}', "needs a newer kassay"),
        ('{"format_version": 1}', "expected the JSON of bench"),
        ('{"format_version": 1, "resources": [3]}', "expected JSON that kassay wrote"),
        ('{"context": {"format_version": 1}, "benchmarks": []}', "no figure in common"),
    ],
    ids=range(6),
)
def test_a_file_that_is_no_result_is_named(run, tmp_path, text, words):
    (tmp_path / "bad.json").write_text(text)
    message = run("kassay", "compare", "bad.json", "bad.json", status=2).stderr
    assert "bad.json" in message and words in message


def test_google_benchmarks_own_tool_reads_it(bench, save, run):
    tool = Path("/usr/share/benchmark/compare.py")
    if not tool.exists():
        pytest.skip("libbenchmark-tools is not installed")
    new = save("new.json", bench, real_time=1.5 * bench["benchmarks"][0]["real_time"])
    output = run(sys.executable, tool, "--no-color", "benchmarks", save("old.json", bench), new)
    assert re.search(re.escape(bench["benchmarks"][0]["name"]) + r" +\+0\.5000", output.stdout)
