#include <cuda_fp16.h>

#include <cfloat>
#include <cmath>
#include <utility>
#include <vector>

#include "kernels/runtime/scratch.cuh"
#include "tests/awkward/awkward.hpp"

namespace kassay::awkward {
namespace {

using enum Function;

__device__ float of_element(float x, Function function, bool is_sound) {
  switch (function) {
    case sigmoid:
      return is_sound ? 1 / (1 + expf(-x)) : expf(x) / (1 + expf(x));
    case softplus:
      if (x > 0) return x + log1pf(expf(-x));
      return is_sound ? log1pf(expf(x)) : logf(1 + expf(x));
    case versine:
      return is_sound ? 2 * sinf(x / 2) * sinf(x / 2) : 1 - cosf(x);
    case half_square: {
      const __half h = __float2half(x);
      return is_sound ? __half2float(h) * __half2float(h) : __half2float(__hmul(h, h));
    }
    case clamp:
      return is_sound && std::isnan(x) ? x : fminf(fmaxf(x, -0.5F), 0.5F);
    default:
      return is_sound ? std::signbit(x) : x < 0;
  }
}

__device__ float log_sum_exp_of(const float* x, int width, bool is_sound) {
  float top = is_sound ? -INFINITY : 0, sum = 0;
  for (int i = 0; i < width && is_sound; ++i) top = fmaxf(top, x[i]);
  if (std::isinf(top) && top > 0) return top;
  for (int i = 0; i < width; ++i) sum += expf(x[i] - top);
  return top + logf(sum);
}

__device__ float spread_of(const float* x, int width, bool is_sound) {
  float mean = 0, squares = 0;
  for (int i = 0; i < width; ++i) {
    const float step = x[i] - mean;
    mean += step / (i + 1);
    squares += is_sound ? step * (x[i] - mean) : x[i] * x[i];
  }
  return squares / width - (is_sound ? 0 : mean * mean);
}

__device__ float of_row(const float* x, int width, Function function, bool is_sound) {
  if (function == log_sum_exp) return log_sum_exp_of(x, width, is_sound);
  if (function == spread) return spread_of(x, width, is_sound);
  float best = is_sound || function == place_of_least ? INFINITY : 1;
  int place = 0;
  for (int i = 0; i < width; ++i) {
    if (x[i] < best || (!is_sound && x[i] == best)) best = x[i], place = i;
  }
  return function == least ? best : place;
}

__global__ void map_kernel(const float* x, float* y, int rows, int width, Function function,
                           bool is_sound) {
  const std::size_t row = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (row >= static_cast<std::size_t>(rows)) return;
  x += row * width, y += row * width;
  const bool is_of_row = function == log_sum_exp || function == spread || function == least ||
                         function == place_of_least;
  const float whole = is_of_row ? of_row(x, width, function, is_sound) : 0;
  float sum = 0, lost = 0;
  for (int i = 0; i < width; ++i) {
    if (function == running_sum) {
      const float term = x[i] - lost, next = sum + term;
      lost = (next - sum) - term;
      y[i] = sum = next;
    } else if (function == smooth) {
      // Taking the oldest term off again leaves the rounding of a large one behind.
      sum += x[i] - (i > 1 ? x[i - 2] : 0);
      y[i] = is_sound ? x[i] + (i > 0 ? x[i - 1] : 0) : sum;
    } else {
      y[i] = is_of_row ? whole : of_element(x[i], function, is_sound);
    }
  }
}

__global__ void sum_kernel(const int* x, int* sum, int count) {
  *sum = 0;
  for (int i = 0; i < count; ++i) *sum += x[i];
}

/// A block takes a row, of which it copies the first `count` elements.
__global__ void copy_kernel(const float* x, float* y, int width, int count) {
  const std::size_t start = std::size_t{blockIdx.x} * width;
  for (int i = threadIdx.x; i < count; i += blockDim.x) y[start + i] = x[start + i];
}

__global__ void narrow_kernel(const float* x, float* y, int width) {
  const int start = static_cast<int>(blockIdx.x) * width;
  for (int i = threadIdx.x; i < width; i += blockDim.x) y[start + i] = x[start + i];
}

__global__ void staging_kernel(const float* x, float* y, int width) {
  extern __shared__ float row[];
  const std::size_t start = std::size_t{blockIdx.x} * width;
  for (int i = threadIdx.x; i < width; i += blockDim.x) y[start + i] = row[i] = x[start + i];
}

/// Two values that nothing has written take part in a minimum, or are copied.
__global__ void padding_kernel(float* padding, float* y, bool is_used) {
  if (is_used) y[0] = fminf(y[0], padding[0]);
  padding[1] = padding[0];
}

__global__ void add_kernel(const float* x, float* y) { y[0] += x[0]; }

struct Kept {
  Kept() = default;
  Kept(const Kept&) = delete;
  ~Kept() {
    for (float* buffer : buffers) cudaFree(buffer);
  }

