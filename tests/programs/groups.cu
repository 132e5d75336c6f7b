// Cooperative groups, asynchronous copies and matrix fragments.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include "check.cuh"

namespace {

namespace cg = cooperative_groups;
namespace wmma = nvcuda::wmma;

__global__ void wide_tiles() {
  const auto tile = cg::tiled_partition<128>(cg::this_thread_block());
  const int rank = tile.thread_rank(), first = 128 * tile.meta_group_rank();
  CHECK(first + rank == static_cast<int>(threadIdx.x) && tile.meta_group_size() == 2);
  CHECK(tile.shfl(threadIdx.x, 70) == first + 70U);
  CHECK(cg::reduce(tile, first + rank, cg::greater<int>()) == first + 127);
  CHECK(cg::exclusive_scan(tile, rank) == rank * (rank - 1) / 2);
  CHECK(tile.any(threadIdx.x == 200) == (first != 0) && !tile.all(rank != 99));
  if (first == 0) return;
  __shared__ int mirror[128];
  mirror[127 - rank] = rank;
  tile.sync();
  CHECK(mirror[rank] == 127 - rank);
}

__global__ void whole_grid(int* numbers) {
  const cg::grid_group grid = cg::this_grid();
  const int rank = grid.thread_rank(), size = grid.size();
  CHECK(grid.is_valid());
  numbers[rank] = rank;
  grid.sync();
  CHECK(numbers[size - 1 - rank] == size - 1 - rank);
  grid.barrier_wait(grid.barrier_arrive());
  numbers[size - 1 - rank] = -rank;
  grid.barrier_wait(grid.barrier_arrive());
  CHECK(numbers[rank] == rank + 1 - size);
  numbers[rank] = rank;
}

__global__ void __cluster_dims__(2) clusters() {
  const cg::cluster_group cluster = cg::this_cluster();
  __shared__ unsigned own;
  if (threadIdx.x == 0) own = blockIdx.x;
  cluster.sync();
  const unsigned other = cluster.block_rank() ^ 1;
  const unsigned* const theirs = cluster.map_shared_rank(&own, other);
  CHECK(*theirs == (blockIdx.x ^ 1) && cluster.query_shared_rank(theirs) == other);
  CHECK(cluster.thread_rank() == blockIdx.x % 2 * 32 + threadIdx.x);
  cluster.sync();
}

__global__ void copies(const int* numbers) {
  const cg::thread_block block = cg::this_thread_block();
  __shared__ __align__(16) int tiles[2][64];
  cg::memcpy_async(block, tiles[0], numbers, sizeof tiles[0]);
  cg::memcpy_async(block, tiles[1], 64, numbers + 65, 33);
  cg::wait_prior<1>(block);
  CHECK(tiles[0][63 - threadIdx.x] == 63 - static_cast<int>(threadIdx.x));
  cg::wait(block);
  CHECK(tiles[1][32] == 97);
  block.sync();

  int* const own = &tiles[0][2 * threadIdx.x];
  __pipeline_memcpy_async(own, numbers + 100, 8, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  CHECK(own[0] == 100 && own[1] == 0);
}

__device__ int a_at(int row, int k) { return (row * 3 + k) % 7 - 3; }
__device__ int b_at(int k, int column) { return (k * 5 + column * column) % 9 - 4; }

/// A and C are stored by rows, and D by columns.
template <int M, int N, int K, class Factor, class Stored, class Sum, class LayoutB>
__global__ void multiply() {
  constexpr bool by_rows = std::is_same_v<LayoutB, wmma::row_major>;
  constexpr int stride = 32;
  __shared__ __align__(32) Stored a[32][stride], b[32][stride];
  __shared__ __align__(32) Sum c[32][stride], d[32][stride];
  const int lane = threadIdx.x;
  for (int i = 0; i < 32; ++i) {
    a[i][lane] = a_at(i, lane);
    b[i][lane] = by_rows ? b_at(i, lane) : b_at(lane, i);
    c[i][lane] = i - 2 * lane;
  }
  __syncthreads();
  wmma::fragment<wmma::matrix_a, M, N, K, Factor, wmma::row_major> own_a;
  wmma::fragment<wmma::matrix_b, M, N, K, Factor, LayoutB> own_b;
  wmma::fragment<wmma::accumulator, M, N, K, Sum> sum;
  wmma::load_matrix_sync(own_a, a[0], stride);
  wmma::load_matrix_sync(own_b, b[0], stride);
  wmma::load_matrix_sync(sum, c[0], stride, wmma::mem_row_major);
  wmma::mma_sync(sum, own_a, own_b, sum);
  wmma::store_matrix_sync(d[0], sum, stride, wmma::mem_col_major);
  __syncthreads();
  for (int column = 0; column < N && lane < M; ++column) {
    int expected = lane - 2 * column;
    for (int k = 0; k < K; ++k) expected += a_at(lane, k) * b_at(k, column);
    CHECK(d[column][lane] == Sum(expected));
  }
}

}  // namespace

int main() {
  require_device();
  int* numbers = nullptr;
  cudaMalloc(&numbers, 128 * sizeof(int));
  wide_tiles<<<2, 256>>>();
  void* arguments[] = {static_cast<void*>(&numbers)};
  cudaLaunchCooperativeKernel(whole_grid, 4, 32, arguments);
  clusters<<<4, 32>>>();
  copies<<<1, 32>>>(numbers);
  multiply<16, 16, 16, half, half, float, wmma::col_major><<<1, 32>>>();
  multiply<32, 8, 16, half, half, half, wmma::row_major><<<1, 32>>>();
  multiply<8, 32, 16, signed char, signed char, int, wmma::row_major><<<1, 32>>>();
  multiply<16, 16, 8, wmma::precision::tf32, float, float, wmma::col_major><<<1, 32>>>();
  multiply<8, 8, 4, double, double, double, wmma::row_major><<<1, 32>>>();
  return verdict();
}
