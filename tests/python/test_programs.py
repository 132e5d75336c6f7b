"""The programs of tests/programs give the findings that their lines are marked with, alone."""

import json
import os
import re
from pathlib import Path

import pytest

SOURCES = sorted((Path(__file__).parent.parent / "programs").glob("*.cu"))
PROGRAMS = Path(os.environ["KASSAY_BUILD"]) / "programs"


def marks_in(source):
    lines = enumerate(source.read_text().splitlines(), 1)
    marks = ((number, re.search("// finding: (.*)", line)) for number, line in lines)
    return {(number, kind) for number, mark in marks if mark for kind in mark[1].split(", ")}


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)
def test_program_gives_the_marked_findings(run, tmp_path, source):
    marks = marks_in(source)
    done = run(PROGRAMS / source.stem, status=1 if marks else 0, env={"KASSAY_FINDINGS": "f.json"})
    findings = json.loads((tmp_path / "f.json").read_text())["findings"]
    assert {(each["line"], each["kind"]) for each in findings} == marks, done.stderr
    assert all(f"{source}:{line}: {kind}" in done.stderr for line, kind in marks)
    assert done.stdout.endswith("passed\n"), done.stdout


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)
def test_program_needs_no_header_of_a_real_toolkit(source):
    """Some machines have those on the compiler's own path, where they would fill a gap unseen."""
    headers = (PROGRAMS / f"{source.stem}.d").read_text().split()
    assert any(header.endswith("cuda_runtime.h") for header in headers)
    assert [header for header in headers if "nvtx3.hpp" in header] == []
    assert [header for header in headers if header.startswith("/usr/local/include/")] == []
