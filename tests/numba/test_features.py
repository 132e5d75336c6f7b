"""Sound kernels give a GPU's results. scripts/numba_tests.py covers much more."""

import cmath
import math

import numpy as np
import pytest
from kassay import _native
from numba import cuda, float32, njit, vectorize
from numba.cuda import libdevicefuncs, random


def test_a_tiled_product_with_a_signature():
    @cuda.jit("void(float32[:, :], float32[:, :], float32[:, :])")
    def multiply(a, b, c):
        left, right = cuda.shared.array((8, 8), float32), cuda.shared.array((8, 8), float32)
        i, j = cuda.grid(2)
        x, y, total = cuda.threadIdx.x, cuda.threadIdx.y, float32(0)
        for start in range(0, a.shape[1], 8):
            left[x, y], right[x, y] = a[i, start + y], b[start + x, j]
            cuda.syncthreads()
            for k in range(8):
                total += left[x, k] * right[k, y]
            cuda.syncthreads()
        c[i, j] = total

    a, b = np.random.default_rng(1).integers(9, size=(2, 16, 16)).astype(np.float32)
    c = cuda.device_array_like(a)
    multiply[(2, 2), (8, 8)](a, b, c)
    assert (c.copy_to_host() == a @ b).all()


def test_warp_operations():
    @cuda.jit
    def meet(out):
        lane = cuda.laneid
        total = float(lane)
        for step in (16, 8, 4, 2, 1):
            total += cuda.shfl_xor_sync(-1, total, step)
        out[lane, 0] = total
        out[lane, 1] = cuda.shfl_up_sync(-1, lane, 3)
        out[lane, 2] = cuda.ballot_sync(-1, lane < 3)
        out[lane, 3] = cuda.popc(cuda.match_any_sync(-1, lane // 4))
        out[lane, 4] = cuda.syncthreads_count(lane % 2)
        out[lane, 5] = cuda.all_sync(-1, lane > 0) + 2 * cuda.any_sync(-1, lane > 0)

    out = np.zeros((32, 6))
    meet[1, 32](out)
    assert out[[2, 5]].tolist() == [[496, 2, 7, 4, 16, 2], [496, 2, 7, 4, 16, 2]]


def test_a_grid_that_synchronises():
    @cuda.jit
    def reverse(a):
        i = cuda.grid(1)
        value = a[-1 - i]
        cuda.cg.this_grid().sync()
        a[i] = value

    a = np.arange(128)
    reverse[4, 32](a)
    assert (a == np.arange(128)[::-1]).all()


def test_maths_in_each_precision():
    @cuda.jit
    def compute(x, halves, z):
        x[0] = math.erf(x[0]) + math.hypot(x[1], 4) + x[1] ** 2.5
        halves[0] = cuda.fp16.hsqrt(halves[0] * halves[0] + halves[1])
        z[0] = cmath.exp(z[0]) / (1 + 2j)

    x, halves, z = np.array([0.5, 3]), np.array([3, 7], np.float16), np.array([1j])
    compute[1, 1](x, halves, z)
    assert x[0] == pytest.approx(math.erf(0.5) + 5 + 3**2.5, rel=1e-15)
    assert halves[0] == 4
    assert z[0] == pytest.approx(cmath.exp(1j) / (1 + 2j), rel=1e-15)


def test_the_least_and_most_of_integers():
    @cuda.jit
    def clamp(a):
        a[0] = min(max(a[0], 2, -1), 5)

    a = np.array([1])
    clamp[1, 1](a)
    assert a[0] == 2


def test_libdevice_is_whole():
    names = libdevicefuncs.functions
    lacking = {name for name in names if not _native.find_device_function(name.encode())}
    assert lacking <= {"__nv_nan", "__nv_nanf"}  # Numba cannot call these.


def test_what_a_processor_would_do_otherwise():
    @cuda.jit
    def edge(x, count, out):
        out[0], out[1], out[2] = int(x[0]), np.int32(x[0]), np.uint32(-x[0])
        out[3], out[4], out[5] = 1 << count, -8 >> count, count // (count - 64)

    out = np.ones(6, np.int64)
    edge[1, 1](np.array([1e30]), 64, out)
    assert out.tolist() == [2**63 - 1, 2**31 - 1, 0, 0, -1, 0]


def test_random_states_give_numbas_own_numbers():
    @cuda.jit
    def draw(states, out):
        i = cuda.grid(1)
        out[i] = random.xoroshiro128p_uniform_float64(states, i)

    states = random.create_xoroshiro128p_states(8, seed=1)
    on_host, out = states.copy_to_host(), np.zeros(8)
    draw[2, 4](states, out)
    assert out.tolist() == [random.xoroshiro128p_uniform_float64(on_host, i) for i in range(8)]


def test_numbas_own_kernels():
    assert cuda.reduce(lambda a, b: a + b)(np.arange(1000.0)) == 499500

    @vectorize(["float32(float32, float32)"], target="cuda")
    def add(a, b):
        return a + b

    assert add(np.ones(5, np.float32), 2).tolist() == [3] * 5


def test_memory_that_the_host_shares_on_a_second_device():
    @cuda.jit
    def fill(a):
        a[cuda.grid(1)] = 2

    with cuda.gpus[1]:
        for a in (cuda.managed_array(64), cuda.mapped_array(64)):
            fill.forall(64, tpb=32)(a)
            cuda.synchronize()
            assert a.sum() == 128


def test_print(capfd):
    cuda.jit(lambda x: print("at 5%:", x, -3))[1, 1](0.5)
    assert capfd.readouterr().out == "at 5%: 0.500000 -3\n"


def test_code_for_the_cpu_is_left_alone():
    with pytest.raises(IndexError):
        njit(boundscheck=True)(lambda a: a[3])(np.zeros(3))
