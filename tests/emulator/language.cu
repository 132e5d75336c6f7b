#include <algorithm>
#include <array>

#include "tests/emulator/language.hpp"
#include "tests/faults/device_array.cuh"

namespace kassay::programs {

using testing::DeviceArray;
using testing::zeros;

namespace {

constexpr unsigned all_lanes = ~0U;

template <class T, int MaxBlock>
__global__ void __launch_bounds__(MaxBlock) sum_blocks(const T* __restrict__ in, T* out, int n) {
  __shared__ T partial[MaxBlock];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  partial[threadIdx.x] = i < n ? __ldg(in + i) : 0;
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = partial[0];
}

__global__ void transpose_tiles(const double* in, double* out, int side) {
  alignas(16) __shared__ double tile[8][9];
  const auto at = [=](int row, int column) { return row * side + column; };
  const auto store = [=](double value) { tile[threadIdx.y][threadIdx.x] = value; };
  store(in[at(blockIdx.y * 8 + threadIdx.y, blockIdx.x * 8 + threadIdx.x)]);
  __syncthreads();
  out[at(blockIdx.x * 8 + threadIdx.y, blockIdx.y * 8 + threadIdx.x)] =
      tile[threadIdx.x][threadIdx.y];
}

template <class T>
__device__ __forceinline__ T* dynamic_shared() {
  extern __shared__ __align__(16) unsigned char bytes[];
  return reinterpret_cast<T*>(bytes);
}

__global__ void reverse(double* x, unsigned n) {
  double* const copy = dynamic_shared<double>();
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x) copy[i] = x[i];
  __syncthreads();
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x) x[i] = copy[n - 1 - i];
}

__global__ void store_flat_index(double* out) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const unsigned i = block * blockDim.x * blockDim.y * blockDim.z + thread;
  out += i;  // Each thread has its own copy of the arguments.
  *out = i;
}

__global__ void store_bytes(char* out) { out[threadIdx.x] = threadIdx.x; }

__global__ void swap_among_survivors(double* out) {
  __shared__ double slots[2];
  if (threadIdx.x >= 2) return;
  slots[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = slots[1 - threadIdx.x];
}

__global__ void vote_at_barriers(double* out) {
  const int votes[] = {__syncthreads_count(threadIdx.x % 3 == 0),
                       __syncthreads_or(threadIdx.x == 40), __syncthreads_and(threadIdx.x != 40),
                       __syncthreads_and(1)};
  if (threadIdx.x < 4) out[threadIdx.x] = votes[threadIdx.x];
}

struct Increment {
  double* target;
  std::array<double, 2> amounts;
};

__global__ void add(const __grid_constant__ Increment increment) {
  *increment.target += increment.amounts[1];
}

template <class T>
__global__ void add_size(double* target, int times = 1) {
  *target += times * sizeof(T);
}

template <class... Arguments>
void launch_through_pointer(void (*kernel)(Arguments...), Arguments... arguments) {
  kernel<<<1, 1>>>(arguments...);
}

__constant__ double coefficients[2] = {1, 2};
__device__ int counter;

constexpr double cube(double x) { return x * x * x; }

__global__ void gather_constants(double* out, int one) {
  static constexpr std::array<double, 3> table{10, 20, 30};
#pragma unroll
  for (int i = 0; i < 2; ++i) out[i] = coefficients[i];
  out[2] = table[one];
  out[3] = cube(std::max(2 * one, 1)) + std::min(threadIdx.x, blockDim.x);
  out[4] = counter++;
}

__global__ void evaluate(double* out, double half) {
  sincos(0 * half, out, out + 1);
  sincospi(3 * half, out + 2, out + 3);
  out[4] = rsqrt(half * half);
  out[5] = fma(half, 4.0, __dadd_rn(__dmul_rn(half, 2), 1));
  out[6] = __longlong_as_double(__double_as_longlong(half) + (1LL << 52));
  out[7] = min(3, 2) + max(half, 0.25F) + min(half, nan(""));
  out[8] = __popc(0xF0) + 10 * __ffs(0xF0);
}

__global__ void update(double* sum, int* integers) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(sum, 0.5);
  atomicSub(integers, 1);
  atomicMax(integers + 1, i);
  atomicMin(integers + 2, -i);
  atomicOr(integers + 3, 1 << i % 4);
  atomicAnd(integers + 4, ~(1 << i % 2));
  if (atomicExch(integers + 5, 1) == 0) atomicAdd(integers + 6, 1);
  if (atomicCAS(integers + 7, 0, 9) == 0) atomicAdd(integers + 6, 1);
}

__global__ void shuffle_lanes(double* out, int lane) {
  const double own = threadIdx.x % warpSize;
  const double got[] = {__shfl_sync(all_lanes, own, 3, 8), __shfl_up_sync(all_lanes, own, 2, 8),
                        __shfl_down_sync(all_lanes, own, 2, 8), __shfl_xor_sync(all_lanes, own, 5)};
  if (static_cast<int>(threadIdx.x) != warpSize + lane) return;
  for (int i = 0; i < 4; ++i) out[i] = got[i];
}

