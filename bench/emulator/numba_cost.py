"""Times two Numba kernels on kassay's emulator and on Numba's simulator, in turns.

build/python/bin/python bench/emulator/numba_cost.py
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import cuda

TILE, SIDE = 16, 64
PARTICLES, CELLS, BLOCK = 1 << 14, 64, 128


def deposit() -> Callable[[], None]:
    @cuda.jit
    def kernel(x: Any, y: Any, charge: Any, grid: Any) -> None:
        p = cuda.grid(1)
        i, j = int(x[p]), int(y[p])
        u, v = x[p] - i, y[p] - j
        cuda.atomic.add(grid, (i, j), charge[p] * (1 - u) * (1 - v))
        cuda.atomic.add(grid, (i + 1, j), charge[p] * u * (1 - v))
        cuda.atomic.add(grid, (i, j + 1), charge[p] * (1 - u) * v)
        cuda.atomic.add(grid, (i + 1, j + 1), charge[p] * u * v)

    x, y, charge = np.random.default_rng(1).uniform(0, CELLS - 1, (3, PARTICLES))

    def run() -> None:
        grid = np.zeros((CELLS, CELLS))
        kernel[PARTICLES // BLOCK, BLOCK](x, y, charge, grid)
        np.testing.assert_allclose(grid.sum(), charge.sum())

    return run


def tiled_product() -> Callable[[], None]:
    @cuda.jit
    def kernel(a: Any, b: Any, product: Any) -> None:
        rows = cuda.shared.array((TILE, TILE), np.float32)
        columns = cuda.shared.array((TILE, TILE), np.float32)
        column, row = cuda.grid(2)
        x, y, total = cuda.threadIdx.x, cuda.threadIdx.y, np.float32(0)
        for start in range(0, SIDE, TILE):
            rows[y, x], columns[y, x] = a[row, start + x], b[start + y, column]
            cuda.syncthreads()
            for k in range(TILE):
                total += rows[y, k] * columns[k, x]
            cuda.syncthreads()
        product[row, column] = total

    a, b = np.random.default_rng(1).integers(9, size=(2, SIDE, SIDE)).astype(np.float32)
    expected = a @ b

    def run() -> None:
        product = np.zeros_like(a)
        kernel[(SIDE // TILE, SIDE // TILE), (TILE, TILE)](a, b, product)
        np.testing.assert_array_equal(product, expected)

    return run


WORKLOADS = {"deposit": deposit, "tiled_product": tiled_product}


def time_here(workload: str) -> None:
    """Prints the seconds of a first run, which compiles, and the median of the next three."""
    run, seconds = WORKLOADS[workload](), []
    for _ in range(4):
        start = time.perf_counter()
        run()
        seconds.append(time.perf_counter() - start)
    print(seconds[0], statistics.median(seconds[1:]))


def time_in_process(workload: str, *runner: str, **environment: str) -> list[float]:
    command = [sys.executable, *runner, __file__, "--only", workload]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, check=True)
    return [float(word) for word in done.stdout.split()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=WORKLOADS, help="time it in this process")
    options = parser.parse_args()
    if options.only:
        return time_here(options.only)
    print(f"{'':16}{'simulator, ms':>14}{'kassay, ms':>12}{'ratio':>8}{'compiling, ms':>15}")
    for workload in [*WORKLOADS] * options.rounds:
        _, slow = time_in_process(workload, NUMBA_ENABLE_CUDASIM="1")
        first, fast = time_in_process(workload, "-m", "kassay", "run")
        print(
            f"{workload:16}{1e3 * slow:14.0f}{1e3 * fast:12.2f}{slow / fast:8.0f}"
            f"{1e3 * (first - fast):15.0f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
