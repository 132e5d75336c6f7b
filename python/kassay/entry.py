"""What describes a kernel: its arguments, its inputs, and when a result counts as right."""

import dataclasses
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

Axes = Mapping[str, Sequence[int] | Sequence[float] | Sequence[str]]


@dataclass(frozen=True)
class Array:
    """An array among a kernel's arguments. Its shape names sizes, as in "rows, columns + 1"."""

    dtype: DTypeLike
    shape: str


class In(Array):
    """The kernel only reads it."""


class Out(Array):
    """The kernel writes all of it."""


class InOut(Array):
    """The kernel changes it."""


@dataclass(frozen=True)
class Tolerance:
    rule: str
    bound: float = 0
    count: float = 0
    terms: float = 0

    def with_terms(self, size: float) -> "Tolerance":
        """Says how large the terms can be that cancel in the outputs."""
        return dataclasses.replace(self, terms=float(size))


def exact() -> Tolerance:
    return Tolerance("exact")


def roundings(count: float) -> Tolerance:
    """That many roundings, in the output's own precision, of the size of the terms."""
    return Tolerance("roundings", float(count))


def reordered_sum(count: float, roundings_per_term: float = 1) -> Tolerance:
    """A sum of that many terms, in any order."""
    return Tolerance("reordered_sum", float(roundings_per_term), float(count))


def within(bound: float) -> Tolerance:
    """The largest error over the largest expected value."""
    return Tolerance("within", float(bound))


def norm_within(bound: float) -> Tolerance:
    """The 2-norm of the error over that of the expected values."""
    return Tolerance("norm_within", float(bound))


@dataclass(frozen=True)
class Domain:
    """The values that a kernel must take in the arrays that its entry does not generate."""

    low: float
    high: float
    has_families: bool = True


def between(low: float, high: float) -> Domain:
    return Domain(max(float(low), -sys.float_info.max), min(float(high), sys.float_info.max))


def finite() -> Domain:
    return between(-np.inf, np.inf)


def only_noise() -> Domain:
    """Noise from -1 to 1, and random bits in integers."""
    return Domain(-1.0, 1.0, has_families=False)


@dataclass(frozen=True)
class Kernel:
    name: str
    # A type by itself stands for a single value.
    arguments: Mapping[str, Array | DTypeLike]
    # The sizes and choices to check. The first is the size over which the work is spread.
    axes: Axes
    doc: str = ""


@dataclass(frozen=True, kw_only=True)
class Entry(Kernel):
    """A kernel of your own. Each function gets its arguments as NumPy arrays and Python numbers."""

    # Writes the outputs in place.
    reference: Callable[[SimpleNamespace], None]
    tolerance: Tolerance | Callable[[SimpleNamespace], Tolerance] = Tolerance("exact")
    # Given a value for each axis, makes the inputs that need care. The rest get noise.
    generate: Callable[[SimpleNamespace, np.random.Generator], Mapping[str, Any]] | None = None
    # Whether the kernel must take this input.
    require: Callable[[SimpleNamespace], bool] | None = None
    # By default every value, NaN and infinity included.
    domain: Domain | None = None
