"""Checks Numba's CUDA kernels with no GPU, and holds them to references.

Importing it changes nothing: Numba and the package's library are loaded only when needed.
"""

from importlib.metadata import version

from .catalog import Case, kernels, load_case
from .entry import (
    Domain,
    Entry,
    In,
    InOut,
    Kernel,
    Out,
    Tolerance,
    between,
    exact,
    finite,
    norm_within,
    only_noise,
    reordered_sum,
    roundings,
    within,
)
from .errors import Unsupported, VerificationError
from .verification import Verdict, verify

__version__ = version("kassay")
__all__ = [
    "Case",
    "Domain",
    "Entry",
    "In",
    "InOut",
    "Kernel",
    "Out",
    "Tolerance",
    "Unsupported",
    "Verdict",
    "VerificationError",
    "between",
    "emulate",
    "exact",
    "finite",
    "kernels",
    "load_case",
    "norm_within",
    "only_noise",
    "reordered_sum",
    "roundings",
    "verify",
    "within",
]


def emulate() -> None:
    """From now on, Numba's CUDA kernels run on the emulator.

    Findings go to standard error, and make the status of the process 1.
    """
    from ._numba import install

    install()
