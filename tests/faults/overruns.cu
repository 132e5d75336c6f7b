// Kernels that leave their memory. Each host function commits one fault, at the line marked with
// its name.
#include <algorithm>
#include <cassert>

#include "kassay/view.hpp"
#include "tests/faults/device_array.cuh"

namespace kassay::faults {

using testing::DeviceArray;
using testing::zeros;

__global__ void fill_one_too_many(double* x, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > n) return;
  x[i] = 1;  // fault: global_overrun
}
void global_overrun() { fill_one_too_many<<<2, 8>>>(zeros(10, "x"), 10); }

__global__ void shift_right(const double* in, double* out) {
  const int i = threadIdx.x;
  out[i] = in[i - 1];  // fault: global_underrun
}
void global_underrun() { shift_right<<<1, 4>>>(zeros(4, "in"), zeros(4)); }

__global__ void fill_view(View<double> x) {
  x[threadIdx.x] = 1;  // fault: overrun_in_view
}
void overrun_in_view() { fill_view<<<1, 5>>>(View<double>(zeros(4), {4})); }

struct Triple {
  double a, b, c;
};
__device__ __noinline__ Triple make_triple(double x) { return {x, x + 1, x + 2}; }
__global__ void store_triples(Triple* out) {
  out[threadIdx.x] = make_triple(threadIdx.x);  // fault: overrun_by_returned_struct
}
void overrun_by_returned_struct() { store_triples<<<1, 3>>>(DeviceArray<Triple>(2)); }

template <int Size>
__global__ void fill_tile() {
  __shared__ double tile[Size], neighbour[Size];
  double* const cursor = tile;
  neighbour[threadIdx.x % Size] = 0;
  cursor[threadIdx.x + 1] = 1;  // fault: static_shared_overrun
}
void static_shared_overrun() { fill_tile<32><<<1, 32>>>(); }

__global__ void fill_dynamic_tile() {
  extern __shared__ double dynamic_tile[];
  dynamic_tile[threadIdx.x] = 1;  // fault: dynamic_shared_overrun
}
void dynamic_shared_overrun() { fill_dynamic_tile<<<1, 32, 31 * sizeof(double)>>>(); }

__global__ void fill_first_row() {
  __shared__ double tile[4][8];
  tile[0][threadIdx.x] = 1;  // fault: shared_row_overrun
}
void shared_row_overrun() { fill_first_row<<<1, 9>>>(); }

__global__ void pick_weight(double* out, int i) {
  const double weights[3] = {out[0], out[1], out[2]};
  out[0] = weights[i];  // fault: local_array_overrun
}
void local_array_overrun() { pick_weight<<<1, 1>>>(zeros(3), -1); }

__global__ void copy_pair(double* out, const double* in) {
  memcpy(out, in, 2 * sizeof(double));  // fault: overrun_in_memcpy
}
void overrun_in_memcpy() { copy_pair<<<1, 1>>>(zeros(1), zeros(2)); }

__global__ void clear_pair(double* out) {
  memset(out, 0, 2 * sizeof(double));  // fault: overrun_in_memset
}
void overrun_in_memset() { clear_pair<<<1, 1>>>(zeros(1)); }

__global__ void copy_three(double* out, const double* in) {
  std::copy(in, in + 3, out);  // fault: overrun_in_std_copy
}
void overrun_in_std_copy() { copy_three<<<1, 1>>>(zeros(2), zeros(3)); }

__global__ void store_sine_and_cosine(double* out, double angle) {
  sincos(angle, out, out + 1);  // fault: overrun_in_sincos
}
void overrun_in_sincos() { store_sine_and_cosine<<<1, 1>>>(zeros(1), 1); }

__global__ void count_in_bin(int* bins, int bin) {
  atomicAdd(bins + bin, 1);  // fault: overrun_in_atomic
}
void overrun_in_atomic() { count_in_bin<<<1, 1>>>(zeros<int>(4), 4); }

__global__ void touch_freed(double* x) {
  x[0] = 1;  // fault: use_after_free
}
void use_after_free() {
  double* const dangling = zeros(4, "gone").data();
  const auto successor = zeros(4);
  touch_freed<<<1, 1>>>(dangling);
}

struct Arguments {
  double* data;
};
__global__ void write_through(Arguments arguments) {
  *arguments.data = 1;  // fault: host_pointer_in_struct
}
void host_pointer_in_struct(double* host) { write_through<<<1, 1>>>({host}); }

__global__ void load_pair(const double* in, double* out) {
  const double2 pair = *reinterpret_cast<const double2*>(in + 1);  // fault: misaligned_vector
  *out = pair.x + pair.y;
}
void misaligned_vector() { load_pair<<<1, 1>>>(zeros(4), zeros(1)); }

__global__ void require_first_threads() {
  assert(threadIdx.x < 3);  // fault: failed_assertion
}
void failed_assertion() { require_first_threads<<<1, 4>>>(); }

__global__ void store_second(int* x) {
  x[1] = 0;  // fault: overrun_of_unnamed_buffer
}
void overrun_of_unnamed_buffer() {
  int* x = nullptr;
  cudaMalloc(&x, sizeof(int));  // other: overrun_of_unnamed_buffer
  store_second<<<1, 1>>>(x);
  cudaFree(x);
}

__global__ void scale_index(int* out, int stride) {
  const int row = threadIdx.x;
  out[row] = row * stride;  // fault: signed_overflow
}
void signed_overflow() { scale_index<<<1, 4>>>(testing::zeros<int>(4), 1 << 30); }

__global__ void sum_one_too_far(const double* values, double* total) {
  const double value = values[8 + threadIdx.x];
  *total += value + 1;
}
void overrun_and_then_race() {
  sum_one_too_far<<<1, 8>>>(DeviceArray(std::vector<double>(8)),
                            DeviceArray(std::vector<double>(1)));
}

}  // namespace kassay::faults
