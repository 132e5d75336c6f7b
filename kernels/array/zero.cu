#include "kassay/array.hpp"
#include "kernels/runtime/launch.cuh"

namespace kassay::cuda {
namespace {

__global__ void zero_kernel(Zero a) {
  const Index i = thread_index();
  if (i < a.a.size()) a.a[i] = 0;
}

/// wide_stores: 16 bytes a store, in a grid-stride loop.
__global__ void zero_wide_stores_kernel(View<double> a) {
  const Index head = reinterpret_cast<std::uintptr_t>(a.data()) % sizeof(double2) != 0;
  const Index pairs = (a.size() - head) / 2;
  auto* aligned = reinterpret_cast<double2*>(a.data() + head);
  for (Index i = thread_index(); i < pairs; i += thread_count()) aligned[i] = {0, 0};
  if (thread_index() != 0) return;
  if (head != 0) a[0] = 0;
  if (head + 2 * pairs < a.size()) a[a.size() - 1] = 0;
}

}  // namespace

void zero(const Zero& a, Context& context) { launch(zero_kernel, a.a.size(), context, a); }

void zero_memset(const Zero& a, Context& context) {
  if (a.a.size() == 0) return;
  check(cudaMemsetAsync(a.a.data(), 0, a.a.size() * sizeof(double), stream_of(context)));
}

void zero_wide_stores(const Zero& a, Context& context) {
  constexpr Index elements_per_thread = 8;
  launch(zero_wide_stores_kernel, blocks_for(a.a.size(), elements_per_thread), context,
         View<double>(a.a));
}

}  // namespace kassay::cuda
