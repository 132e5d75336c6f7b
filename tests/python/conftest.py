import json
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

    def run(*words, status=0, env=None):
        done = subprocess.run(
            [str(word) for word in words],
            cwd=tmp_path,
            env=os.environ | MPI_AS_ANYONE | (env or {}),
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture
def json_of(run):
    """Runs a kassay command for its JSON."""
    return lambda *words, **options: json.loads(run(*words, "--json", "-", **options).stdout)


@pytest.fixture(scope="session")
def has_toolkit():
    info = subprocess.run(["kassay", "info", "--json", "-"], capture_output=True, check=True)
    return json.loads(info.stdout)["build"]["cuda_compiler"] is not None
