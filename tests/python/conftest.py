import os
import subprocess
from pathlib import Path

import pytest

CASES = Path(__file__).parent.parent / "cases"
MPI_AS_ANYONE = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
}


@pytest.fixture
def cases():
    return CASES


@pytest.fixture
def run(tmp_path):
    """Runs a command in the test's folder, and checks its exit status."""

    def run(*words, status=0):
        done = subprocess.run(
            [str(word) for word in words],
            cwd=tmp_path,
            env=os.environ | MPI_AS_ANYONE,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run
