"""The kernels that kassay has references for, and their case files."""

import os
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import entry
from .entry import Array, Entry, Kernel

Arrays = dict[str, NDArray[Any]]


def _argument(role: str, type: str, shape: str) -> Array | DTypeLike:
    if role == "value":
        return np.dtype((type, (int(shape),)) if shape else type)
    array: Array = getattr(entry, role)(np.dtype(type), shape)
    return array


def kernels() -> dict[str, Kernel]:
    """The catalog, by name."""
    from . import _exchange, _native

    return {
        each["name"]: Kernel(
            name=each["name"],
            arguments={name: _argument(**fields) for name, fields in each["arguments"].items()},
            axes=each["axes"],
            doc=each["doc"],
        )
        for each in _exchange.result_of(_native.kernels())
    }


@dataclass(frozen=True)
class Case:
    kernel: str
    inputs: Arrays
    # Empty if the file has no outputs.
    expected: Arrays


def load_case(path: str | os.PathLike[str], entry: Entry | None = None) -> Case:
    """Reads a case file. One that is for a kernel of your own needs its entry."""
    from . import _exchange, _native, _requests

    cases = []

    def keep(message: _exchange.Message) -> None:
        inputs, expected = (
            {name: _exchange.array_at(address).copy() for name, address in message[group].items()}
            for group in ("inputs", "expected")
        )
        cases.append(Case(message["kernel"], inputs, expected))

    request = {"path": os.fspath(path)} | (_requests.naming(entry) if entry else {})
    _exchange.ask(_native.read_case, request, _requests.handlers_of(entry) | {"keep": keep})
    return cases[0]
