"""Launches the CUDA kernels of the installed FBPIC by name, with no GPU and no CuPy."""

import importlib
import sys
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any
from unittest import mock

import kassay
from numba import cuda

MODULES = [
    "boundaries.cuda_methods",
    "boundaries.moving_window",
    "boundaries.particle_buffer_handling",
    "boundaries.pml_damping",
    "fields.cuda_methods",
    "fields.spectral_transform.cuda_methods",
    "openpmd_diag.boosted_field_diag",
    "openpmd_diag.cuda_methods",
    "particles.deposition.cuda_methods",
    "particles.deposition.cuda_methods_one_mode",
    "particles.deposition.cuda_methods_unsorted",
    "particles.elementary_process.cuda_numba_utils",
    "particles.gathering.cuda_methods",
    "particles.gathering.cuda_methods_one_mode",
    "particles.push.cuda_methods",
    "particles.utilities.cuda_sorting",
]

Arguments = SimpleNamespace
Launcher = Callable[[Arguments], None]


def _import_kernels() -> dict[str, Any]:
    """FBPIC imports CuPy and an FFT library, which its kernels themselves do not need."""
    kassay.emulate()
    for name in ("cupy", "cupy.cuda", "cupy.cuda.memory", "cupyx", "pyfftw"):
        sys.modules[name] = mock.MagicMock(__version__="13.0")
    settings: Any = importlib.import_module("fbpic.utils.cuda")
    settings.compile_cupy = cuda.jit
    modules = [importlib.import_module(f"fbpic.{name}") for name in MODULES]
    return {name: value for module in modules for name, value in vars(module).items()}


_kernels = _import_kernels()
launched: set[str] = set()


def launch(name: str, *sizes: int) -> Any:
    """The kernel, with a thread for each element of these one or two sizes, and some to spare."""
    launched.add(name)
    block = (64,) if len(sizes) == 1 else (4, 8)
    return _kernels[name][tuple(n // side + 1 for n, side in zip(sizes, block, strict=True)), block]


def pick(a: Arguments, names: str, *index: int) -> list[Any]:
    """Several arguments, or one part of each, such as a mode."""
    return [getattr(a, name)[index] if index else getattr(a, name) for name in names.split()]
