"""Code that crashes, exits, throws, hangs or compares nothing fails its check, and no other."""

import json
import signal
import xml.etree.ElementTree as ET

import pytest

QUICK = ["--backend", "cpu", "--threads", "1", "--seconds", "0", "--rounds", "2"]


@pytest.fixture
def verify(run, tmp_path):
    """Gives the checks, once the JSON and JUnit files are seen to agree."""

    def verify(*words, status=1, seconds="30"):
        files = ["--json", "-", "--junit", "v.xml"]
        limit = {"KASSAY_CHECK_SECONDS": seconds}
        done = run("unruly", "verify", *words, *files, status=status, env=limit)
        result = json.loads(done.stdout)
        reasons = [f.get("message") for f in ET.parse(tmp_path / "v.xml").iter("failure")]
        assert reasons == [check["message"] for check in having("failed", result["checks"])]
        assert len(reasons) == result["failed"]
        return result["checks"]

    return verify


def having(outcome, checks, variant=None):
    return [c for c in checks if c["outcome"] == outcome and variant in (None, c["variant"])]


def test_each_launcher_fails_with_its_cause_and_the_run_goes_on(verify):
    causes = {
        "exit_0": ["overrun", "unruly.cu:", "exit status 0"],
        "exit_1": ["overrun", "exit status 1"],
        "quick_exit": ["exit status 0"],
        "_exit": ["exit status 0"],
        "null": ["emulated/null crashed", "SIGSEGV"],
        "abort": ["SIGABRT"],
        "divide": ["division by zero", "unruly.cu:27"],
        "recurse": ["SIGSEGV"],
        "throw": ["threw std::runtime_error: n is <too> large"],
        "throw/invalid": ["threw std::invalid_argument"],
        "throw int": ["threw int"],
        "loop": ["time limit"],
        "sleep": ["time limit"],
        "large": ["expected", "The saved case is smaller: n:1501"],
        "no_launch": ["this kernel's limit is 256"],
    }
    checks = verify("unruly.launchers", "--backend", "emulated", seconds="3")
    for variant, words in causes.items():
        first = having("failed", checks, variant)[0]
        assert all(word in first["message"] for word in words), first
        assert "repeat" in first
    assert having("passed", checks, "twin") and not having("failed", checks, "twin")
    assert len(having("failed", checks, "loop")) == 1
    assert "hung or crashed" in having("skipped", checks, "loop")[0]["message"]


@pytest.mark.parametrize("variant", ["exit_0", "throw/invalid", "throw int"])
def test_the_printed_command_repeats_it(verify, run, variant):
    checks = verify("unruly.launchers", "--backend", "emulated", "--variant", variant)
    run("sh", "-c", having("failed", checks)[0]["repeat"], status=1)


def test_replay_writes_no_case_after_an_exit(verify, run, tmp_path):
    words = ["--backend", "emulated", "--variant", "exit_0"]
    verify("unruly.launchers", *words)
    (case,) = (tmp_path / "kassay-failures").iterdir()
    assert "overrun" in run("unruly", "replay", case, "--out", "r.h5", *words, status=1).stderr
    assert not (tmp_path / "r.h5").exists()


@pytest.mark.parametrize(
    ("kernel", "cause"),
    [
        ("reference_crashes", "the reference crashed"),
        ("generate_throws", "`generate` threw std::logic_error: oops"),
        ("all_nan", "only NaN or infinity for y in every check"),
        ("unwritten", "the reference leaves elements of label unwritten"),
        ("empty", "y is empty in every check"),
    ],
)
def test_a_faulty_entry_is_no_pass(verify, kernel, cause):
    checks = verify(f"unruly.{kernel}")
    assert {check["backend"] for check in having("failed", checks)} == {"reference", "cpu"}
    assert all(cause in check["message"] for check in having("failed", checks))


def test_an_exit_before_main_is_no_pass(run):
    done = run("unruly", "verify", status=4, env={"UNRULY_EXITS_AT_START": "1"})
    assert "exit status 0" in done.stderr


