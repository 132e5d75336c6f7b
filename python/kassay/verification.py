"""Holds a Python function that launches Numba kernels to a reference."""

import dataclasses
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from .entry import Axes, Domain, Entry
from .errors import VerificationError

Path = str | os.PathLike[str]


@dataclass(frozen=True)
class Verdict:
    # The checks, by their labels, such as "N:100/block:64".
    passed: list[str]
    # Each with its reason.
    skipped: list[tuple[str, str]]

    def __str__(self) -> str:
        return f"{len(self.passed)} passed, {len(self.skipped)} skipped"


def _call(launcher: Callable[..., object], message: dict[str, Any]) -> None:
    from numba import cuda

    from ._exchange import values_in
    from ._numba.arrays import device_array_at

    context = cuda.current_context()
    arrays = {name: device_array_at(address) for name, address in message["arrays"].items()}
    stream = cuda.external_stream(message["stream"])
    try:
        given = {"stream": stream, **arrays, **values_in(message)}
        launcher(SimpleNamespace(**given), **message["tuning"])
    finally:
        # Numba frees in batches, which would look like a leak.
        context.memory_manager.deallocations.clear()


def verify(
    kernel: str | Entry,
    launcher: Callable[..., object],
    *,
    axes: Axes | None = None,
    tuning: Mapping[str, Sequence[int]] | None = None,
    cases: Path | Sequence[Path] = (),
    domain: Domain | None = None,
    seed: int = 1,
    failures: Path = "kassay-failures",
) -> Verdict:
    """Checks a launcher as `kassay verify` checks a variant, and raises at its first failure.

    kernel: A name in the catalog, or an entry of your own.
    launcher: Gets the arguments by name, with arrays on the device, and the tuning as keywords.
    axes: The only values to check on some axes, such as {"Nm": [2]}.
    tuning: The values to try of the launcher's keywords, such as {"block": [32, 256]}.
    cases: Case files, or folders of them, to use in place of generated inputs.
    domain: Narrows the values in the arrays that the entry does not generate.
    failures: The folder in which a failing input is saved.
    """
    from . import _exchange, _native, _numba, _requests, _sites

    _numba.install()
    _sites.note_caller()
    name = kernel if isinstance(kernel, str) else kernel.name
    domain = domain or (None if isinstance(kernel, str) else kernel.domain)
    for axis, values in (axes or {}).items():
        if len(values) == 0 or isinstance(values, str):
            raise ValueError(f"axes has no values for {axis!r}; expected a list of them")
    paths = [cases] if isinstance(cases, str | os.PathLike) else cases
    request = _requests.naming(kernel) | {
        "variant": re.sub(r"\W", "", getattr(launcher, "__name__", "")) or "launcher",
        "axes": {axis: [str(each) for each in values] for axis, values in (axes or {}).items()},
        "tuning": {keyword: list(values) for keyword, values in (tuning or {}).items()},
        "cases": [os.fspath(path) for path in paths],
        "domain": dataclasses.asdict(domain) if domain else None,
        "seed": seed,
        "failures": os.fspath(failures),
    }
    handlers = _requests.handlers_of(kernel) | {"launch": lambda message: _call(launcher, message)}
    checks = _exchange.ask(_native.verify, request, handlers)

    for check in checks:
        check["message"] = check["message"].replace("threw kassay::python::PythonError:", "raised")
        if check["outcome"] == "failed":
            saved = (
                f"\nTo repeat it, add cases={check['case_file']!r}" if check["case_file"] else ""
            )
            raise VerificationError(f"{name}/{check['label']}\n{check['message']}{saved}")
    verdict = Verdict(
        [check["label"] for check in checks if check["outcome"] == "passed"],
        [(check["label"], check["message"]) for check in checks if check["outcome"] == "skipped"],
    )
    if not verdict.passed:
        raise VerificationError(f"{name}: every check was skipped, as in {verdict.skipped[0]}")
    return verdict
