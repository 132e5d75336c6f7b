"""The comparison of two state files, by the script that holds kassay to FBPIC."""

import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "bench/peers/compare_states.py"


def difference(expected, actual):
    words = [sys.executable, SCRIPT, expected, actual, "--tol", "1e-8"]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return float(done.stdout.split()[-1])
