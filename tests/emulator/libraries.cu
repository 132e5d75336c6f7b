#include <cublas_v2.h>
#include <cufft.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <numeric>

#include "tests/emulator/libraries.hpp"
#include "tests/faults/device_array.cuh"

namespace kassay::programs {

using testing::DeviceArray;
using testing::follow;
using testing::Stream;
using testing::zeros;

namespace {

__global__ void __launch_bounds__(96) bounded(Gemm /*unused*/) {}

__global__ void add_to(double* x, double amount) { *x += amount; }

/// Asks a CUB algorithm for its scratch size, then runs it.
template <class Algorithm>
void with_scratch(Algorithm algorithm) {
  size_t bytes = 0;
  algorithm(nullptr, bytes);
  algorithm(DeviceArray<char>(bytes).data(), bytes);
}

template <class Key>
std::vector<int> sorted_positions(const std::vector<Key>& keys, int begin_bit, int end_bit) {
  const int n = keys.size();
  std::vector<int> positions(n);
  std::iota(positions.begin(), positions.end(), 0);
  const DeviceArray<Key> keys_in(keys), keys_out(n);
  const DeviceArray<int> in(positions), out(n);
  with_scratch([&](void* scratch, size_t& bytes) {
    cub::DeviceRadixSort::SortPairs(scratch, bytes, keys_in.data(), keys_out.data(), in.data(),
                                    out.data(), n, begin_bit, end_bit);
  });
  return out.to_host();
}

}  // namespace

bool has_device() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

Values copy_columns(const Values& matrix) {
  constexpr size_t element = sizeof(double);
  const DeviceArray<double> whole(matrix), part(6);
  cudaDeviceSynchronize();
  double* pinned = nullptr;
  cudaMallocHost(&pinned, 6 * element);
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaMemcpy2DAsync(part, 2 * element, whole + 1, 4 * element, 2 * element, 3,
                    cudaMemcpyDeviceToDevice, stream);
  cudaMemsetAsync(part + 5, 0, element, stream);
  cudaMemcpyAsync(pinned, part, 6 * element, cudaMemcpyDefault, stream);
  cudaStreamSynchronize(stream);
  cudaStreamDestroy(stream);
  Values columns(pinned, pinned + 6);
  cudaFreeHost(pinned);
  return columns;
}

double add_in_ordered_streams() {
  const auto x = zeros(2);
  cudaDeviceSynchronize();
  const Stream blocking(cudaStreamDefault), first, second, relay;
  const testing::Event done;
  const testing::Pinned<double> host(1);
  add_to<<<1, 1>>>(x, 1);
  add_to<<<1, 1, 0, blocking>>>(x, 2);
  add_to<<<1, 1>>>(x, 4);
  follow(relay, nullptr);
  follow(first, relay);
  add_to<<<1, 1, 0, first>>>(x, 8);
  cudaMemsetAsync(x + 1, 0, sizeof(double), second);  // Its neighbour needs no order.
  cudaStreamSynchronize(first);
  add_to<<<1, 1, 0, second>>>(x, 16);
  cudaMemcpyAsync(host, x, sizeof(double), cudaMemcpyDeviceToHost, second);
  cudaEventRecord(done, second);
  cudaEventSynchronize(done);
  host[0] += 32;
  add_to<<<1, 1, 0, first>>>(host, 64);
  cudaDeviceSynchronize();
  return host[0];
}

Values replay_graph() {
  const auto x = zeros(3);
  const Stream origin, branch;
  double amount = 1;
  const auto work = [&] {
    follow(branch, origin);
    add_to<<<1, 1, 0, origin>>>(x, amount);
    add_to<<<1, 1, 0, branch>>>(x + 1, amount);
    follow(origin, branch);
    cudaMemcpyAsync(x + 2, x + 1, sizeof(double), cudaMemcpyDeviceToDevice, origin);
  };
  Values seen;
  const auto look = [&] {
    cudaDeviceSynchronize();
    seen.push_back(x.to_host()[2]);
  };
  const testing::Graph graph(origin, work);
  look();
  amount = 10;
  cudaGraphLaunch(graph, origin);
  cudaGraphLaunch(graph, branch);
  look();
  cudaGraphExecUpdateResultInfo info{};
  cudaGraphExecUpdate(graph, testing::Captured(origin, work), &info);
  cudaGraphLaunch(graph, nullptr);
  look();
  const testing::Captured shorter(origin, [&] { add_to<<<1, 1, 0, origin>>>(x, 1); });
  seen.push_back(cudaGraphExecUpdate(graph, shorter, &info) == cudaErrorGraphExecUpdateFailure);
  cudaGetLastError();
  return seen;
}

Values libraries_in_graph() {
  const DeviceArray<float> keys(4), sorted(4), product(1);
  const Stream stream;
  size_t bytes = 0;
  cub::DeviceRadixSort::SortKeys(nullptr, bytes, keys.data(), sorted.data(), 4);
  const DeviceArray<char> scratch(bytes);
  cufftHandle plan = 0;
  cufftPlan1d(&plan, 2, CUFFT_C2C, 1);
  cufftSetStream(plan, stream);
  cublasHandle_t blas = nullptr;
  cublasCreate(&blas);
  cublasSetStream(blas, stream);
  float alpha = 2, beta = 0;
  const testing::Graph graph(stream, [&] {
    cub::DeviceRadixSort::SortKeys(scratch, bytes, keys.data(), sorted.data(), 4, 0, 32, stream);
    auto* const pairs = reinterpret_cast<cufftComplex*>(sorted.data());
    cufftExecC2C(plan, pairs, pairs, CUFFT_FORWARD);
    cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 4, &alpha, sorted, 1, sorted, 4, &beta,
                product, 1);
  });
  alpha = 100;
  const float unsorted[] = {4, 1, 3, 2};
  cudaMemcpyAsync(keys, unsorted, sizeof unsorted, cudaMemcpyHostToDevice, stream);
  cudaGraphLaunch(graph, stream);
  cudaStreamSynchronize(stream);
  cublasDestroy(blas);
  cufftDestroy(plan);
  std::vector<float> results = sorted.to_host();
  results.push_back(product.to_host()[0]);
  return {results.begin(), results.end()};
}

