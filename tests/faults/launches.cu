// Launches that a device refuses.
#include <cuda_runtime.h>

namespace kassay::faults {

__global__ void idle() {}
__global__ void __launch_bounds__(128, 2) idle_in_small_blocks() {}

void empty_grid() {
  idle<<<0, 32>>>();  // fault: empty_grid
}
void tall_grid() {
  idle<<<dim3(1, 65536), 1>>>();  // fault: tall_grid
}
void large_block() {
  idle<<<1, dim3(32, 33)>>>();  // fault: large_block
}
void deep_block() {
  idle<<<1, dim3(1, 1, 65)>>>();  // fault: deep_block
}
void block_beyond_launch_bounds() {
  idle_in_small_blocks<<<1, 129>>>();  // fault: block_beyond_launch_bounds
}
void much_dynamic_shared_memory() {
  idle<<<1, 1, 48 * 1024 + 1>>>();  // fault: much_dynamic_shared_memory
}

__global__ void use_large_tile() {
  __shared__ char tile[40 * 1024];
  tile[threadIdx.x] = 1;  // fault: much_shared_memory_in_all
}
void much_shared_memory_in_all() { use_large_tile<<<1, 1, 9 * 1024>>>(); }

void launch_on_destroyed_stream() {
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  cudaStreamDestroy(stream);
  idle<<<1, 1, 0, stream>>>();  // fault: launch_on_destroyed_stream
}

}  // namespace kassay::faults
