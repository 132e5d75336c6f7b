// Kernels that misuse scopes, fences, locks and caches, or that only look like harmless races. The
// line marked "other" is the earlier of the two accesses.
#include "tests/faults/device_array.cuh"

namespace kassay::faults {

using testing::zeros;

__global__ void count_in_scope(int* count, unsigned narrow_block) {
  const bool is_narrow = blockIdx.x == narrow_block;
  is_narrow ? atomicAdd_block(count, 1) : atomicAdd(count, 1);  // fault: scope, other: scope
}
void narrow_atomic_first() { count_in_scope<<<2, 4>>>(zeros<int>(1), 0); }
void narrow_atomic_last() { count_in_scope<<<2, 4>>>(zeros<int>(1), 1); }

enum class Acquire { none, too_early, block_only, other_flag };

__global__ void send_message(int* message, int* flags, Acquire acquire) {
  if (blockIdx.x == 0) message[0] = 7;  // other: unacquired
  if (blockIdx.x < 2) {
    __threadfence();
    atomicExch(&flags[blockIdx.x], 1);
    return;
  }
  if (acquire == Acquire::too_early) __threadfence();
  while (atomicOr(&flags[acquire == Acquire::other_flag], 0) == 0) __nanosleep(1);
  if (acquire == Acquire::block_only) __threadfence_block();
  if (acquire == Acquire::other_flag) __threadfence();
  message[1] = message[0];  // fault: unacquired
}
void send(Acquire acquire) { send_message<<<3, 1>>>(zeros<int>(2), zeros<int>(2), acquire); }
void missing_acquire() { send(Acquire::none); }
void acquire_too_early() { send(Acquire::too_early); }
void acquire_too_narrow() { send(Acquire::block_only); }
void acquire_of_another_flag() { send(Acquire::other_flag); }

/// Each argument is the block that leaves out that fence.
__global__ void own_under_lock(int* lock, volatile int* owner, int no_acquire, int no_release) {
  const int block = blockIdx.x;
  while (atomicCAS(lock, 0, 1) != 0) __nanosleep(1);
  if (block != no_acquire) __threadfence();
  *owner = block;  // fault: unfenced_lock, other: unfenced_lock
  if (block != no_release) __threadfence();
  atomicExch(lock, 0);
}
void lock_unacquired_first() { own_under_lock<<<2, 1>>>(zeros<int>(1), zeros<int>(1), 0, -1); }
void lock_unacquired_last() { own_under_lock<<<2, 1>>>(zeros<int>(1), zeros<int>(1), 1, -1); }
void lock_unreleased() { own_under_lock<<<2, 1>>>(zeros<int>(1), zeros<int>(1), -1, 0); }

__global__ void store_mostly_alike(int* x, unsigned odd_thread) {
  *x = threadIdx.x == odd_thread;  // fault: odd_store, other: odd_store
}
void odd_store_first() { store_mostly_alike<<<1, 40>>>(zeros<int>(1), 0); }
void odd_store_last() { store_mostly_alike<<<1, 40>>>(zeros<int>(1), 39); }

__global__ void agree_then_differ(int* x) {
  *x = 1;  // other: store_after_agreeing
  __syncthreads();
  if (blockIdx.x == 1) *x = 2;  // fault: store_after_agreeing
}
void store_after_agreeing() { agree_then_differ<<<2, 1>>>(zeros<int>(1)); }

__global__ void look_then_agree(int* x) {
  if (threadIdx.x == 0) x[1] = x[0];  // other: read_before_agreeing
  x[0] = 1;                           // fault: read_before_agreeing
}
void read_before_agreeing() { look_then_agree<<<1, 2>>>(zeros<int>(2)); }

__device__ void double_by_swapping(int* x) {
  int guess = *x, seen = 0;
  while ((seen = atomicCAS(x, guess, 2 * guess + 1)) != guess) guess = seen;
}
__global__ void read_while_others_swap(int* x) {
  double_by_swapping(x);              // other: result_read_among_swaps
  if (threadIdx.x == 2) x[1] = x[0];  // fault: result_read_among_swaps
}
void result_read_among_swaps() { read_while_others_swap<<<1, 4>>>(zeros<int>(2)); }

__global__ void reload_through_cache(float* x) {
  x[0] = 3;  // other: ldg_of_own_write
  __syncthreads();
  x[1] = __ldg(&x[0]);  // fault: ldg_of_own_write
}
void ldg_of_own_write() { reload_through_cache<<<1, 1>>>(zeros<float>(2)); }

__global__ void shift_right(const int* __restrict__ from, int* __restrict__ to, int n) {
  const int* row = from + blockIdx.x * n;
  for (int i = 1; i < n; ++i) {
    const int left = row[i - 1];    // fault: aliased_restrict
    to[blockIdx.x * n + i] = left;  // other: aliased_restrict
  }
}
void aliased_restrict() {
  const auto x = zeros<int>(3);
  shift_right<<<1, 1>>>(x, x, 3);
}

}  // namespace kassay::faults