int threads_allowed_by_launch_bounds() {
  cudaFuncAttributes attributes{};
  cudaFuncGetAttributes(&attributes, bounded);
  return attributes.maxThreadsPerBlock;
}

Complexes fft(const FftBatch& batch, const Complexes& input) {
  std::vector<int> lengths = batch.lengths;
  int* const embed = batch.embed ? lengths.data() : nullptr;
  cufftHandle plan = 0;
  cufftPlanMany(&plan, lengths.size(), lengths.data(), embed, batch.stride, batch.distance, embed,
                batch.stride, batch.distance, CUFFT_Z2Z, batch.batch);
  cufftSetStream(plan, nullptr);
  const DeviceArray<std::complex<double>> in(input), separate(input.size());
  const auto& out = batch.in_place ? in : separate;
  cufftExecZ2Z(plan, reinterpret_cast<cufftDoubleComplex*>(in.data()),
               reinterpret_cast<cufftDoubleComplex*>(out.data()),
               batch.sign < 0 ? CUFFT_FORWARD : CUFFT_INVERSE);
  Complexes output = out.to_host();
  cufftDestroy(plan);
  return output;
}

Values gemm(const Gemm& shape, const Values& a, const Values& b, const Values& c) {
  const auto [transpose_a, m, n, k, lda, ldb, ldc, beta, batch] = shape;
  const DeviceArray<double> left(a), right(b), product(c);
  const cublasOperation_t operation = transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N;
  const double alpha = 2;
  cublasHandle_t blas = nullptr;
  cublasCreate(&blas);
  cublasSetStream(blas, nullptr);
  const cublasStatus_t status =
      batch == 1 ? cublasDgemm(blas, operation, CUBLAS_OP_N, m, n, k, &alpha, left, lda, right, ldb,
                               &beta, product, ldc)
                 : cublasDgemmStridedBatched(blas, operation, CUBLAS_OP_N, m, n, k, &alpha, left,
                                             lda, a.size() / batch, right, ldb, 0, &beta, product,
                                             ldc, c.size() / batch, batch);
  cublasDestroy(blas);
  return status == CUBLAS_STATUS_SUCCESS ? product.to_host() : Values();
}

std::vector<int> sort_order(const std::vector<int>& keys, int begin_bit, int end_bit) {
  return sorted_positions(keys, begin_bit, end_bit);
}

std::vector<int> sort_order_of_reals(const Values& keys) { return sorted_positions(keys, 0, 64); }

std::vector<int> prefix_sum(const std::vector<int>& items, bool inclusive) {
  const DeviceArray<int> x(items);
  const int n = items.size();
  with_scratch([&](void* scratch, size_t& bytes) {
    return inclusive ? cub::DeviceScan::InclusiveSum(scratch, bytes, x.data(), x.data(), n)
                     : cub::DeviceScan::ExclusiveSum(scratch, bytes, x.data(), x.data(), n);
  });
  return x.to_host();
}

}  // namespace kassay::programs
