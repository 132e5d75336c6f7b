// What the host's and the device's pass must agree on, and where they must differ.
#include <thread>

#include "expect.cuh"

using Ints = std::vector<int>;

__host__ __device__ inline int architecture() {
#ifdef __CUDA_ARCH__
  return __CUDA_ARCH__;
#else
  return -1;
#endif
}

__host__ __device__ int twice_architecture() { return 2 * architecture(); }

static __global__ void store_architecture(int* out) {
  out[0] = architecture();
  out[1] = twice_architecture();
}

void each_side_takes_its_branch() {
  const Array<int> out(2);
  store_architecture<<<1, 1>>>(out.data());
  EXPECT(out.values() == Ints{900, 1800});
  EXPECT(architecture() == -1 && twice_architecture() == -2);
}

int constructions = 0;
struct Counted {
  Counted() { ++constructions; }
} counted;

namespace {

template <class Function, class... Rest>
__launch_bounds__(64) __global__ void apply(int* out, Function function, Rest... rest) {
  out[threadIdx.x] = function(static_cast<int>(threadIdx.x), rest...);
}

}  // namespace

template <int N>
__global__ void store(int* out, int /*unused*/ = 0) {
  *out = N;
}
template <>
__global__ void store<2>(int* out, int /*unused*/) {
  *out = 20;
}
template __global__ void store<3>(int*, int);

extern "C" __global__ void unmangled(int* out) { *out = 7; }

void kernels_of_every_linkage_run() {
  const Array<int> out(2);
  const int step = 5;
  apply<<<1, 2>>>(out.data(), [=] __device__(int i, int base) { return base + i * step; }, 1);
  EXPECT(out.values() == Ints{1, 6});
  store<2><<<1, 1>>>(out.data());
  store<3><<<1, 1>>>(out.data() + 1);
  EXPECT(out.values() == Ints{20, 3});
  unmangled<<<1, 1>>>(out.data());
  EXPECT(out.values()[0] == 7);
}

__device__ int negate(int x) { return -x; }
__device__ int (*operation)(int) = negate;
__device__ int total = 100;
static __constant__ int table[] = {1, 2, 3};
namespace inner {
__device__ int total{1000};
}
__managed__ int managed = 4, managed_pair[2] = {5, 6};

__global__ void use_variables() {
  total += table[2] + operation(inner::total);
  managed += managed_pair[1];
}

void variables_are_shared_with_the_host() {
  const int thirty = 30;
  EXPECT_OK(cudaMemcpyToSymbol(table, &thirty, sizeof thirty, 2 * sizeof(int)));
  managed_pair[1] = 60;
  use_variables<<<1, 1>>>();
  int value = 0;
  EXPECT_OK(cudaMemcpyFromSymbol(&value, total, sizeof value));
  EXPECT(value == -870 && managed == 64);
  EXPECT_OK(cudaMemcpyFromSymbol(&value, inner::total, sizeof value));
  EXPECT(value == 1000);
}

__global__ void count(int* counter) { atomicAdd(counter, 1); }

void host_threads_share_the_device() {
  const Array<int> counter(1);
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (int i = 0; i < 200; ++i) count<<<2, 32>>>(counter.data());
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT(counter.values()[0] == 4 * 200 * 64);
}

__global__ void double_each(int* values) { values[threadIdx.x] *= 2; }

__global__ void fill_and_launch(int* values) {
  int* const own = new int(3);
  values[0] = values[1] = *own;
  delete own;
  double_each<<<1, 2>>>(values);
}

void device_code_allocates_and_launches() {
  const Array<int> values(2);
  fill_and_launch<<<1, 1>>>(values.data());
  EXPECT(values.values() == Ints{6, 6});
}

template <class Real>
__global__ void convert(const Real* reals, unsigned long long* out) {
  const Real x = reals[threadIdx.x];
  out[3 * threadIdx.x] = static_cast<unsigned>(x);
  out[3 * threadIdx.x + 1] = static_cast<unsigned long long>(x);
  out[3 * threadIdx.x + 2] = static_cast<long long>(x);
}

template <class Real>
void unsigned_conversions_saturate() {
  using Wide = std::vector<unsigned long long>;
  const Array<Real> reals(std::vector<Real>{-3, 7.5, 0x1p40, 0x1p70});
  const Array<unsigned long long> out(12);
  convert<<<1, 4>>>(reals.data(), out.data());
  EXPECT(out.values() ==
         Wide{0, 0, -3ULL, 7, 7, 7, ~0U, 1ULL << 40, 1ULL << 40, ~0U, ~0ULL, ~0ULL / 2});
}

int main() {
  require_device();
  EXPECT(constructions == 1);
  each_side_takes_its_branch();
  kernels_of_every_linkage_run();
  variables_are_shared_with_the_host();
  unsigned_conversions_saturate<float>();
  unsigned_conversions_saturate<double>();
  host_threads_share_the_device();
  device_code_allocates_and_launches();
  return verdict();
}
