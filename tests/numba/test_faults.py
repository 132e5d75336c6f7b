"""Each fault is found at its line, and its sound form is not blamed."""

import kassay
import numpy as np
import pytest
from numba import cuda, float64, int32, njit
from numba.cuda.cudadrv.driver import CudaAPIError, LinkerError

either = pytest.mark.parametrize("is_sound", [False, True])


@either
def test_a_missing_barrier(findings, is_sound):
    @cuda.jit
    def reverse(a):
        tile = cuda.shared.array(64, float64)
        t = cuda.threadIdx.x
        tile[t] = a[t]
        if is_sound:
            cuda.syncthreads()
        a[t] = tile[63 - t]

    a = np.arange(64.0)
    reverse[1, 64](a)
    expected = {("race", "tile[t] = a[t]"), ("uninitialised read", "a[t] = tile[63 - t]")}
    assert findings() == (set() if is_sound else expected)
    assert a[0] == 63 if is_sound else "shared memory 'tile'" in findings.text


@either
@pytest.mark.parametrize("dtype", [np.int32, np.float32, np.float64, np.uint64])
@pytest.mark.parametrize("launch", [(1, 2), (2, 1)])
def test_a_sum_with_no_atomic(findings, is_sound, dtype, launch):
    @cuda.jit
    def count(total):
        if is_sound:
            cuda.atomic.add(total, 0, 1)
        else:
            total[0] += 1

    count[launch](np.zeros(1, dtype))
    assert findings() == (set() if is_sound else {("race", "total[0] += 1")})


@pytest.mark.parametrize(
    ("column", "is_sound"), [(2, True), (3, False), (-3, True), (-4, False), (1 << 40, False)]
)
@pytest.mark.parametrize("order", "CF")
def test_an_index_on_each_axis(findings, column, is_sound, order):
    @cuda.jit
    def mark(a, j):
        a[1, j] = 1

    a = np.zeros((4, 3), order=order)
    mark[1, 1](a, column)
    assert findings() == (set() if is_sound else {("overrun", "a[1, j] = 1")})
    if is_sound:
        assert a[1, column] == a.sum() == 1
    else:
        assert f"index {column} is outside axis 1 of 'a', whose length is 3" in findings.text


def test_an_index_in_every_kind_of_array(findings):
    table = np.arange(4.0)

    @cuda.jit
    def reach(a, z, records):
        t = cuda.threadIdx.x
        own = cuda.local.array((2, 2), float64)
        tile = cuda.shared.array((2, 2), float64)
        dynamic = cuda.shared.array(0, float64)
        constant = cuda.const.array_like(table)
        if t == 0:
            own[0, t + 2] = 1
        elif t == 1:
            tile[0, t + 1] = 1
        elif t == 2:
            dynamic[t] = 1
        elif t == 3:
            a[0, 0] = constant[t + 1]
        elif t == 4:
            cuda.atomic.add(a, (0, t), 1)
        elif t == 5:
            a[0][t - 1] = 1
        elif t == 6:
            a[:, 1:3][1, t - 4] = 1
        elif t == 7:
            cuda.atomic.max(z.real, (0, t - 3), 1)
        elif t == 8:
            records[0].v[t - 6] = 1
        else:
            a[0, 0] = a.flat[t + 7]

    records = np.zeros(2, np.dtype([("v", np.float64, 2)], align=True))
    reach[1, 10, 0, 16](np.zeros((4, 4)), np.zeros((4, 4), complex), records)
    assert [kind for kind, _ in findings()] == ["overrun"] * 10


def test_a_slice_of_a_device_array_has_its_own_bounds(findings):
    @cuda.jit
    def fill(a):
        a[cuda.grid(1)] = 1

    fill[1, 9](cuda.to_device(np.zeros(32))[8:16])
    assert findings() == {("overrun", "a[cuda.grid(1)] = 1")}


@pytest.mark.parametrize(
    "jit", [cuda.jit(device=True), cuda.jit(device=True, inline=True), njit, njit(inline="always")]
)
def test_a_fault_in_a_function_is_at_its_own_line(findings, jit):
    @jit
    def add(total):
        total[0] += 1

    @cuda.jit
    def count(total):
        add(total)

    count[1, 2](np.zeros(1))
    assert findings() == {("race", "total[0] += 1")}


def test_races_through_complex_numbers_records_and_slices(findings):
    @cuda.jit
    def clash(z, records, a):
        t = cuda.threadIdx.x
        z[0] = t * 1j
        records[0].x = t
        a[t : t + 2] = t

    clash[1, 2](np.zeros(1, complex), np.zeros(1, [("x", "f8")]), np.zeros(3))
    lines = {"z[0] = t * 1j", "records[0].x = t", "a[t : t + 2] = t"}
    assert findings() == {("race", line) for line in lines}


def test_threads_may_store_one_value():
    @cuda.jit
    def raise_flag(flag):
        flag[0] = 1

    flag = np.zeros(1)
    raise_flag[2, 32](flag)
    assert flag[0] == 1


