#!/usr/bin/env python3
"""Time kassay against its peers, in alternation, and print the table. `./run peers` runs this.

The first round runs every release and set-up of a peer, and checks each one's answer against
kassay's at the full size. Later rounds run only the fastest. kassay runs before and after each of
the peer's runs, and a ratio is that run's time over the mean of those two.

Exit status: 0 done, 1 the answers differ, 2 bad usage, 4 a program failed.
"""

from __future__ import annotations

import argparse
import fnmatch
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import h5py
import numpy as np

HERE = Path(__file__).resolve().parent
RELEASES = ("pypi", "conda")
# Roundings grow over the steps of a nonlinear wake.
PIC_TOLERANCE = 1e-8


class ProgramFailed(Exception):
    pass


class AnswersDiffer(Exception):
    pass


@dataclass(frozen=True)
class Run:
    """One timing of a peer, and how far its answer was from kassay's if that was checked."""

    peer: str
    seconds: float
    difference: float | None = None


@dataclass(frozen=True)
class Race:
    """`kassay` gives its seconds. Each contender takes whether to check its answer."""

    kassay: Callable[[], float]
    contenders: Sequence[Callable[[bool], Run]]
    tolerance: float


@dataclass(frozen=True)
class Round:
    peer: Run
    kassay_seconds: float

    @property
    def ratio(self) -> float:
        return self.peer.seconds / self.kassay_seconds


def output_of(*command: object, allowed: Sequence[int] = (0,), **variables: str) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, env=os.environ | variables)
    if done.returncode not in allowed:
        raise ProgramFailed(f"{' '.join(words)}\n{done.stderr}")
    return done.stdout


@dataclass(frozen=True)
class Programs:
    binary: Path
    peers: Path
    releases: Sequence[str]
    scratch: Path

    def kassay(self, *arguments: object, launcher: Sequence[object] = ()) -> str:
        return output_of(*launcher, self.binary, *arguments, "--backend", "cpu")

    def kassay_json(self, *arguments: object, threads: int = 1) -> Any:
        return json.loads(self.kassay(*arguments, "--threads", threads, "--json", "-"))

    def bench_seconds(self, variant: str, *arguments: object) -> float:
        sampling = ["--cache", "warm", "--rounds", 1, "--seconds", 1]
        report = self.kassay_json("bench", *arguments, "--variant", variant, *sampling)
        (row,) = report["benchmarks"]
        return float(row["real_time"]) * {"ns": 1e-9, "us": 1e-6, "ms": 1e-3}[row["time_unit"]]

    def peer_json(self, release: str, script: str, *arguments: object, ranks: int = 1) -> Any:
        tools = self.peers / "conda" / "bin"
        launcher = [tools / "mpirun", "-n", ranks] if ranks > 1 else []
        path = str(self.peers / "pypi") if release == "pypi" else ""
        text = output_of(*launcher, tools / "python", HERE / script, *arguments, PYTHONPATH=path)
        return json.loads(text.splitlines()[-1])


# ------------------------------------------------------------------------- the PIC step


def deck_for_ranks(deck: Path, folder: Path) -> Path:
    """Ranks need a finite order, and FBPIC's stopwatch four of the exchange periods it brings."""
    text = re.sub(
        r"^steps = (\d+)", lambda m: f"steps = {max(int(m[1]), 60)}", deck.read_text(), flags=re.M
    )
    (folder / deck.name).write_text("n_order = 32\nn_guard = 64\n" + text)
    return folder / deck.name


def run_fbpic(
    programs: Programs, deck: Path, release: str, threads: int, ranks: int, check: bool
) -> Run:
    if ranks > 1:
        deck = deck_for_ranks(deck, programs.scratch)
    theirs, ours = programs.scratch / "fbpic.h5", programs.scratch / "kassay.h5"
    launcher = ["mpirun", "-n", ranks] if ranks > 1 else []
    # FBPIC gets the same random particles.
    first = programs.scratch / "first.h5"
    programs.kassay("step", deck, "--steps", 0, "--state-out", first, launcher=launcher)
    options = ["--time", "--threads", threads, "--particles", first]
    options += ["--state-out", theirs] if check else []
    report = programs.peer_json(release, "fbpic_step.py", deck, *options, ranks=ranks)
    cores = f", {ranks} ranks" if ranks > 1 else f", {threads} threads" if threads > 1 else ""
    name = f"FBPIC {report['version']} with {report['fft']}{cores}"
    if not check:
        return Run(name, report["seconds_per_step"])
    programs.kassay("step", deck, "--threads", threads, "--state-out", ours, launcher=launcher)
    compare = [sys.executable, HERE / "compare_states.py", theirs, ours, "--tol", PIC_TOLERANCE]
    worst = output_of(*compare, allowed=(0, 1)).split()[-1]
    return Run(name, report["seconds_per_step"], float(worst))


