"""The build holds each part of the code to the headers that it may use."""

import json
import os
import shlex
import subprocess
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["KASSAY_BUILD"])


def includes(folder, header):
    """Whether the preprocessor accepts the header, with the flags of a file in the folder."""
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    command = next(each for each in commands if each["file"].startswith(f"{folder}/"))
    words = shlex.split(command["command"])
    words = [*words[: words.index("-o")], "-M", "-x", "c++", "-"]
    source = f'#include "{header}"\n'
    done = subprocess.run(words, cwd=BUILD / "bin", input=source, text=True, capture_output=True)
    return done.returncode == 0


@pytest.mark.parametrize(
    ("part", "allowed", "barred"),
    [
        ("emulator/api", "kassay/emulator.hpp", "kassay/view.hpp"),
        ("emulator/api", "emulator/runtime/limits.hpp", "kernels/runtime/errors.hpp"),
        ("kernels", "kassay/view.hpp", "reference/array.hpp"),
        ("kernels", "kernels/runtime/errors.hpp", "harness/support/text.hpp"),
        ("reference", "kassay/view.hpp", "kernels/runtime/errors.hpp"),
        ("harness/support", "harness/support/text.hpp", "harness/core/build_info.hpp"),
        ("harness/core", "kernels/runtime/errors.hpp", "harness/verify/config.hpp"),
        ("harness/core", "harness/support/text.hpp", "kernels/pic/node.hpp"),
        ("harness/verify", "harness/core/build_info.hpp", "simulation/stages.hpp"),
        ("catalog", "reference/array.hpp", "harness/verify/config.hpp"),
        ("simulation", "harness/core/build_info.hpp", "bench/timing/sampler.hpp"),
        ("bench", "simulation/stages.hpp", "cli/command_files.hpp"),
        ("cli", "bench/timing/sampler.hpp", "tests/support/paths.hpp"),
        ("python", "emulator/runtime/limits.hpp", "simulation/stages.hpp"),
    ],
)
def test_an_include_against_the_layout_fails(part, allowed, barred):
    assert (ROOT / barred).exists() or (ROOT / "include" / barred).exists()
    assert includes(ROOT / part, allowed)
    assert not includes(ROOT / part, barred)


def test_a_public_header_can_use_no_other():
    assert includes(BUILD / "include", "kassay/entry.hpp")
    assert not includes(BUILD / "include", "kernels/runtime/errors.hpp")


def test_no_folder_of_sources_is_crowded():
    parts = ["include", "emulator", "kernels", "reference", "harness"]
    parts += ["catalog", "simulation", "bench", "cli", "python"]
    files = Counter(path.parent for part in parts for path in (ROOT / part).rglob("*.*"))
    folder, count = files.most_common(1)[0]
    assert count <= 32, folder
