"""Runs Numba's own CUDA target on the emulator.

Numba types and lowers kernels as it does for a GPU, and its host API runs unchanged. What is
replaced lies below them: NVIDIA's compiler, in `kernel`, and its driver, in `driver`.
"""

import functools
import sys
from collections.abc import Mapping
from typing import Any

from numba.core import config

from .. import _processes

# Each would take kernels away from the emulator.
_FORCED = {
    "NUMBA_ENABLE_CUDASIM": "0",
    "NUMBA_DISABLE_CUDA": "0",
    "NUMBA_CUDA_USE_NVIDIA_BINDING": "0",
}
# Small grids and host arrays suit a check.
_DEFAULTS = {"NUMBA_CUDA_LOW_OCCUPANCY_WARNINGS": "0", "NUMBA_CUDA_WARN_ON_IMPLICIT_COPY": "0"}


def _hold_settings() -> None:
    """Numba reads its environment again at each compilation."""
    reloader = config._env_reloader
    process = reloader.process_environ

    def process_with_ours(environment: Mapping[str, Any]) -> None:
        process({**_DEFAULTS, **environment, **_FORCED})

    reloader.process_environ = process_with_ours
    reloader.update(force=True)


def _choose_built_in_target() -> None:
    """The package numba-cuda puts itself in the place of numba.cuda, by an import hook."""
    sys.meta_path[:] = [each for each in sys.meta_path if type(each).__name__ != "NumbaCudaFinder"]
    loaded = sys.modules.get("numba.cuda")
    if loaded and (config.ENABLE_CUDASIM or loaded.implementation != "Built-in"):
        raise RuntimeError(
            "numba.cuda is loaded already, as Numba's simulator or as the package numba-cuda; "
            "call kassay.emulate() before it is imported"
        )


@functools.cache
def install() -> None:
    _choose_built_in_target()
    _hold_settings()
    from . import driver, kernel, lowering

    driver.install()
    lowering.install()
    kernel.install()
    _processes.install()
