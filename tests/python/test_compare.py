"""compare never passes what it does not know. Each test spoils one of two equal suite folders."""

import json
from pathlib import Path

import pytest

RELEASED = Path(__file__).parent.parent / "released/0.1.0"
PARTS = ("verify", "resources", "bench", "step")


@pytest.fixture
def old():
    return {part: json.loads((RELEASED / f"{part}.json").read_text()) for part in PARTS}


@pytest.fixture
def new(old):
    return json.loads(json.dumps(old))


@pytest.fixture
def compare(old, new, run, tmp_path):
    """Saves both runs as they are by then, and compares their folders or one file of each."""

    def compare(*options, status, file=""):
        for name, parts in {"old": old, "new": new}.items():
            (tmp_path / name).mkdir(exist_ok=True)
            for part, content in parts.items():
                (tmp_path / name / f"{part}.json").write_text(json.dumps(content))
        done = run("kassay", "compare", f"old/{file}", f"new/{file}", *options, status=status)
        return done.stderr if status == 2 else done.stdout

    return compare


def first_row(parts):
    return parts["bench"]["benchmarks"][0]


def stop(row, **keys):
    """Takes a row's time away."""
    del row["real_time"]
    row |= {"error_occurred": True} | keys


def test_equal_runs_pass(compare):
    assert "3 same, 1 noisy, 0 regressions" in compare(status=0)


@pytest.mark.parametrize(
    "lose",
    [
        lambda new: new["bench"]["benchmarks"].pop(),
        lambda new: new["bench"]["benchmarks"].clear(),
        lambda new: stop(first_row(new), outcome="skipped", error_message="failed to fit"),
        lambda new: stop(first_row(new), error_message="skipped: too many threads"),
        lambda new: new["step"].update(seconds_per_step=None),
        lambda new: new["resources"]["resources"].pop(),
        lambda new: new["verify"]["checks"][-1].update(outcome="skipped"),
        lambda new: new["verify"].update(checks=new["verify"]["checks"][:3]),
        *(lambda new, part=part: new.pop(part) for part in PARTS),
    ],
    ids=["row", "rows", "skip", "old skip", "time", "kernel", "check", "variants", *PARTS],
)
def test_what_is_gone_fails_unless_that_is_allowed(new, compare, lose):
    lose(new)
    assert "add --allow-gone" in compare(status=1)
    assert " gone, " in compare("--allow-gone", status=0)


def test_a_failure_cannot_be_cured_by_dropping_its_row(old, new, compare):
    stop(first_row(old), outcome="failed")
    del new["bench"]["benchmarks"][0]
    assert "1 gone" in compare(status=1)


def test_allowing_every_row_to_go_leaves_nothing_to_pass(new, compare):
    new["bench"]["benchmarks"].clear()
    assert "no figure in common" in compare("--allow-gone", file="bench.json", status=2)


def test_a_point_that_never_ran_is_no_regression(old, new, compare):
    for parts in (old, new):
        stop(first_row(parts), outcome="skipped")
    assert "1 not timed" in compare(status=0)


@pytest.mark.parametrize(
    "keys",
    [
        {"outcome": "failed", "error_message": "skipped an element"},
        {"error_message": "failed: wrong"},
        {"error_message": "any other error"},
    ],
)
@pytest.mark.parametrize("name", [{}, {"name": "a new row"}])
def test_a_row_that_fails_is_a_regression(new, compare, keys, name):
    stop(first_row(new), **keys, **name)
    assert "1 failed" in compare("--allow-gone", status=1)


def test_a_failed_check_is_a_regression(new, compare):
    check = {"kernel": "step", "backend": "cpu", "variant": "fused", "point": "deck:first"}
    new["verify"]["checks"].append(check | {"outcome": "failed"})
    assert "step/cpu/fused/deck:first" in compare(status=1)


def test_a_check_that_is_now_called_repeated_is_not_gone(new, compare):
    for check in new["verify"]["checks"]:
        if check["backend"] == "reference":
            check["outcome"] = "repeated"
    assert "gone" not in compare(status=0)


