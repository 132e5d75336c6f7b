// staged: a thread's multivector is 256 bytes from its neighbour's, so the block moves whole ones
// through shared memory, and those accesses to global memory are coalesced. An input of which only
// a few blades are read costs fewer sectors if it is read directly.
#include "kernels/cga/items.hpp"
#include "kernels/runtime/launch.cuh"
#include "kernels/runtime/shared_memory.cuh"

namespace kassay::cuda {
namespace {

constexpr int width = cga::blade_count;
constexpr int pitch = width + 1;  // So that the threads' rows start in different banks.

/// A row of shared memory for each thread of the block, to hold its item of an array of `count`.
class Stage {
 public:
  __device__ explicit Stage(Index count, unsigned number = 0)
      : first_(Index{blockIdx.x} * blockDim.x * width),
        elements_(static_cast<int>(min(Index{blockDim.x} * width, count * width - first_))) {
    extern __shared__ double stages[];
    rows_ = stages + number * blockDim.x * pitch;
  }

  __device__ double* own() const { return rows_ + threadIdx.x * pitch; }

  __device__ void fetch(View<const double, 2> from) const {
    for (int i = threadIdx.x; i < elements_; i += blockDim.x) element(i) = from[first_ + i];
    __syncthreads();
  }

  __device__ void deliver(View<double, 2> to) const {
    __syncthreads();
    for (int i = threadIdx.x; i < elements_; i += blockDim.x) to[first_ + i] = element(i);
  }

 private:
  __device__ double& element(int i) const { return rows_[i / width * pitch + i % width]; }

  Index first_;
  int elements_;
  double* rows_;
};

__global__ void geometric_product_staged_kernel(GeometricProduct a, Index count) {
  const Stage left(count), right(count, 1);
  left.fetch(a.a);
  right.fetch(a.b);
  if (thread_index() < count) {
    cga::store(cga::load(left.own()) * cga::load(right.own()), left.own());
  }
  left.deliver(a.product);
}

__global__ void normalise_staged_kernel(Normalise a, Index count) {
  const Stage stage(count);
  stage.fetch(a.a);
  if (thread_index() < count) cga::store_normalised(cga::load(stage.own()), stage.own());
  stage.deliver(a.a);
}

__global__ void annihilate_k_staged_kernel(AnnihilateK a, Index count) {
  const Stage stage(count);
  stage.fetch(a.c);
  const Index i = thread_index();
  if (i < count) cga::store_annihilated(&a.k(i, 0), stage.own(), stage.own());
  stage.deliver(a.result);
}

__global__ void rotor_between_lines_staged_kernel(RotorBetweenLines a, Index count) {
  const Stage stage(count);
  const Index i = thread_index();
  if (i < count) cga::store_rotor_between(&a.a(i, 0), &a.b(i, 0), stage.own());
  stage.deliver(a.rotor);
}

__global__ void rotor_cost_staged_kernel(RotorCost a, Index count) {
  const Stage stage(count);
  stage.fetch(a.rotor);
  const Index i = thread_index();
  if (i < count) a.cost[i] = cga::cost_of(cga::load(stage.own()));
}

template <class Arguments>
void launch_staged(void (*kernel)(Arguments, Index), const Arguments& a, Index count,
                   Context& context, int stages = 1) {
  Geometry geometry = thread_per(count, context, 64);
  geometry.shared_bytes = stages * sizeof(double) * pitch * geometry.block.x;
  allow_shared_memory(kernel, geometry.shared_bytes);
  launch(kernel, geometry, context, a, count);
}

}  // namespace

void geometric_product_staged(const GeometricProduct& a, Context& context) {
  launch_staged(geometric_product_staged_kernel, a, a.a.extent(0), context, 2);
}

void normalise_staged(const Normalise& a, Context& context) {
  launch_staged(normalise_staged_kernel, a, a.a.extent(0), context);
}

void annihilate_k_staged(const AnnihilateK& a, Context& context) {
  launch_staged(annihilate_k_staged_kernel, a, a.k.extent(0), context);
}

void rotor_between_lines_staged(const RotorBetweenLines& a, Context& context) {
  launch_staged(rotor_between_lines_staged_kernel, a, a.a.extent(0), context);
}

void rotor_cost_staged(const RotorCost& a, Context& context) {
  launch_staged(rotor_cost_staged_kernel, a, a.cost.size(), context);
}

}  // namespace kassay::cuda