def test_threads_at_different_barriers(findings):
    @cuda.jit
    def split():
        if cuda.threadIdx.x == 0:
            cuda.syncthreads()
        else:
            cuda.syncthreads()  # The other.

    split[1, 2]()
    assert findings() == {("barrier misuse", "cuda.syncthreads()  # The other.")}


def test_a_mask_that_leaves_out_its_caller(findings):
    @cuda.jit
    def share(a):
        a[cuda.laneid] = cuda.shfl_sync(1, 1, 0)

    share[1, 2](np.zeros(2))
    assert findings() == {("barrier misuse", "a[cuda.laneid] = cuda.shfl_sync(1, 1, 0)")}


@either
def test_lanes_in_lock_step(findings, is_sound):
    @cuda.jit
    def rotate(a):
        t = cuda.laneid
        value = a[(t + 1) % 32]
        if is_sound:
            cuda.syncwarp()
        a[t] = value

    rotate[1, 32](np.arange(32.0))
    assert findings() == (set() if is_sound else {("race", "a[t] = value")})


@either
def test_a_lock_needs_its_fences(findings, is_sound):
    @cuda.jit
    def count(lock, total):
        while cuda.atomic.compare_and_swap(lock, 0, 1) != 0:
            pass
        if is_sound:
            cuda.threadfence()
        total[0] += 1
        if is_sound:
            cuda.threadfence()
        cuda.atomic.exch(lock, 0, 0)

    total = np.zeros(1)
    count[3, 4](np.zeros(1, np.int32), total)
    assert total[0] == 12
    assert findings() == (set() if is_sound else {("race", "total[0] += 1")})


def test_a_deadlock(findings):
    @cuda.jit
    def wait(flag):
        while cuda.atomic.add(flag, 0, 0) == 0:
            pass

    with pytest.raises(CudaAPIError, match="TIMEOUT"):
        wait[2, 1](np.zeros(1, np.int32))
    assert [kind for kind, _ in findings()] == ["deadlock"]


def test_a_device_array_that_was_never_written(findings):
    @cuda.jit
    def count(total):
        cuda.atomic.add(total, 0, 1)

    count[1, 1](cuda.device_array(1))
    assert findings() == {("uninitialised read", "cuda.atomic.add(total, 0, 1)")}


@either
def test_streams_that_share_an_array(findings, is_sound):
    @cuda.jit
    def double(a):
        a[0] *= 2

    a, first, second = cuda.to_device(np.ones(1)), cuda.stream(), cuda.stream()
    double[1, 1, first](a)
    if is_sound:
        done = cuda.event()
        done.record(first)
        done.wait(second)
    double[1, 1, second](a)
    cuda.synchronize()
    assert findings() == (set() if is_sound else {("race", "a[0] *= 2")})


def test_an_exception_that_would_be_silent(findings):
    def check(a):
        if a[0] < 0:
            raise ValueError("negative")

    with pytest.raises(ValueError, match="negative"):
        cuda.jit(debug=True, opt=False)(check)[1, 1](-np.ones(1))
    assert findings() == set()
    cuda.jit(check)[1, 1](-np.ones(1))
    assert findings() == {("failed assertion", 'raise ValueError("negative")')}


def test_an_exception_of_numbas_own(findings):
    @cuda.jit
    def fill(a):
        a[:] = (1, 2)

    fill[1, 1](np.zeros(3))
    assert findings() == {("failed assertion", "a[:] = (1, 2)")}


def test_too_much_constant_memory():
    table = np.arange(9000.0)

    @cuda.jit
    def look_up(a):
        a[0] = table[cuda.grid(1)]

    with pytest.raises(LinkerError, match="72000 bytes"):
        look_up[1, 1](np.zeros(1))


@pytest.mark.parametrize("launch", [(0, 32), (1, 1025), (1, 1, 0, 1 << 20)])
def test_an_illegal_launch(findings, launch):
    nothing = cuda.jit(lambda: None)
    with pytest.raises(CudaAPIError, match="INVALID_VALUE"):
        nothing[launch]()
    assert findings() == {("illegal launch", "nothing[launch]()")}


def test_too_much_shared_memory(findings):
    @cuda.jit
    def large():
        tile = cuda.shared.array(13000, int32)
        tile[0] = 1

    large[1, 1]()
    assert findings() == {("illegal launch", "large[1, 1]()")}


def test_a_comment_accepts_a_finding():
    @cuda.jit
    def loose(a):
        a[0, 0] = cuda.threadIdx.x  # kassay: accept race, since any thread will do
        # kassay: accept overrun
        a[0, 2] = 5

    a = np.zeros((2, 2))
    loose[1, 2](a)
    assert a[1, 0] == 5


def test_what_is_unsupported_is_a_finding_even_if_it_is_caught(findings):
    outside = cuda.declare_device("outside", "float64(float64)")

    @cuda.jit
    def call(a):
        a[0] = outside(1.0)

    with pytest.raises(kassay.Unsupported, match="`outside` in device code"):
        call[1, 1](np.zeros(1))
    assert findings() == {("unsupported use", "call[1, 1](np.zeros(1))")}
