// A block that is too large for the kernel's registers. Only nvcc's report can show that.
#include "tests/faults/registers.hpp"

namespace kassay::testing {
namespace {

/// All the values are live at once, which takes over 64 registers.
__global__ void scramble_kernel(Scramble a) {
  const Index i = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < a.values.extent(0)) scramble_row(&a.values(i, 0), a.rounds);
}

void scramble_in_blocks(const Scramble& a, int block) {
  const auto blocks = static_cast<unsigned>((a.values.extent(0) + block - 1) / block);
  if (blocks > 0) scramble_kernel<<<blocks, block>>>(a);
}

}  // namespace

void scramble_in_largest_blocks(const Scramble& a, Context& /*context*/) {
  scramble_in_blocks(a, 1024);
}
void scramble(const Scramble& a, Context& context) {
  scramble_in_blocks(a, context.tuning("block", 128));
}

}  // namespace kassay::testing
