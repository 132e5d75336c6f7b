"""These run under `pytest --kassay`, so any finding that a test does not take fails it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def findings():
    """Takes the new findings, as each one's kind and the text of its line."""
    from kassay import _native

    def take():
        take.text = _native.new_findings().decode()
        places = re.findall(r"^(\S+):(\d+): ([a-z ]+?) in ", take.text, re.M)
        return {
            (kind, Path(file).read_text().splitlines()[int(line) - 1].strip())
            for file, line, kind in places
        }

    return take


@pytest.fixture
def python(tmp_path):
    """Runs Python in the test's folder, and checks its exit status."""

    def python(*words, status=0, env=None):
        done = subprocess.run(
            [sys.executable, *map(str, words)],
            cwd=tmp_path,
            env=os.environ | (env or {}),
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return python
