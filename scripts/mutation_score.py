#!/usr/bin/env python3
"""Changes the CUDA kernels one small step at a time, and counts what `verify` catches with no GPU.

It needs an up-to-date Ninja build, and writes only to a temporary folder. docs/faults.md has the
method.
"""

import argparse
import hashlib
import json
import operator
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue

from mutations import PLAIN_UPDATES, Mutant, mutants_of

ROOT = Path(__file__).resolve().parent.parent
OBJECTS = "kernels/kassay_emulated_kernels.emulated"
LEAST_OF_EACH = 4


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def succeeds(script: str) -> bool:
    return subprocess.run(script, shell=True, capture_output=True).returncode == 0


def machine_code(object_file: Path) -> list[str]:
    """An object's code and constants, without the places in the source that it records."""
    sections = output_of("objdump", "-s", object_file).split("Contents of section ")
    return [text for text in sections if text.startswith((".text", ".rodata", ".data.rel.ro"))]


class Workshop:
    """Repeats the build's own commands, with one file changed, in a folder of its own."""

    def __init__(self, build: Path, folder: Path) -> None:
        self.build, self.folder = build, folder
        self.overlay = folder / "overlay"
        folder.mkdir()
        (folder / "plain.hpp").write_text(PLAIN_UPDATES)
        self.isolate = self.command_for(f"{OBJECTS}/isolated.o")
        self.link = self.command_for("bin/kassay")
        self.objects = [Path(name).name for name in re.findall(r"\S+_cu\.o\b", self.isolate)]
        # For each file of a family, the objects that are made from it.
        self.users: dict[str, list[str]] = {}
        for name in self.objects:
            words = (build / OBJECTS / name).with_suffix(".d").read_text().split()
            for path in {(build / word).resolve() for word in words}:
                if path.is_relative_to(ROOT / "kernels") and path.is_file():
                    file = path.relative_to(ROOT)
                    if file.parts[1] != "runtime":
                        self.users.setdefault(str(file), []).append(name)
        listing = json.loads(output_of(build / "bin/kassay", "list", "--json", "-"))
        self.prefixes = sorted({kernel["name"].split(".")[0] for kernel in listing["kernels"]})

    def command_for(self, target: str) -> str:
        return output_of("ninja", "-C", self.build, "-t", "commands", "-s", target).strip()

    def compile(self, name: str, mutant: Mutant) -> bool:
        command = self.command_for(f"{OBJECTS}/{name}").split(" && ")
        driver = next(i for i, step in enumerate(command) if " -x cu " in step)
        command[driver] = (
            command[driver]
            .replace(" -ccbin ", f" -I{self.overlay} -include {self.folder}/plain.hpp -ccbin ")
            .replace(f" -c {ROOT / mutant.file}", f" -c {self.overlay / mutant.file}")
        )
        script = " && ".join(step for step in command if "cmake_transform_depfile" not in step)
        script = re.sub(r"--kassay-launcher=\S* |,-Werror", "", script)
        return succeeds(script.replace(str(self.build / OBJECTS), str(self.folder)))

    def make_program(self, changed: list[str]) -> None:
        # Of the copies of an inline function, the linker keeps the first.
        objects = [self.folder / name for name in changed]
        objects += [self.build / OBJECTS / name for name in self.objects if name not in changed]
        isolate = self.isolate.split(str(self.build / OBJECTS))[0]
        isolated = self.folder / "isolated.o"
        link = re.sub(r"\S*libkassay_emulated_kernels\.a", "", self.link)
        linker = "lld" if shutil.which("ld.lld") else "gold"
        link = link.replace(
            "-o bin/kassay", f"-fuse-ld={linker} -o {self.folder}/kassay {isolated}"
        )
        script = f"{isolate}{isolated} {' '.join(map(str, objects))} && cd {self.build} && {link}"
        subprocess.run(script, shell=True, check=True)

    def fails(self, prefixes: Iterable[str]) -> bool:
        command = ["./kassay", "verify", "--backend", "emulated", "--stop-at-failure"]
        try:
            finished = subprocess.run(
                command + [f"{prefix}.*" for prefix in prefixes],
                cwd=self.folder,
                env=os.environ | {"KASSAY_BLOCK_SECONDS": "3", "OMP_NUM_THREADS": "1"},
                capture_output=True,
                timeout=300,
            )
        except subprocess.TimeoutExpired:
            return True
        return finished.returncode != 0

    def judge(self, mutant: Mutant) -> str:
        """Tries the nearest object and kernels first, since most mutants end there."""
        shutil.rmtree(self.overlay, ignore_errors=True)
        copy = self.overlay / mutant.file
        copy.parent.mkdir(parents=True)
        original = (ROOT / mutant.file).read_text()
        copy.write_text(mutant.applied_to(original))
        stem = re.sub(r"\W", "_", mutant.file)
        users = sorted(self.users[mutant.file], key=lambda o: -len(os.path.commonprefix([o, stem])))
        changed: list[str] = []
        for name in users:
            if not self.compile(name, mutant):
                return "does not compile"
            changed.append(name)
            self.make_program(changed)
            nearest = [prefix for prefix in self.prefixes if f"_{prefix}_" in name]
            if self.fails(nearest):
                return "caught"
        # The copy's path is in the objects, so the build's own would always differ from them.
        mutated = [machine_code(self.folder / name) for name in users]
        copy.write_text(original)
        unchanged = (self.compile(n, mutant) and machine_code(self.folder / n) for n in users)
        if all(map(operator.eq, mutated, unchanged)):
            return "same code"
        return "caught" if self.fails(self.prefixes) else "survived"


