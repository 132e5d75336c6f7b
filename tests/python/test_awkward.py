"""Faults that show only on awkward values, sizes or calls are found, and sound code passes."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import h5py
import pytest


@pytest.fixture(scope="module")
def checks(tmp_path_factory):
    words = ["awkward", "verify", "--backend", "emulated", "--json", "-"]
    folder = tmp_path_factory.mktemp("awkward")
    done = subprocess.run([*words, "--failures", folder], capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    return json.loads(done.stdout)["checks"]


def first(outcome, checks, kernel, variant):
    wanted = (kernel, variant, outcome)
    return next((c for c in checks if (c["kernel"], c["variant"], c["outcome"]) == wanted), None)


VALUE_FAULTS = {
    "sigmoid": ("large", "the variant's value is not finite"),
    "log_sum_exp": ("large", ".domain = between(-1, 1),"),
    "softplus": ("large", "wrong only for its own size"),
    "smooth": ("denormal", "wrong only for its own size"),
    "versine": ("tiny", ".domain = only_noise(),"),
    "half_square": ("large", "is inf"),
    "spread": ("offset", "reordered sum"),
    "least": ("offset", "is 1, expected"),
    "place_of_least": ("equal", "is 6, expected 0"),
    "sign_bit": ("denormal", "is 0, expected 1"),
    "clamp": ("nan", ".domain = finite(),"),
}
CALL_FAULTS = {
    "uses_padding": ("width:1", "uninitialised read"),
    "clears_only_once": ("width:changing", "uninitialised read"),
    "leaks": ("width:1", "leak: each of 16 calls"),
    "keeps_small_scratch": (":changing", "with the context of earlier calls on rows:"),
    "leaves_stream": ("stream:non_blocking", "race"),
    "stages_whole_row": ("width:16384", "illegal launch"),
    "drops_row_tail": ("width:129", "y[0, 128] is unwritten"),
    "multiplies_ints": ("rows:49152/width:49152", "Use a 64-bit index"),
}


def test_only_the_faults_fail(checks):
    failed = {(c["kernel"], c["variant"]) for c in checks if c["outcome"] == "failed"}
    faults = {(f"values.{name}", "faulty") for name in VALUE_FAULTS}
    assert failed == faults | {("calls.copy", name) for name in CALL_FAULTS}


@pytest.mark.parametrize("name", VALUE_FAULTS)
def test_a_family_shows_a_fault_that_its_saved_case_repeats(checks, run, name):
    family, words = VALUE_FAULTS[name]
    failure = first("failed", checks, f"values.{name}", "faulty")
    assert failure["point"].endswith(f"/family:{family}") and words in failure["message"]
    run(*shlex.split(failure["repeat"]), status=1)
    run(*shlex.split(failure["repeat"].replace("--variant faulty", "--variant sound")))


@pytest.mark.parametrize("name", CALL_FAULTS)
def test_a_size_or_a_call_shows_a_fault_that_its_command_repeats(checks, run, name):
    point, words = CALL_FAULTS[name]
    failure = first("failed", checks, "calls.copy", name)
    assert failure["point"].endswith(point) and words in failure["message"]
    run(*shlex.split(failure["repeat"]), status=1)


def families_of(checks, kernel, outcome="passed"):
    points = [c["point"] for c in checks if (c["kernel"], c["outcome"]) == (kernel, outcome)]
    return {point.split("family:")[1] for point in points if "family:" in point}


def test_a_family_that_no_half_holds_is_skipped(checks):
    assert "huge" in families_of(checks, "values.half_square", "skipped")


def test_a_domain_leaves_out_just_the_families_beyond_it(checks):
    special = {"nan", "infinity", "minus_infinity"}
    assert families_of(checks, "values.clamp") - families_of(checks, "narrowed.finite") == special
    assert not families_of(checks, "narrowed.only_noise")


def test_a_reference_that_dies_marks_the_end_of_the_domain(checks):
    beyond = {"large", "huge", "wide", "offset"}
    assert families_of(checks, "narrowed.by_a_crash", "skipped") == beyond
    assert "tiny" in families_of(checks, "narrowed.by_a_crash")


def test_an_uninitialised_read_with_no_effect_passes_and_is_mentioned(checks):
    assert (
        "in spite of an uninit" in first("passed", checks, "calls.copy", "reads_padding")["message"]
    )


def test_random_integers_may_overflow_a_sum_that_is_right(checks):
    messages = [c.get("message", "") for c in checks if c["kernel"] == "values.wrapping_sum"]
    assert "the outputs are right in spite of an integer overflow" in messages
    assert "limits" in families_of(checks, "values.wrapping_sum")


def test_a_generated_input_can_be_saved(run, tmp_path):
    def saved(kernel, *options):
        words = ["--backend", "reference", "--axis", "width=50", "--out", "case.h5"]
        run("awkward", "replay", kernel, *words, *options)
        with h5py.File(tmp_path / "case.h5") as case:
            return case["in/x"][:]

    assert (
        saved("values.clamp", "--family", "equal") == saved("values.clamp").dtype.type(0.7)
    ).all()
    assert (saved("values.clamp", "--seed", "2") != saved("values.clamp")).any()
    within = saved("narrowed.between")
    assert within.shape == (2, 50) and within.min() >= 2 and within.max() <= 20
    words = [
        "awkward",
        "replay",
        "narrowed.finite",
        "--backend=reference",
        "--out=a.h5",
        "--family",
    ]
    assert "has no values" in run(*words, "nan", status=2).stderr
    assert "expected one of negative" in run(*words, "odd", status=2).stderr


SOURCE = Path(__file__).parent.parent / "awkward/awkward.cu"
MARKED = ["awkward", "verify", "marks.copy", "--backend", "emulated"]


def line_of(text):
    return next(n for n, line in enumerate(SOURCE.read_text().splitlines(), 1) if text in line)


def test_what_no_check_reached_is_listed(run, tmp_path):
    done = run(*MARKED, "--lcov", "reached.info")
    assert "Device code that no check reached" in done.stdout
    record = (tmp_path / "reached.info").read_text().splitlines()
    first, fork = line_of("void copy_marked("), line_of("unreached: branch")
    marks = [line.split(":")[1].split(",") for line in record if line.startswith(("DA", "BRDA"))]
    missed = [mark for mark in marks if int(mark[0]) > first and mark[-1] == "0"]
    assert missed == [[str(fork), "0", "0", "0"], [str(line_of("unreached: line")), "0"]]
    assert f"BRDA:{fork},0,1,1" in record
    assert f"DA:{line_of('*last = i')},1" in record
    assert record[0].endswith("awkward/awkward.cu") and record[-1] == "end_of_record"


def test_accepted_findings_are_counted_and_stale_ones_reported(run, json_of):
    counts = {each["kind"]: each["count"] for each in json_of(*MARKED)["accepted"]}
    assert counts["race"] > 100 and counts["overrun"] == 0
    assert "Accepted, but no longer found: overrun at" in run(*MARKED).stdout


def test_a_file_accepts_only_what_it_lists(checks, run, tmp_path):
    words = ["awkward", "verify", "calls.copy", "--backend=emulated", "--variant=uses_padding"]
    message = first("failed", checks, "calls.copy", "uses_padding")["message"]
    line = int(re.search(r"\n    at .*awkward.cu:(\d+)", message)[1])
    entries = [f"awkward/awkward.cu:{each}: uninitialised read\n" for each in (line, line + 1)]
    (tmp_path / "accepted").write_text(entries[0])
    output = run(*words, "--accept", "accepted", status=1).stdout
    assert re.search(f"Accepted .*: uninitialised read at awkward/awkward.cu:{line}", output)
    assert "uninitialised read in kernel" in output and f"awkward.cu:{line + 1}" in output
    (tmp_path / "accepted").write_text("".join(entries))
    assert " 0 failed" in run(*words, env={"KASSAY_ACCEPT": "accepted"}).stdout
    (tmp_path / "accepted").write_text("awkward.cu: race\n")
    assert "accepted:1: expected FILE:LINE:" in run(*words, "--accept", "accepted", status=2).stderr
