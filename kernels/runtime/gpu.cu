// The Device interface on CUDA.
#include <cstdio>
#include <utility>

#include "kernels/runtime/check.cuh"
#include "kernels/runtime/device.hpp"

namespace kassay::cuda {
namespace {

class GpuDevice : public Device {
 public:
  explicit GpuDevice(int ordinal) : ordinal_(ordinal) {
    check(cudaSetDevice(ordinal));
    check(cudaEventCreateWithFlags(&uploaded_, cudaEventDisableTiming));
  }
  ~GpuDevice() override {
    cudaEventDestroy(uploaded_);
    for (cudaEvent_t event : events_) cudaEventDestroy(event);
  }

  Memory allocate(std::size_t bytes) override {
    void* data = nullptr;
    if (bytes > 0) check(cudaMalloc(&data, bytes));
    return {static_cast<std::byte*>(data), [](void* held) { cudaFree(held); }};
  }
  Memory allocate_pinned(std::size_t bytes) override {
    void* data = nullptr;
    if (bytes > 0) check(cudaMallocHost(&data, bytes));
    return {static_cast<std::byte*>(data), [](void* held) { cudaFreeHost(held); }};
  }
  Description describe() override {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, ordinal_));
    char pci_id[32];
    std::snprintf(pci_id, sizeof pci_id, "%04x:%02x:%02x.0", properties.pciDomainID,
                  properties.pciBusID, properties.pciDeviceID);
    return {properties.name, pci_id, properties.totalGlobalMem};
  }
  std::size_t free_bytes() override {
    std::size_t free = 0, total = 0;
    check(cudaMemGetInfo(&free, &total));
    return free;
  }

  void upload(void* to, const void* from, std::size_t bytes) override {
    if (bytes == 0) return;
    check(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice));
    // From pageable memory, the data may only have been staged. The emulator takes much longer to
    // synchronise a stream than an event.
    check(cudaEventRecord(uploaded_));
    check(cudaEventSynchronize(uploaded_));
  }
  void download(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) check(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost));
  }
  void fill(void* to, unsigned char byte, std::size_t bytes) override {
    if (bytes > 0) check(cudaMemset(to, byte, bytes));
  }
  void synchronize() override {
    check(cudaDeviceSynchronize());
    // A launch that was refused, and that its caller did not check.
    if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess) {
      throw Unlaunchable(cudaGetErrorString(status));
    }
  }

  std::shared_ptr<void> open_stream() override {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return {stream, [](cudaStream_t held) { cudaStreamDestroy(held); }};
  }

  void mark() override {
    if (marks_ == events_.size()) {
      cudaEvent_t event = nullptr;
      check(cudaEventCreate(&event));
      events_.push_back(event);
    }
    check(cudaEventRecord(events_[marks_++]));
  }
  std::vector<double> take_intervals() override {
    const std::size_t marks = std::exchange(marks_, 0);
    synchronize();  // Unlike a query of the events, this reports a kernel that failed.
    std::vector<double> seconds;
    for (std::size_t i = 1; i < marks; ++i) {
      float milliseconds = 0;
      check(cudaEventElapsedTime(&milliseconds, events_[i - 1], events_[i]));
      seconds.push_back(1e-3 * milliseconds);
    }
    return seconds;
  }

 private:
  int ordinal_;
  cudaEvent_t uploaded_ = nullptr;
  std::vector<cudaEvent_t> events_;
  std::size_t marks_ = 0;
};

}  // namespace

GpuSurvey survey_gpus() {
  GpuSurvey survey{.runtime_version = CUDART_VERSION};
  const cudaError_t status = cudaGetDeviceCount(&survey.count);
  if (status == cudaSuccess && survey.count > 0) {
    check(cudaDriverGetVersion(&survey.driver_version));
    return survey;
  }
  cudaGetLastError();  // Or the next launch would report it.
  survey.count = 0;
  survey.why_none = status == cudaErrorInsufficientDriver
                        ? "no NVIDIA driver, or one too old for this CUDA runtime"
                        : cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status);
  return survey;
}

std::unique_ptr<Device> open_gpu(int ordinal) { return std::make_unique<GpuDevice>(ordinal); }

}  // namespace kassay::cuda
