"""Feeds a kassay program damaged decks and case files, and keeps those that it mishandles.

Any exit status up to 2 is a proper answer. A signal, a sanitizer's report, another status or a
hang is not. Run it on the preset `sanitize`:

    build/python/bin/python scripts/fuzz.py build-sanitize/bin/kassay --runs 2000
"""

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import h5py
import numpy as np

CASES = Path(__file__).resolve().parent.parent / "tests" / "cases"
INTEGERS = [0, 1, -1, 2, 3, 7, 64, 1000, 2**31 - 1, 2**31, 2**40, 2**62, 2**63 - 1, -(2**63)]
REALS = [0.0, -0.0, 1.0, -1.0, 5e-324, 1e-300, 1e-30, 1e30, 1e300, -1e300, np.inf, np.nan]
TOML_VALUES = [*map(str, INTEGERS + REALS), "true", '""', '"x"', "[]", "[1]", "[[0, 1]]", "{}"]
SANITIZERS = {"ASAN_OPTIONS": "exitcode=99:detect_leaks=0", "UBSAN_OPTIONS": "exitcode=99"}


def damage_bytes(path: Path, rng: random.Random) -> None:
    data = bytearray(path.read_bytes())
    for _ in range(rng.choice([1, 2, 8])):
        # An HDF5 file has most of its structure at the start.
        data[rng.randrange(min(len(data), rng.choice([4096, len(data)])))] = rng.randrange(256)
    path.write_bytes(data[: rng.randrange(len(data))] if rng.random() < 0.1 else data)


def damage_lines(path: Path, rng: random.Random) -> None:
    lines = path.read_text().splitlines()
    others = [
        line for deck in sorted(CASES.glob("step/*.toml")) for line in deck.read_text().splitlines()
    ]
    at = rng.randrange(len(lines))
    lines[at : at + rng.choice([0, 1])] = rng.choices(others, k=rng.choice([0, 1]))
    path.write_text("\n".join(lines))


def damage_values(path: Path, rng: random.Random) -> None:
    text = path.read_text()
    for _ in range(rng.choice([1, 1, 2])):
        numbers = list(re.finditer(r"(?<=[=,\[] )-?\d[\d.e+-]*|(?<=\[)-?\d[\d.e+-]*", text))
        number = rng.choice(numbers)
        value = rng.choice(TOML_VALUES)
        if rng.random() < 0.3 and "." in number[0]:
            value = repr(float(number[0]) * rng.choice([-1, 1e-3, 0.3, 3, 1e3]))
        text = text[: number.start()] + value + text[number.end() :]
    path.write_text(text)


def damaged_array(values: Any, rng: random.Random) -> Any:
    kind = rng.random()
    if kind < 0.7 and values.size > 0:
        choices = REALS if values.dtype.kind in "fc" else INTEGERS
        place = rng.choice([rng.randrange(values.size), slice(None)])
        values.flat[place] = np.array(rng.choice(choices)).astype(values.dtype)
        return values
    if kind < 0.85:
        return values.astype(rng.choice(["f2", "f4", "f16", "c8", "i1", "u4", "i8", "?", "S8"]))
    shape = [rng.choice([0, 1, extent, extent + 1]) for extent in values.shape]
    return np.resize(values, shape + rng.choice([[], [], [2]]))


def damage_datasets(path: Path, rng: random.Random) -> None:
    with h5py.File(path, "r+") as case:
        inputs = case["in"]
        if rng.random() < 0.3:
            # The same change to every array, so that their shapes still agree.
            old = rng.choice([extent for data in inputs.values() for extent in data.shape] or [0])
            new = rng.choice([0, 1, 2])
            changes = {
                name: np.resize(data[()], [new if n == old else n for n in data.shape])
                for name, data in inputs.items()
            }
        else:
            names = rng.choices(sorted(inputs), k=rng.choice([1, 1, 2]))
            changes = {name: damaged_array(np.array(inputs[name][()]), rng) for name in names}
        for name, values in changes.items():
            del inputs[name]
            inputs[name] = values
        if rng.random() < 0.8:
            del case["out"]


def make_input(folder: Path, rng: random.Random) -> list[str]:
    """Writes one damaged file, and gives the arguments that make kassay read it."""
    is_deck = rng.random() < 0.4
    seeds = (
        sorted(CASES.glob("step/*.toml"))
        if is_deck
        else sorted(f for f in CASES.glob("*/*.h5") if f.parent.name not in ("step", "openpmd"))
    )
    seed = rng.choice(seeds)
    if is_deck:
        for state in seed.parent.glob(seed.stem + ".initial.h5"):
            shutil.copy(state, folder)
    path = Path(shutil.copy(seed, folder))
    damages: list[Callable[[Path, random.Random], None]] = [damage_bytes]
    damages += [damage_lines, *[damage_values] * 4] if is_deck else [damage_datasets] * 4
    rng.choice(damages)(path, rng)
    command = ["step", path.name, "--steps", "2"] if is_deck else ["verify", "--case", path.name]
    return [*command, "--backend", "cpu", "--threads", "1"]


def outcome_of(command: list[str], folder: Path, seconds: float) -> tuple[str, str]:
    try:
        done = subprocess.run(
            command, cwd=folder, env=os.environ | SANITIZERS, capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        return "timeout", ""
    return f"status {done.returncode}", done.stderr.decode(errors="replace")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the seed of the first run")
    parser.add_argument("--seconds", type=float, default=20, help="the time allowed for each")
    parser.add_argument("--keep", type=Path, default=Path("kassay-failures/fuzz"))
    options = parser.parse_args()

    outcomes: Counter[str] = Counter()
    proper = ("status 0", "status 1", "status 2")
    for seed in range(options.first, options.first + options.runs):
        with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
            arguments = make_input(Path(scratch), random.Random(seed))
            command = [str(options.program.resolve()), *arguments]
            outcome, messages = outcome_of(command, Path(scratch), options.seconds)
            outcomes[outcome] += 1
            if outcome not in proper:
                kept = shutil.copytree(scratch, options.keep / str(seed), dirs_exist_ok=True)
                (kept / "messages.txt").write_text(messages)
                print(f"{outcome} in {kept}: kassay {' '.join(arguments)}", flush=True)
    print(", ".join(f"{outcome}: {count}" for outcome, count in sorted(outcomes.items())))
    return 0 if set(outcomes) <= set(proper) else 1


if __name__ == "__main__":
    sys.exit(main())
