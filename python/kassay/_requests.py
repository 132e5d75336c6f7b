"""Describes an entry to the library, and answers its calls of the entry's functions."""

import dataclasses
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np

from ._exchange import Message, address_of, array_at, values_in
from .entry import Array, Entry, In, Tolerance


def _described(argument: Any) -> Message:
    if not isinstance(argument, Array):
        return {"role": "value", "type": np.dtype(argument).name, "shape": ""}
    role = type(argument).__name__
    return {"role": role, "type": np.dtype(argument.dtype).name, "shape": argument.shape}


def naming(kernel: str | Entry) -> Message:
    """The part of a request that says which kernel it is about."""
    if isinstance(kernel, str):
        return {"kernel": kernel}
    arguments = {name: _described(argument) for name, argument in kernel.arguments.items()}
    axes = {name: list(values) for name, values in kernel.axes.items()}
    return {"kernel": {"name": kernel.name, "arguments": arguments, "axes": axes}}


class _Functions:
    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.generated: dict[str, Any] = {}

    def _arguments(self, message: Message) -> SimpleNamespace:
        """An output has no memory until the reference runs."""
        given = {name: each for name, each in message["arrays"].items() if each["address"]}
        arrays = {name: array_at(address) for name, address in given.items()}
        for name, address in message["arrays"].items():
            if name not in arrays:
                arrays[name] = np.broadcast_to(np.zeros((), address["type"]), address["shape"])
            elif isinstance(self.entry.arguments[name], In):
                arrays[name].flags.writeable = False
        return SimpleNamespace(**arrays, **values_in(message))

    def reference(self, message: Message) -> None:
        arguments = self._arguments(message)
        given = dict(vars(arguments))
        # Inputs include NaN and infinity on purpose.
        with np.errstate(all="ignore"):
            self.entry.reference(arguments)
        for name in message["arrays"]:
            if getattr(arguments, name) is not given[name]:
                raise ValueError(f"the reference replaces {name}; write `{name}[...] =` to fill it")

    def tolerance(self, message: Message) -> Message:
        rule = self.entry.tolerance
        with np.errstate(all="ignore"):
            chosen = rule if isinstance(rule, Tolerance) else rule(self._arguments(message))
        terms = chosen.terms if np.isfinite(chosen.terms) else 0
        return dataclasses.asdict(chosen.with_terms(terms))

    def require(self, message: Message) -> bool:
        return not self.entry.require or bool(self.entry.require(self._arguments(message)))

    def generate(self, message: Message) -> Message:
        if not self.entry.generate:
            return {}
        random = np.random.default_rng(message["seed"])
        inputs = self.entry.generate(SimpleNamespace(**message["point"]), random)
        self.generated = {name: self._conformed(name, value) for name, value in inputs.items()}
        return {name: address_of(array) for name, array in self.generated.items()}

    def _conformed(self, name: str, value: Any) -> Any:
        if name not in self.entry.arguments:
            raise ValueError(
                f"{name} is not an argument; expected {', '.join(self.entry.arguments)}"
            )
        wanted = _described(self.entry.arguments[name])
        rank = wanted["shape"].count(",") + 1 if wanted["shape"] else 0
        if np.ndim(value) != rank:
            raise ValueError(f"{name} has shape {np.shape(value)}; expected ({wanted['shape']})")
        return np.array(value, wanted["type"], order="C")


def handlers_of(kernel: str | Entry | None) -> dict[str, Callable[[Message], Any]]:
    if not isinstance(kernel, Entry):
        return {}
    functions = _Functions(kernel)
    return {
        name: getattr(functions, name) for name in ("reference", "tolerance", "require", "generate")
    }
