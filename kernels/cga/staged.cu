// staged: a thread's multivector is 256 bytes from its neighbour's, so the block moves them
// through shared memory, and every access to global memory is coalesced.
#include "kassay/cga.hpp"
#include "kernels/cga/multivector.hpp"
#include "kernels/runtime/launch.cuh"
#include "kernels/runtime/shared_memory.cuh"

namespace kassay::cuda {
namespace {

constexpr int width = cga::blade_count;
constexpr int pitch = width + 1;  // So that the threads' rows start in different banks.

__device__ int padded(int element) { return element / width * pitch + element % width; }

__global__ void geometric_product_staged_kernel(GeometricProduct a) {
  extern __shared__ double rows[];
  double *left = rows, *right = rows + blockDim.x * pitch;
  const Index first = Index{blockIdx.x} * blockDim.x * width;
  const auto elements = static_cast<int>(min(Index{blockDim.x} * width, a.a.size() - first));

  for (int i = threadIdx.x; i < elements; i += blockDim.x) {
    left[padded(i)] = a.a[first + i];
    right[padded(i)] = a.b[first + i];
  }
  __syncthreads();
  if (thread_index() < a.a.extent(0)) {
    const unsigned own = threadIdx.x * pitch;
    cga::store(cga::load(left + own) * cga::load(right + own), left + own);
  }
  __syncthreads();
  for (int i = threadIdx.x; i < elements; i += blockDim.x) a.product[first + i] = left[padded(i)];
}

}  // namespace

void geometric_product_staged(const GeometricProduct& a, Context& context) {
  Geometry geometry = thread_per(a.a.extent(0), context, 64);
  geometry.shared_bytes = 2 * sizeof(double) * pitch * geometry.block.x;
  allow_shared_memory(geometric_product_staged_kernel, geometry.shared_bytes);
  launch(geometric_product_staged_kernel, geometry, context, a);
}

}  // namespace kassay::cuda
