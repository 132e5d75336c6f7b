"""`compare --run`. Its verdicts are tried on programs that make their times up."""

import json
import sys

import pytest

PLAYER = """#!{python}
import json, os, random, sys
rows, problem, status = {rows!r}, {problem!r}, {status!r}
def send(message):
    os.write(0, json.dumps(message).encode() + b"\\n")
if "--check" in sys.argv:
    offered = [dict(name=name, group="g", outcome=row.get("outcome", "passed"),
                    steps=row.get("steps", 0))
               for name, row in rows.items()]
    sys.exit(send(dict(protocol=1, backend="cpu", device="d", rows=offered)))
with open(sys.argv[0] + ".starts", "a") as starts:
    starts.write(".")
    random.seed(sys.argv[0][-3:] + str(starts.tell()))
luck, step = random.gauss(0, 1), 0
for line in sys.stdin:
    if status:
        sys.exit(status)
    turn = json.loads(line)
    row = rows[turn["row"]]
    seconds = row["seconds"] * (1 + row.get("bias", 0) * luck) * turn["steps"]
    step += turn["steps"]
    if step > row.get("slow_from", 1e99):
        seconds *= 3
    if "steps" not in row and random.random() < 0.1:
        seconds *= 20
    send(dict(seconds=seconds, problem=problem))
"""


@pytest.fixture
def compare(run, tmp_path):
    def compare(old, new, *words, status=0, problem="same", ends_with=0):
        for name, rows, own in (("old", old, ("same", 0)), ("new", new, (problem, ends_with))):
            text = PLAYER.format(python=sys.executable, rows=rows, problem=own[0], status=own[1])
            (tmp_path / name).write_text(text)
            (tmp_path / name).chmod(0o755)
        done = run("kassay", "compare", "--run", "old", "new", *words, "--json", "-", status=status)
        if status == 2:
            return done.stderr
        return {row["name"]: row["verdict"] for row in json.loads(done.stdout)["rows"]}

    return compare


def test_each_row_gets_its_verdict_despite_disturbed_turns(compare):
    old = {name: {"seconds": 1.0} for name in "abc"}
    new = {"a": {"seconds": 1.05}, "b": {"seconds": 1.2}, "c": {"seconds": 0.8}}
    assert compare(old, new, status=1) == {"a": "same", "b": "slower", "c": "faster"}


def test_the_luck_of_one_process_is_no_regression(compare, tmp_path):
    rows = {"a": {"seconds": 1.0, "bias": 0.08}}
    assert compare(rows, rows)["a"] in ("same", "noisy")
    assert len((tmp_path / "new.starts").read_text()) > 6


def test_a_row_that_runs_out_of_time_is_undecided(compare):
    rows = {"a": {"seconds": 1.0}}
    assert compare(rows, rows, "--seconds", 0, status=5) == {"a": "cannot tell"}


def test_a_decks_last_steps_count(compare):
    deck = {"seconds": 1.0, "steps": 83}
    assert compare({"d": deck}, {"d": deck}) == {"d": "same"}
    assert compare({"d": deck}, {"d": deck | {"slow_from": 63}}, status=1) == {"d": "slower"}


def test_rows_that_fail_or_go_are_regressions(compare):
    row = {"seconds": 1.0}
    old = {"kept": row, "gone": row, "broken": row, "mended": {"outcome": "failed"}}
    new = {"kept": row, "broken": {"outcome": "failed"}, "mended": row, "added": row}
    expected = {"kept": "same", "gone": "gone", "broken": "failed", "mended": "new", "added": "new"}
    assert compare(old, new, status=1) == expected
    assert compare({"a": row}, {"a": row}, ends_with=1, status=1) == {"a": "failed"}


def test_other_work_cannot_be_compared(compare):
    rows = {"a": {"seconds": 1.0}}
    assert "a is same in the old, and more" in compare(rows, rows, problem="more", status=2)
    assert "no row in common" in compare(rows, {"b": rows["a"]}, "--allow-gone", status=2)


@pytest.mark.parametrize(
    ("selection", "name"),
    [
        (["array.copy", "--axis", "N=1000"], "array.copy/cpu/baseline/N:1000/threads:1"),
        (["{cases}/decks/window.toml"], "step/cpu/fused/deck:window/threads:1"),
    ],
)
def test_real_programs_take_turns(json_of, cases, tmp_path, selection, name):
    words = [word.format(cases=cases) for word in selection] + ["--backend", "cpu"]
    result = json_of("kassay", "compare", "--run", "kassay", "kassay", *words, "--threshold", 1e6)
    row = {row["name"]: row for row in result["rows"]}[name]
    assert row["verdict"] == "same" and min(row["old_seconds"], row["new_seconds"]) > 0
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["kassay"], "takes two programs"),
        (["kassay", "./absent", "array.copy", "--axis", "N=9"], "cannot run ./absent"),
        (["true", "kassay", "array.copy"], "true ended with status 0 before it was timed"),
        (["kassay", "kassay", "array.cpoy"], "array.cpoy"),
        (["kassay", "kassay", "lwfa", "--axis", "N=1"], "--axis is for a kernel"),
        (["kassay", "kassay", "lwfa", "--steps", "1"], "expected 2 steps or more"),
        (["kassay", "kassay", "array.copy", "--backend", "emulated"], "never timed"),
    ],
)
def test_bad_usage_is_named(run, words, message):
    assert message in run("kassay", "compare", "--run", *words, status=2).stderr