def test_an_unwritten_integer_does_not_pass_for_minus_one(verify):
    checks = verify("unruly.minus_one", "--backend", "cpu")
    assert {check["variant"] for check in having("failed", checks)} == {"lazy"}


def test_a_reference_alone_is_no_pass(run, json_of):
    assert (
        "nothing in the selection" in run("unruly", "verify", "unruly.no_variant", status=2).stderr
    )
    result = json_of("unruly", "verify", "unruly.no_variant", "--backend", "reference")
    assert (result["passed"], result["repeated"]) == (0, 2)


def test_what_kernels_print_stays_out_of_the_results(run):
    done = run("unruly", "verify", "unruly.sound", "--variant", "print", "--json", "-")
    assert json.loads(done.stdout)["failed"] == 0
    assert "a kernel says hello" in done.stderr and "a function says hello" in done.stderr


@pytest.mark.parametrize("variant", ["bounded", "bounded_exit"])
def test_a_block_beyond_the_limit_is_skipped_only_if_a_sweep_proposed_it(verify, variant):
    words = ["unruly.sound", "--backend", "emulated", "--variant", variant]
    large = [c for c in verify(*words, status=0) if c["point"].endswith("block:512")]
    assert large and large == having("skipped", large)
    assert not having("skipped", verify(*words, "--axis", "block=512", "--axis", "n=1"))


def test_an_extreme_that_is_not_checked_is_a_skip_with_its_reason(verify):
    checks = verify("unruly.sound", "--backend", "emulated", "--variant", "aligned", status=0)
    reasons = {check["point"]: check["message"] for check in having("skipped", checks)}
    assert "x must be aligned" in reasons["n:1/unaligned:1"]
    assert "2^31" in reasons[f"n:{2**31 + 2**20}"]


@pytest.mark.parametrize("command", ["bench", "tune"])
def test_timing_goes_on_after_a_crash(run, command):
    done = run("unruly", command, "unruly.host", *QUICK, "--json", "-", status=1)
    rows = json.loads(done.stdout)["benchmarks" if command == "bench" else "points"]
    failed = {(row["variant"], row["input"]) for row in having("failed", rows)}
    assert failed == {("crash", "n:4000"), ("late", "n:1000")}
    assert len(having("passed", rows)) == 4


def test_a_suite_has_the_failures_of_timed_points_in_every_file(run, tmp_path):
    done = run("unruly", "suite", "--backend", "cpu", status=1, env={"UNRULY_ONLY": "unruly.host"})
    assert done.stdout.startswith("Wrong: ") and "To repeat it: unruly verify" in done.stdout
    assert len(done.stdout.splitlines()) < 40
    out = tmp_path / "kassay-results"
    result = json.loads((out / "verify.json").read_text())
    assert not result["partial"]
    assert f"Wrong: {result['failed']} checks failed" in done.stdout
    assert "on a repeated call" in having("failed", result["checks"], "late")[0]["message"]
    assert len(list(ET.parse(out / "verify.xml").iter("failure"))) == result["failed"]
    assert f" {result['failed']} failed" in (out / "summary.txt").read_text()


def test_an_interrupted_bench_saves_its_rows_and_keeps_the_earlier_file(run, tmp_path):
    (tmp_path / "b.json").write_text("earlier")
    run("unruly", "bench", "unruly.interrupted", *QUICK, "--json", "b.json", status=-signal.SIGTERM)
    result = json.loads((tmp_path / "b.json").read_text())
    assert result["context"]["partial"]
    assert [row["real_time"] > 0 for row in result["benchmarks"]] == [True] * 3
    assert (tmp_path / "b.json.earlier").read_text() == "earlier"


def test_an_interrupted_verification_is_an_error_in_junit(verify, tmp_path):
    words = ["unruly.interrupted", "--backend", "cpu", "--axis", "n=1,4000"]
    assert having("passed", verify(*words, status=-signal.SIGTERM))
    assert "partial" in next(ET.parse(tmp_path / "v.xml").iter("error")).get("message")
