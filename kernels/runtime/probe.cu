// The Probe interface on CUDA.
#include "kernels/runtime/launch.cuh"
#include "kernels/runtime/probe.hpp"

namespace kassay::cuda {
namespace {

/// In host memory that the device can reach.
struct Gate {
  volatile int is_open, has_expired;
};

__global__ void hold_kernel(Gate* gate, long long most_cycles) {
  const long long start = clock64();
  while (gate->is_open == 0) {
    if (clock64() - start > most_cycles) {
      gate->has_expired = 1;
      return;
    }
  }
}

__global__ void spin_kernel(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) {
  }
}

constexpr int pairs_per_thread = 4;

/// A thread's loads are independent, so that they are in flight together.
template <Traffic Kind>
__global__ void stream_kernel(const double2* from, double2* to) {
  const Index first = Index{blockIdx.x} * blockDim.x * pairs_per_thread + threadIdx.x;
  double2 pairs[pairs_per_thread] = {};
  if constexpr (Kind != Traffic::write) {
    for (int k = 0; k < pairs_per_thread; ++k) pairs[k] = from[first + k * blockDim.x];
  }
  constexpr double sign = Kind == Traffic::update ? -1 : 1;
  for (int k = 0; k < pairs_per_thread; ++k) {
    // A read stores only what the memory never holds, but the compiler cannot know that.
    if (Kind == Traffic::read && pairs[k].x + pairs[k].y != 0x1p999) continue;
    to[first + k * blockDim.x] = {sign * pairs[k].x, sign * pairs[k].y};
  }
}

constexpr int chains = 8, links = 4096;

/// Nothing is ever stored, but the compiler cannot know that.
__global__ void compute_kernel(double factor, double* never_written) {
  double sums[chains];
  for (int i = 0; i < chains; ++i) sums[i] = threadIdx.x + i;
#pragma unroll 16
  for (int link = 0; link < links; ++link) {
    for (double& sum : sums) sum = fma(sum, factor, factor);
  }
  double total = 0;
  for (const double sum : sums) total += sum;
  if (total < 0) *never_written = total;
}

int attribute(cudaDeviceAttr name) {
  int device = 0, value = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&value, name, device));
  return value;
}

/// How much to read so that a cache holds nothing else, as a size that `Probe::stream` takes.
constexpr std::size_t ballast_bytes(std::size_t cache_bytes) {
  constexpr std::size_t unit = 2 << 20;
  return (2 * cache_bytes + unit - 1) / unit * unit;
}

class GpuProbe : public Probe {
 public:
  GpuProbe() {
    check(cudaHostAlloc(&gate_, sizeof(Gate), cudaHostAllocMapped));
    check(cudaHostGetDevicePointer(&gate_on_device_, gate_, 0));
    check(cudaMalloc(&ballast_, ballast_bytes_));
    check(cudaMemset(ballast_, 0, ballast_bytes_));
    // Kernels load at their first launch, which would wait for a hold.
    idle(1);
    check(cudaDeviceSynchronize());
  }
  ~GpuProbe() override {
    cudaFree(ballast_);
    cudaFreeHost(gate_);
  }

  std::size_t cache_bytes() override { return cache_bytes_; }
  void evict(const std::vector<std::span<std::byte>>& /*arrays*/) override {
    stream(Traffic::read, 0, {reinterpret_cast<std::byte*>(ballast_), ballast_bytes_}, 1);
  }

  void hold() override {
    gate_->is_open = 0;
    gate_->has_expired = 0;
    launch(hold_kernel, {1, 1}, context_, gate_on_device_, cycles_in(0.1));
  }
  void release() override { gate_->is_open = 1; }
  bool hold_expired() override { return gate_->has_expired != 0; }

  void pace(int /*threads*/) override {
    launch(spin_kernel, {1, 1}, context_, cycles_in(pace_seconds));
  }
  double pace_limit(int /*threads*/) override { return pace_seconds / 0.75; }
  double stolen_share() override { return 0; }

  void idle(int /*threads*/) final { launch(spin_kernel, {1, 1}, context_, 0LL); }
  int loops(Traffic /*traffic*/) override { return 1; }
  void stream(Traffic traffic, int /*loop*/, std::span<std::byte> memory,
              int /*threads*/) override {
    const std::array kernels{stream_kernel<Traffic::read>, stream_kernel<Traffic::write>,
                             stream_kernel<Traffic::copy>, stream_kernel<Traffic::update>};
    auto* const pairs = reinterpret_cast<double2*>(memory.data());
    const auto all = static_cast<Index>(memory.size() / sizeof(double2));
    const Index count = traffic == Traffic::copy ? all / 2 : all;
    launch(kernels.at(static_cast<int>(traffic)), count / pairs_per_thread, context_, pairs,
           pairs + all - count);
  }
  double compute(int /*threads*/) override {
    const Index threads = Index{8192} * multiprocessors_;
    launch(compute_kernel, threads, context_, 0.5, ballast_);
    return 2.0 * chains * links * static_cast<double>(threads);
  }

 private:
  static constexpr double pace_seconds = 100e-6;

  long long cycles_in(double seconds) const { return static_cast<long long>(seconds * hertz_); }

  std::size_t cache_bytes_ = attribute(cudaDevAttrL2CacheSize);
  std::size_t ballast_bytes_ = ballast_bytes(cache_bytes_);
  double hertz_ = 1e3 * attribute(cudaDevAttrClockRate);
  int multiprocessors_ = attribute(cudaDevAttrMultiProcessorCount);
  Gate *gate_ = nullptr, *gate_on_device_ = nullptr;
  double* ballast_ = nullptr;
  Context context_;
};

}  // namespace

std::unique_ptr<Probe> open_gpu_probe() { return std::make_unique<GpuProbe>(); }

}  // namespace kassay::cuda