def test_rows_of_one_name_are_each_compared(old, new, compare):
    for parts in (old, new):
        parts["bench"]["benchmarks"][1]["name"] = first_row(parts)["name"]
    new["bench"]["benchmarks"][1]["real_time"] *= 2
    assert "3 same" not in compare(status=1)


def test_of_two_kernels_of_one_name_neither_hides_the_other(old, new, compare):
    for parts in (old, new):
        kernels = parts["resources"]["resources"]
        kernels.append(kernels[0] | {"spill_store_bytes": 8})
    new["resources"]["resources"][0]["most_threads"] = 512
    assert "blocks now end at 512" in compare(status=1)


@pytest.mark.parametrize(("factor", "status"), [(1.05, 0), (2, 5), (3, 1), (100, 1)])
def test_a_step_of_one_window_has_a_finite_doubt(new, compare, factor, status):
    assert new["step"]["spread"] is None
    new["step"]["seconds_per_step"] *= factor
    (row,) = json.loads(compare("--json", "-", file="step.json", status=status))["rows"]
    assert 0 < row["doubt"] < 1


def test_a_regression_outranks_an_undecided_row(new, compare):
    new["step"]["seconds_per_step"] *= 2
    first_row(new)["real_time"] *= 2
    assert "1 slower, 1 cannot tell" in compare(status=1)


@pytest.mark.parametrize("file", ["", "step.json"])
@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("deck", "second"),
        ("deck_digest", "b"),
        ("particles", 383),
        ("steps", 80),
        ("threads", 2),
        ("ranks", 2),
        ("variant", "baseline"),
    ],
)
def test_steps_of_different_work_are_refused(old, new, compare, key, value, file):
    old["step"]["deck_digest"] = "a"
    new["step"][key] = value
    values = f"{json.dumps(old['step'][key])} and {json.dumps(value)}"
    assert f"differ in {key} ({values})" in compare("--allow-gone", file=file, status=2)


def test_a_digest_in_only_one_run_is_no_difference(new, compare):
    new["step"]["deck_digest"] = "a"
    assert "0 regressions" in compare(status=0)


@pytest.mark.parametrize(
    ("key", "value"),
    [("device", "Other"), ("backend", "cuda"), ("cache", "cold"), ("array_bytes", 8)],
)
def test_times_under_different_conditions_are_refused(new, compare, report_data, key, value):
    for holder in (new["bench"]["context"], first_row(new)):
        holder[key] = value
    assert f"differ in {key}" in compare(file="bench.json", status=2)
    page = report_data("old/bench.json", "new/bench.json")
    assert f"differ in {key}" in page["refusal"] and len(page["runs"]) == 2


def test_files_of_different_commands_are_refused(run):
    message = run("kassay", "compare", RELEASED / "bench.json", RELEASED / "step.json", status=2)
    assert "from different commands" in message.stderr


def test_a_folder_with_files_of_two_commits_is_refused(new, compare):
    new["step"]["context"]["commit"] = "1234567"
    assert 'step.json: it is of commit "1234567"' in compare(status=2)


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("real_time", 0, "the time of"),
        ("real_time", None, "the time of"),
        ("real_time", 1e-320, "the time of"),
        ("noise", -0.5, "the noise of"),
        ("outcome", "crashed", "an outcome is 'crashed'"),
    ],
)
def test_a_figure_that_cannot_be_true_is_refused(new, compare, key, value, words):
    first_row(new)[key] = value
    assert f"bench.json: {words}" in compare(status=2)


@pytest.mark.parametrize("part", ["verify", "bench"])
def test_a_partial_new_run_never_passes(new, compare, report_data, part):
    new[part].get("context", new[part])["partial"] = True
    assert "new/ is partial" in compare(status=5)
    assert "new/ is partial" in compare("--allow-gone", "--markdown", "-", status=5)
    page = report_data("old", "new")
    assert [run["partial"] for run in page["runs"]] == [False, True]
    assert page["comparison"]["conclusion"] == "undecided"


def test_a_partial_old_run_passes_only_if_it_has_every_row(old, compare):
    old["bench"]["context"]["partial"] = True
    assert "old/ is partial" in compare(status=0)
    old["bench"]["benchmarks"].pop()
    assert "Repeat the run that was interrupted" in compare(status=5)