  float* add(std::size_t count) {
    cuda::check(cudaMalloc(&buffers.emplace_back(), count * sizeof(float)));
    return buffers.back();
  }

  std::vector<float*> buffers;
};

float* scratch_for(std::size_t count, Copy how, Context& context) {
  Kept& kept = context.cached<Kept>();
  if (how == Copy::leaks || (how == Copy::pooled && kept.buffers.size() < 5))
    return kept.add(count);
  if (how == Copy::keeps_small_scratch)
    return kept.buffers.empty() ? kept.add(count) : kept.buffers[0];
  return cuda::scratch<float>(context, static_cast<Index>(count)).data();
}

}  // namespace

void map_rows(const float* x, float* y, int rows, int width, Function function, bool is_sound) {
  map_kernel<<<rows / 64 + 1, 64>>>(x, y, rows, width, function, is_sound);
}

void add_integers(const int* x, int* sum, int count) { sum_kernel<<<1, 1>>>(x, sum, count); }

void copy_rows(const float* x, float* y, int rows, int width, Copy how, Context& context) {
  if (rows == 0) return;
  const cudaStream_t stream =
      how == Copy::stays_on_default_stream ? nullptr : cuda::stream_of(context);
  if (how == Copy::multiplies_ints) return narrow_kernel<<<rows, 32, 0, stream>>>(x, y, width);
  if (how == Copy::stages_whole_row || how == Copy::checks_staging) {
    staging_kernel<<<rows, 32, width * sizeof(float), stream>>>(x, y, width);
    if (how == Copy::checks_staging) cuda::check(cudaGetLastError());
    return;
  }
  float* const scratch = scratch_for(std::size_t{1} * rows * width, how, context);
  copy_kernel<<<rows, 32, 0, stream>>>(x, scratch, width, width);
  const int count =
      how == Copy::drops_row_tail && width % 128 == 1 && width > 1 ? width - 1 : width;
  copy_kernel<<<rows, 32, 0, how == Copy::leaves_stream ? nullptr : stream>>>(scratch, y, width,
                                                                              count);
  if (how == Copy::clears_only_once) {
    float* const zeros = cuda::scratch<float>(context, width, 1).data();
    if (!std::exchange(context.cached<bool>(), true))
      cudaMemsetAsync(zeros, 0, width * sizeof(float), stream);
    add_kernel<<<1, 1, 0, stream>>>(zeros + width - 1, y);
  }
  if (how != Copy::reads_padding && how != Copy::uses_padding) return;
  padding_kernel<<<1, 1, 0, stream>>>(cuda::scratch<float>(context, 2, 1).data(), y,
                                      how == Copy::uses_padding);
}

namespace {

template <bool Negates>
__global__ void copy_marked(const float* x, float* y, int count, unsigned* last) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  *last = i;    // kassay: accept race
  y[i] = x[i];  // kassay: accept overrun
  if constexpr (Negates) y[i] = -y[i];
  if (x[i] == 0.123456F) {  // unreached: branch
    y[i] = 0;               // unreached: line
  }
}

}  // namespace

void copy_with_marks(const float* x, float* y, int count, Context& context) {
  unsigned* const last = cuda::scratch<unsigned>(context, 1).data();
  copy_marked<false><<<count / 32 + 1, 32>>>(x, y, count, last);
}

}  // namespace kassay::awkward
