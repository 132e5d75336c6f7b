"""Runs the installed Numba's own CUDA tests under `pytest --kassay`, and sorts their outcomes.

build/python/bin/python scripts/numba_tests.py [PATTERN...]
"""

import argparse
import collections
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import numba

TESTS = Path(numba.__file__).parent / "cuda" / "tests"
FOLDERS = ["cudapy", "cudadrv", "doc_examples"]
MOST_SECONDS = 300


def outcome_of(case: ElementTree.Element) -> tuple[str, str]:
    """Its kind, and a line that says why."""
    if case.find("skipped") is not None:
        return "skipped", ""
    problems = case.findall("failure") + case.findall("error")
    if not problems:
        return "passed", ""
    text = "\n".join(problem.text or "" for problem in problems)
    if refusal := re.search(r"the emulator does not support (.*)", text):
        return "refused", refusal[1]
    if finding := re.search(r"[^/\n]*:\d+: [a-z ]+ in .*", text):
        return "finding", finding[0]
    return "failed", problems[0].get("message", "").partition("\n")[0]


def outcomes_in(file: Path) -> Iterator[tuple[str, str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "pytest", "--kassay", "--junit-xml=r.xml", str(file)]
        # Some kernels there have names that start with "test".
        options = ["-p", "no:cacheprovider", "-o", "python_functions=none"]
        command = ["timeout", str(MOST_SECONDS), *command, *options]
        status = subprocess.run(command, cwd=folder, capture_output=True).returncode
        if not (report := Path(folder, "r.xml")).exists():
            yield "*", "failed", f"pytest ended with status {status}"
            return
        for case in ElementTree.parse(report).iter("testcase"):
            yield case.get("name", ""), *outcome_of(case)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=[""], help="parts of the files' paths")
    patterns = parser.parse_args().patterns
    counts: collections.Counter[str] = collections.Counter()
    for file in sorted(path for folder in FOLDERS for path in (TESTS / folder).glob("test_*.py")):
        name = str(file.relative_to(TESTS))
        if not any(pattern in name for pattern in patterns):
            continue
        for test, kind, why in outcomes_in(file):
            counts[kind] += 1
            if why:
                print(f"{kind}: {name}::{test}: {why[:150]}", flush=True)
    print(f"Numba {numba.__version__}:", ", ".join(f"{n} {kind}" for kind, n in counts.items()))


if __name__ == "__main__":
    main()