__global__ void vote_in_half_warps(double* out) {
  const unsigned half = threadIdx.x < 16 ? 0x0000FFFF : 0xFFFF0000;
  const double got[] = {
      1.0 * __ballot_sync(half, threadIdx.x % 8 == 1), 1.0 * __any_sync(half, threadIdx.x == 20),
      1.0 * __all_sync(half, threadIdx.x < 20), 1.0 * __match_any_sync(all_lanes, threadIdx.x / 4)};
  if (threadIdx.x < 4) out[threadIdx.x] = got[threadIdx.x];
}

__global__ void match_in_part_of_a_warp(double* out) {
  int are_equal = 0;
  const unsigned lanes = __match_all_sync(all_lanes, 7, &are_equal);
  if (threadIdx.x == 0) *out = lanes;
}

/// Lanes 0 and 2 never meet, but each meets lane 1.
__global__ void relay(double* out) {
  __shared__ double message;
  if (threadIdx.x == 0) message = 7;
  if (threadIdx.x < 2) __syncwarp(0b011);
  if (threadIdx.x > 0) __syncwarp(0b110);
  if (threadIdx.x == 2) *out = message;
}

}  // namespace

Values block_sums(const Values& values, int block) {
  const int n = values.size(), blocks = (n + block - 1) / block;
  const DeviceArray<double> in(values), out(blocks);
  sum_blocks<double, 1024><<<blocks, block>>>(in, out, n);
  return out.to_host();
}

Values transpose(const Values& square, int side) {
  const DeviceArray<double> in(square), out(square.size());
  transpose_tiles<<<dim3(side / 8, side / 8), dim3(8, 8)>>>(in, out, side);
  return out.to_host();
}

Values reverse_in_dynamic_shared(const Values& values) {
  const DeviceArray<double> x(values);
  const int bytes = values.size() * sizeof(double);
  cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  reverse<<<1, 48, bytes>>>(x, values.size());
  return x.to_host();
}

Values flat_indices() {
  const DeviceArray<double> out(720);
  store_flat_index<<<dim3(2, 3, 4), dim3(5, 3, 2)>>>(out);
  return out.to_host();
}

Values write_neighbouring_bytes() {
  const DeviceArray<char> out(5);
  store_bytes<<<1, 5>>>(out);
  const std::vector<char> bytes = out.to_host();
  return {bytes.begin(), bytes.end()};
}

Values exit_before_barrier() {
  const DeviceArray<double> out(2);
  swap_among_survivors<<<1, 64>>>(out);
  return out.to_host();
}

Values barrier_votes() {
  const DeviceArray<double> out(4);
  vote_at_barriers<<<1, 48>>>(out);
  return out.to_host();
}

Values launch_forms() {
  const auto out = zeros(4);
  launch_through_pointer(add, Increment{out, {0, 5}});
  if (out.data() != nullptr) programs::add_size<std::array<char, 3>><<<1, 1>>>(out + 1);
  void (*const kernels[])(double*, int) = {add_size<char>, add_size<int>};
  for (int i = 0; i < 2; ++i) kernels[i]<<<1, 1>>>(out + 2 + i, 2);
  return out.to_host();
}

Values read_constants() {
  const double second = 4;
  const int start = 6;
  cudaMemcpyToSymbol(coefficients, &second, sizeof second, sizeof(double));
  cudaMemcpyToSymbol(counter, &start, sizeof start);
  const DeviceArray<double> out(5);
  gather_constants<<<1, 1>>>(out, 1);
  int end = 0;
  cudaMemcpyFromSymbol(&end, counter, sizeof end);
  Values values = out.to_host();
  values.push_back(end);
  return values;
}

Values maths() {
  const DeviceArray<double> out(9);
  evaluate<<<1, 1>>>(out, 0.5);
  return out.to_host();
}

Values atomics() {
  const auto sum = zeros(1);
  const DeviceArray<int> integers(std::vector<int>{0, 0, 0, 0, 7, 0, 0, 0});
  update<<<2, 50>>>(sum, integers);
  Values values = sum.to_host();
  for (const int value : integers.to_host()) values.push_back(value);
  return values;
}

Values shuffles(int lane) {
  const DeviceArray<double> out(4);
  shuffle_lanes<<<1, 64>>>(out, lane);
  return out.to_host();
}

Values warp_votes() {
  const DeviceArray<double> out(5);
  vote_in_half_warps<<<1, 32>>>(out);
  match_in_part_of_a_warp<<<1, 10>>>(out + 4);
  return out.to_host();
}

Values relay_through_syncwarps() {
  const DeviceArray<double> out(1);
  relay<<<1, 3>>>(out);
  return out.to_host();
}

}  // namespace kassay::programs