def judged(mutants: list[Mutant], workshops: list[Workshop]) -> Iterator[tuple[Mutant, str]]:
    """The verdicts in order, however many workshops there are."""
    idle: SimpleQueue[Workshop] = SimpleQueue()
    for workshop in workshops:
        idle.put(workshop)

    def judge(mutant: Mutant) -> tuple[Mutant, str]:
        workshop = idle.get()
        try:
            return mutant, workshop.judge(mutant)
        finally:
            idle.put(workshop)

    pool = ThreadPoolExecutor(len(workshops))
    try:
        yield from pool.map(judge, mutants)
    finally:
        pool.shutdown(cancel_futures=True)


def family_of(mutant: Mutant) -> str:
    return Path(mutant.file).parts[1]


def in_random_order(mutants: Iterable[Mutant], seed: int) -> list[Mutant]:
    """Uniform, except that a few of each family and operator come first."""
    shuffled = sorted(mutants, key=lambda m: hashlib.sha256(repr((seed, m.key)).encode()).digest())
    seen: Counter[str] = Counter()

    def can_wait(mutant: Mutant) -> bool:
        seen.update([family_of(mutant), mutant.operator])
        return min(seen[family_of(mutant)], seen[mutant.operator]) > LEAST_OF_EACH

    return sorted(shuffled, key=can_wait)


def harmless_mutants() -> set[tuple[str, str, str, int]]:
    listed = tomllib.loads((ROOT / "scripts/harmless_mutants.toml").read_text()).get("mutant", [])
    return {(m["file"], m["before"], m["after"], m.get("occurrence", 1)) for m in listed}


def print_score(verdicts: dict[Mutant, str]) -> float:
    groups = sorted({family_of(m) for m in verdicts}) + sorted({m.operator for m in verdicts})
    print(f"\n{'':16} caught survived harmless")
    for group in [*groups, "all"]:
        n = Counter(v for m, v in verdicts.items() if group in ("all", family_of(m), m.operator))
        print(f"{group:16} {n['caught']:6} {n['survived']:8} {n['harmless']:8}")
    total = Counter(verdicts.values())
    counted = total["caught"] + total["survived"]
    score = total["caught"] / max(counted, 1)
    print(f"\nCaught {total['caught']} of {counted}: {score:.1%}")
    print(f"Left out: {total['does not compile']} do not compile, {total['same code']} same code")
    return score


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=160, help="caught and surviving mutants")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--only", default="", help="a regular expression for FILE:LINE")
    options = parser.parse_args()
    harmless = harmless_mutants()
    verdicts: dict[Mutant, str] = {}
    with tempfile.TemporaryDirectory(prefix="mutants") as folder:
        workshops = [
            Workshop(options.build.resolve(), Path(folder, str(job))) for job in range(options.jobs)
        ]
        first = workshops[0]
        first.make_program([])
        if first.fails(first.prefixes):
            sys.exit("The kernels fail with no change, so no mutant can be judged.")
        mutants = [m for f in first.users for m in mutants_of(f, (ROOT / f).read_text())]
        print(f"{len(mutants)} possible mutants of {len(first.users)} files")
        chosen = [m for m in mutants if re.search(options.only, f"{m.file}:{m.line}")]
        for mutant, verdict in judged(in_random_order(chosen, options.seed), workshops):
            if verdict == "survived" and mutant.key in harmless:
                verdict = "harmless"
            verdicts[mutant] = verdict
            print(f"{verdict}: {mutant.file}:{mutant.line}, {mutant.operator}", flush=True)
            if verdict == "survived":
                print(f"  - {mutant.before}\n  + {mutant.after}", flush=True)
            if sum(v in ("caught", "survived") for v in verdicts.values()) == options.count:
                break
    return 0 if print_score(verdicts) >= 0.95 else 1


if __name__ == "__main__":
    sys.exit(main())
