"""Under `ulimit -v`, a command runs or says that it is out of memory. It never waits for ever."""

import os
import resource
import subprocess

import pytest

MEBIBYTE = 1 << 20
LOADER_FAILED = 127


def limited(words, mebibytes, folder):
    return subprocess.run(
        ["kassay", *words],
        cwd=folder,
        # OpenBLAS takes a buffer for each of these.
        env=os.environ | {"OMP_NUM_THREADS": "2", "CUDA_VISIBLE_DEVICES": ""},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (mebibytes * MEBIBYTE,) * 2),
        capture_output=True,
        text=True,
        timeout=60,
    )


@pytest.mark.parametrize(
    "command",
    [
        "list",
        "verify transform.hankel --backend cpu --threads 4 --axis Nz=512 --axis Nr=64 --axis Nm=2",
        "step {cases}/step/periodic_wave.toml --steps 1 --backend cpu --threads 2",
    ],
    ids=["start", "threads", "step"],
)
def test_every_limit_ends_in_an_error_or_a_run(cases, tmp_path, command):
    words = [word.format(cases=cases) for word in command.split()]
    refusals = 0
    # These steps are smaller than a buffer, so that each of those in turn is the one too many.
    for mebibytes in range(100, 8000, 100):
        done = limited(words, mebibytes, tmp_path)
        if done.returncode == 0:
            break
        if done.returncode != LOADER_FAILED:
            assert done.returncode == 4, f"{mebibytes} MiB: {done.stdout}{done.stderr}"
            refusals += "out of memory" in done.stderr
    assert done.returncode == 0 and refusals >= 3
