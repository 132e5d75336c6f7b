import json
import os
import re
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


def call(*words):
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """The package, moved after it was installed."""
    root = tmp_path_factory.mktemp("package")
    call("cmake", "--install", os.environ["KASSAY_BUILD"], "--prefix", root / "first")
    return (root / "first").rename(root / "moved here")


@pytest.fixture(scope="session")
def build_project(prefix):
    """Builds a CMake project against the package, in its folder `b`."""

    def build(folder):
        call("cmake", "-S", folder, "-B", folder / "b", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}")
        call("cmake", "--build", folder / "b")
        return folder

    return build


@pytest.fixture
def report_data(run, tmp_path):
    """Runs `kassay report`, for the data that its page draws."""

    def report_data(*results):
        run("kassay", "report", *results, "--out", "page.html")
        page = (tmp_path / "page.html").read_text()
        return json.loads(re.search('id="data">(.*?)</script>', page)[1])

    return report_data


@pytest.fixture(scope="session")
def has_toolkit():
    info = subprocess.run(["kassay", "info", "--json", "-"], capture_output=True, check=True)
    return json.loads(info.stdout)["build"]["cuda_compiler"] is not None


def pytest_runtest_logreport(report):
    """None of these tests needs a GPU, so in CI none may be skipped."""
    if report.skipped and "KASSAY_ONLY_GPU_SKIPS" in os.environ:
        pytest.exit(f"only the lack of a GPU may skip a test: {report.longrepr}", returncode=1)


@pytest.fixture
def needs_mpi(json_of):
    if json_of("kassay", "info")["build"]["mpi"] is None:
        pytest.skip("kassay was built without MPI")