def pic_race(name: str, cores: int, programs: Programs) -> Race:
    deck = HERE.parent / "decks" / f"{name}.toml"
    set_ups = [(cores, 1)]
    if cores > 1 and shutil.which("mpirun"):
        set_ups.append((1, cores))
    elif cores > 1:
        print(
            "With no mpirun for kassay to check them, FBPIC's ranks are left out", file=sys.stderr
        )
    return Race(
        lambda: programs.kassay_json("step", deck, threads=cores)["seconds_per_step"],
        [
            partial(run_fbpic, programs, deck, release, threads, ranks)
            for release in programs.releases
            for threads, ranks in set_ups
        ],
        PIC_TOLERANCE,
    )


# ------------------------------------------------------------------- the other families


def relative_difference(expected: Path, actual: Path) -> float:
    """In the 2-norm, for the one output that a peer stores."""
    with h5py.File(expected) as theirs, h5py.File(actual) as ours:
        (name,) = theirs["out"]
        answer = theirs["out"][name][...]
        return float(np.linalg.norm(ours["out"][name][...] - answer) / np.linalg.norm(answer))


def kernel_race(
    workload: str, variant: str, tolerance: float, releases: Sequence[str], programs: Programs
) -> Race:
    case, theirs, ours = (programs.scratch / f"{name}.h5" for name in ("case", "peer", "kassay"))
    # A peer that comes from one place only runs whichever releases were asked for.
    chosen = [release for release in releases if release in programs.releases] or releases
    programs.peer_json(chosen[0], "other_peers.py", workload, "--case-out", case, "--runs", 1)
    programs.kassay("replay", case, "--variant", variant, "--out", ours)

    def run_peer(release: str, check: bool) -> Run:
        options = ["--answer-out", theirs] if check else []
        report = programs.peer_json(release, "other_peers.py", workload, *options)
        name = f"{report['peer']} {report['versions'][report['peer']]}"
        difference = relative_difference(theirs, ours) if check else None
        # `kassay bench` drops samples from the machine's slow spells, so the peer gets its best.
        return Run(name, report["best_seconds"], difference)

    return Race(
        partial(programs.bench_seconds, variant, "--case", case),
        [partial(run_peer, release) for release in chosen],
        tolerance,
    )


def solve_race(programs: Programs) -> Race:
    """`kassay bench` holds both sides to the reference, bit for bit, before it times them."""
    sweeps, size = 64, ["--axis", "n=4096"]

    def single_sweeps(check: bool) -> Run:
        seconds = programs.bench_seconds("streaming", "stencil.jacobi", *size)
        return Run(f"{sweeps} of stencil.jacobi", sweeps * seconds, 0 if check else None)

    solve = ["stencil.jacobi_solve", *size, "--axis", f"sweeps={sweeps}"]
    return Race(partial(programs.bench_seconds, "wavefront", *solve), [single_sweeps], 0)


RACES: dict[str, Callable[[Programs], Race]] = {
    "uniform": partial(pic_race, "uniform", 1),
    "lwfa": partial(pic_race, "lwfa", 1),
    "lwfa_cubic": partial(pic_race, "lwfa_cubic", 1),
    "hot": partial(pic_race, "hot", 1),
    "uniform_on_2_cores": partial(pic_race, "uniform", 2),
    # Each side is asked for 1e-6, which is a guide and not a bound.
    "nufft2d": partial(kernel_race, "nufft2d", "semicircle", 1e-5, RELEASES),
    "nufft3d": partial(kernel_race, "nufft3d", "semicircle", 1e-5, RELEASES),
    "cga": partial(kernel_race, "cga", "closed_form", 1e-9, ["pypi"]),
    "bloch": partial(kernel_race, "bloch", "series", 1e-11, ["conda"]),
    "jacobi": partial(kernel_race, "jacobi", "streaming", 0, ["conda"]),
    "jacobi_solve": solve_race,
}


