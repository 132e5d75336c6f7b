"""A histogram with a race. Run it with `python -m kassay run`."""

from typing import Any

import numpy as np
from numba import cuda


@cuda.jit
def count(values: Any, bins: Any) -> None:
    bins[values[cuda.grid(1)]] += 1  # It should be cuda.atomic.add.


count[2, 32](np.arange(64) % 16, np.zeros(16, np.int32))
