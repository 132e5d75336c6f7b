"""profile, with stand-ins for the profilers and, where it is installed, the real nsys."""

import os
import shlex
import shutil
import sqlite3
from pathlib import Path

import pytest

KERNEL = ["kassay", "profile", "fields.erase", "--axis", "Nz=8", "--backend", "cpu"]


@pytest.fixture
def needs_nvtx(has_toolkit):
    if not has_toolkit:
        pytest.skip("kassay was built without the CUDA toolkit, so without NVTX")


def test_a_missing_tool_is_an_error_but_its_command_can_be_printed(run):
    only_kassay = {"PATH": str(Path(shutil.which("kassay")).parent)}
    done = run(*KERNEL, "--tool", "ncu", status=4, env=only_kassay)
    assert "ncu is not on the PATH" in done.stderr
    done = run(*KERNEL, "--tool", "ncu", "--out", "a b;c", "--print", env=only_kassay)
    words = shlex.split(done.stdout)
    assert words[words.index("--clock-control") + 1] == "none"
    assert words[:4] == ["ncu", "--nvtx", "--nvtx-include", "kassay@profile/"]
    inner = words[words.index("a b;c") + 1 :]
    assert "Ran fields.erase/cpu/baseline/Nz:8/" in run(*inner).stdout


def test_only_work_after_the_warm_up_is_in_the_range(run, cases, needs_nvtx):
    recorder = {"NVTX_INJECTION64_PATH": os.environ["KASSAY_BUILD"] + "/share/nvtx_recorder.so"}
    ranges = run(*KERNEL, "--tool", "none", "--launches", "4", env=recorder).stderr.splitlines()
    assert ranges.count("kassay@profile/fields_erase") == 4
    assert ranges.index("kassay@fields_erase") < ranges.index("kassay@profile")
    deck = cases / "step/periodic_wave.toml"
    ranges = run("kassay", "profile", deck, "--tool", "none", env=recorder).stderr.splitlines()
    assert (ranges.count("kassay@step"), ranges.count("kassay@profile/step")) == (2, 3)


def test_refused_counters_are_explained(run, tmp_path, needs_nvtx):
    ncu = tmp_path / "ncu"
    ncu.write_text("#!/bin/sh\necho '==ERROR== ERR_NVGPUCTRPERM - no permission' >&2\nexit 1\n")
    ncu.chmod(0o755)
    done = run(*KERNEL, "--tool", "ncu", status=4, env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert "performance counters for administrators" in done.stderr


def test_the_verdict_is_kassays_whatever_the_profiler_says(run, tmp_path, needs_nvtx):
    ncu = tmp_path / "ncu"
    ncu.write_text(
        '#!/bin/sh\necho "FAILED to find a font"\n'
        'while [ "$1" != --export ]; do shift; done\nshift 2\n"$@"\nexit 0\n'
    )
    ncu.chmod(0o755)
    path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    run(*KERNEL, "--tool", "ncu", env=path)
    crashing = ["unruly.host", "--backend", "cpu", "--variant", "crash", "--tool", "ncu"]
    assert "SIGSEGV" in run("unruly", "profile", *crashing, status=1, env=path).stdout


def test_a_pattern_must_match_one_kernel(run):
    assert "one kernel, not both" in run("kassay", "profile", "array.*", status=2).stderr


def test_nsys_sees_the_stages_nested_in_the_steps(run, tmp_path, cases, needs_nvtx):
    if not shutil.which("nsys"):
        pytest.skip("nsys is not installed")
    run("kassay", "profile", cases / "step/periodic_wave.toml", "--out", "steps")
    run("nsys", "export", "--type=sqlite", "steps.nsys-rep")
    named = "select start, end, value from NVTX_EVENTS join StringIds on textId = id where end > 0"
    nested = f"""with r as ({named}) select count(*) from r step, r stage, r kernel
        where step.value = 'step' and stage.value = 'advance_particles'
          and kernel.value = 'fused_advance_particles'
          and stage.start between step.start and step.end
          and kernel.start between stage.start and stage.end"""
    assert sqlite3.connect(tmp_path / "steps.sqlite").execute(nested).fetchone()[0] >= 3
