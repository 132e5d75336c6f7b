// Faults that hide in inline PTX, groups, asynchronous copies, matrix fragments and CUB.
#include <cooperative_groups.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include <cub/block/block_load.cuh>
#include <cub/device/device_select.cuh>

#include "expect.cuh"

namespace {

namespace cg = cooperative_groups;
namespace wmma = nvcuda::wmma;

__global__ void vector_past_the_end(int* x) {
  asm volatile("st.v4.u32 [%0 + 16], {1, 2, 3, 4};" ::"l"(x));  // finding: overrun
}

__global__ void vector_out_of_line(int* x) {
  asm volatile("st.v2.u32 [%0 + 4], {1, 2};" ::"l"(x));  // finding: misaligned access
}

__global__ void relaxed_handover(int* x) {
  if (blockIdx.x == 0) {
    x[1] = 1;
    asm volatile("st.relaxed.gpu.u32 [%0], 1;" ::"l"(x) : "memory");
    return;
  }
  for (int flag = 0; flag == 0;)  // NOLINT(bugprone-infinite-loop)
    asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(flag) : "l"(x) : "memory");
  x[2] = x[1];  // finding: race
}

__global__ void copy_left_in_flight(int* x) {
  __shared__ int tile[2];
  for (int i = 0; i < 2; ++i) {
    __pipeline_memcpy_async(&tile[i], &x[i], 4);
    __pipeline_commit();
  }
  __pipeline_wait_prior(1);
  x[2] = tile[0];
  x[3] = tile[1];  // finding: race
}

__global__ void sync_of_a_wide_tile(int* x) {
  __shared__ int slots[128];
  slots[threadIdx.x] = 1;
  cg::tiled_partition<64>(cg::this_thread_block()).sync();
  if (threadIdx.x == 127) x[0] = slots[64];
  if (threadIdx.x == 127) x[1] = slots[63];  // finding: race
}

__global__ void arrival_with_no_wait(int* x) {
  __shared__ __mbarrier_t barrier;
  __shared__ int slots[2];
  if (threadIdx.x == 0) __mbarrier_init(&barrier, 2);
  __syncthreads();
  slots[threadIdx.x] = 1;
  __mbarrier_arrive(&barrier);
  if (threadIdx.x == 1) x[0] = slots[0];  // finding: race
}

__global__ void grid_not_cooperative() {
  cg::this_grid().sync();  // finding: barrier misuse
}

__global__ void work_within_a_barrier(int* x) {
  const cg::grid_group grid = cg::this_grid();
  const unsigned own = blockIdx.x, other = own ^ 1;
  x[own] = 1;
  auto token = grid.barrier_arrive();
  x[2 + own] = x[other];                // finding: race
  grid.barrier_wait(std::move(token));  // NOLINT(performance-move-const-arg)
  x[4 + own] = x[other];
  x[4 + own] += x[2 + other];  // finding: race
}

struct CountingTest {
  int* calls;

  __device__ bool operator()(int /*item*/) const {
    return ++*calls > 0;  // finding: race
  }
};

void select_with_a_counter(int* x) {
  const Array<int> items(1000), chosen(1000);
  std::size_t bytes = 0;
  const auto select = [&](void* scratch) {
    cub::DeviceSelect::If(scratch, bytes, items.data(), chosen.data(), x, 1000,
                          CountingTest{x + 1});
  };
  select(nullptr);
  select(Array<char>(bytes).data());
}

__global__ void __cluster_dims__(2) neighbour_too_late(int* x) {
  const cg::cluster_group cluster = cg::this_cluster();
  __shared__ int own;
  own = 1;
  cluster.sync();
  if (blockIdx.x == 1) x[0] = *cluster.map_shared_rank(&own, 0);
  if (blockIdx.x == 0) own = 2;  // finding: race
  cluster.sync();
}

/// CUB's own reads of unwritten shared memory are exempt, but not those that it makes for us.
__global__ void load_of_unwritten(int* x) {
  __shared__ int unwritten[2];
  int items[2];
  cub::BlockLoad<int, 1, 2>().Load(unwritten, items);  // finding: uninitialised read
  x[0] = items[0] ^ items[1];
}

using Sum = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

__global__ void rows_out_of_line(float* matrix) {
  Sum sum;
  wmma::fill_fragment(sum, 0);
  wmma::store_matrix_sync(matrix, sum, 17, wmma::mem_row_major);  // finding: misaligned access
}

__global__ void product_by_half_a_warp() {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a = {};
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b = {};
  Sum sum = {};
  if (threadIdx.x < 16) wmma::mma_sync(sum, a, b, sum);  // finding: barrier misuse
}

}  // namespace

int main() {
  const Array<int> x(6);
  const Array<float> matrix(16 * 17);
  vector_past_the_end<<<1, 1>>>(x.data());
  vector_out_of_line<<<1, 1>>>(x.data());
  relaxed_handover<<<2, 1>>>(x.data());
  copy_left_in_flight<<<1, 1>>>(x.data());
  sync_of_a_wide_tile<<<1, 128>>>(x.data());
  arrival_with_no_wait<<<1, 2>>>(x.data());
  grid_not_cooperative<<<2, 1>>>();
  int* data = x.data();
  void* arguments[] = {static_cast<void*>(&data)};
  cudaLaunchCooperativeKernel(work_within_a_barrier, 2, 1, arguments);
  select_with_a_counter(x.data());
  neighbour_too_late<<<2, 1>>>(x.data());
  load_of_unwritten<<<1, 1>>>(x.data());
  rows_out_of_line<<<1, 32>>>(matrix.data());
  product_by_half_a_warp<<<1, 32>>>();
  return verdict();
}