# ---------------------------------------------------------------------------- the table


def run_race(name: str, race: Race, rounds: int) -> list[Round]:
    """The rounds of the fastest contender."""
    before = race.kassay()

    def run_round(contender: Callable[[bool], Run], check: bool) -> Round:
        nonlocal before
        peer = contender(check)
        if peer.difference is not None and not peer.difference <= race.tolerance:
            raise AnswersDiffer(
                f"{name}: {peer.peer} and kassay differ by {peer.difference:.2g}; "
                f"the tolerance is {race.tolerance:g}"
            )
        after = race.kassay()
        result, before = Round(peer, (before + after) / 2), after
        times = f"{1e3 * peer.seconds:.4g} ms, kassay {1e3 * result.kassay_seconds:.4g} ms"
        print(f"{name}: {peer.peer} {times}", file=sys.stderr, flush=True)
        return result

    trials = [(run_round(contender, True), contender) for contender in race.contenders]
    first, fastest = min(trials, key=lambda trial: trial[0].ratio)
    return [first, *(run_round(fastest, False) for _ in range(rounds - 1))]


def table_row(name: str, rounds: list[Round]) -> str:
    def span(values: list[float]) -> str:
        low, high = (f"{float(f'{value:.3g}'):g}" for value in (min(values), max(values)))
        return low if low == high else f"{low}–{high}"

    ratios = [each.ratio for each in rounds]
    cells = [
        f"`{name}`",
        rounds[0].peer.peer,
        span([1e3 * each.peer.seconds for each in rounds]),
        span([1e3 * each.kassay_seconds for each in rounds]),
        f"**{span([statistics.median(ratios)])}**",
        span(ratios),
        f"{rounds[0].peer.difference:.2g}",
    ]
    return f"| {' | '.join(cells)} |"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./run peers", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add, build = parser.add_argument, HERE.parents[1] / "build"
    add("patterns", nargs="*", default=["*"], metavar="PATTERN", help=", ".join(RACES))
    add("--rounds", type=int, default=3, metavar="N", help="default: 3")
    add("--release", choices=RELEASES, help="only the peers' releases from here")
    add("--json", type=Path, metavar="F", help="also write every round to this file")
    add("--kassay", type=Path, default=build / "bin" / "kassay", metavar="PROGRAM")
    add("--peers", type=Path, default=build / "peers", metavar="DIR", help="see install.sh")
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    for pattern in args.patterns:
        if not fnmatch.filter(RACES, pattern):
            parser.error(f"nothing matches {pattern!r}; expected some of {', '.join(RACES)}")
    return args


def main() -> int:
    args = parse_arguments()
    # Open MPI refuses root without these, and containers often have no other user.
    os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
    releases = [args.release] if args.release else RELEASES
    results: dict[str, list[Round]] = {}
    status = 0
    for name, make_race in RACES.items():
        if not any(fnmatch.fnmatch(name, pattern) for pattern in args.patterns):
            continue
        try:
            with tempfile.TemporaryDirectory() as scratch:
                programs = Programs(args.kassay, args.peers, releases, Path(scratch))
                results[name] = run_race(name, make_race(programs), args.rounds)
        except (AnswersDiffer, ProgramFailed, OSError) as error:
            print(error, file=sys.stderr)
            status = status or (1 if isinstance(error, AnswersDiffer) else 4)

    print("| Work | Fastest peer | Peer, ms | kassay, ms | Ratio | Its range | Difference |")
    print("|---|---|---|---|---|---|---|")
    for name, rounds in results.items():
        print(table_row(name, rounds))
    if args.json:
        races = {name: [asdict(each) for each in rounds] for name, rounds in results.items()}
        args.json.write_text(json.dumps({"format_version": 1, "races": races}, indent=2) + "\n")
    return status


if __name__ == "__main__":
    sys.exit(main())
