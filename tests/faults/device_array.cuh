// Memory, streams and graphs for the emulator's tests.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <vector>

#include "kassay/emulator.hpp"

namespace kassay::testing {

template <class T>
class DeviceArray {
 public:
  /// Uninitialised.
  explicit DeviceArray(std::size_t size, const char* name = "array") : size_(size) {
    cudaMalloc(&data_, size * sizeof(T));
    emulator::name_buffer(data_, name);
  }
  explicit DeviceArray(const std::vector<T>& values, const char* name = "array")
      : DeviceArray(values.size(), name) {
    cudaMemcpy(data_, values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice);
    cudaStreamSynchronize(nullptr);
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data_); }

  operator T*() const { return data_; }
  T* data() const { return data_; }

  std::vector<T> to_host() const {
    std::vector<T> values(size_);
    cudaMemcpy(values.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost);
    return values;
  }

 private:
  T* data_ = nullptr;
  std::size_t size_;
};

template <class T = double>
DeviceArray<T> zeros(std::size_t size, const char* name = "array") {
  return DeviceArray<T>(std::vector<T>(size), name);
}

template <class Handle, cudaError_t (*Destroy)(Handle)>
class Owned {
 public:
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { Destroy(handle_); }

  operator Handle() const { return handle_; }

 protected:
  Handle handle_ = nullptr;
};

template <class T>
cudaError_t free_pinned(T* data) {
  return cudaFreeHost(data);
}

template <class T>
struct Pinned : Owned<T*, free_pinned<T>> {
  explicit Pinned(std::size_t size) { cudaMallocHost(&this->handle_, size * sizeof(T)); }
};

struct Stream : Owned<cudaStream_t, cudaStreamDestroy> {
  explicit Stream(unsigned flags = cudaStreamNonBlocking) {
    cudaStreamCreateWithFlags(&handle_, flags);
  }
};

struct Event : Owned<cudaEvent_t, cudaEventDestroy> {
  Event() { cudaEventCreate(&handle_); }
};

/// Makes one stream wait for what is in another.
inline void follow(cudaStream_t waiter, cudaStream_t leader) {
  const Event event;
  cudaEventRecord(event, leader);
  cudaStreamWaitEvent(waiter, event);
}

struct Captured : Owned<cudaGraph_t, cudaGraphDestroy> {
  template <class Work>
  Captured(cudaStream_t stream, Work work) {
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    work();
    cudaStreamEndCapture(stream, &handle_);
  }
};

struct Graph : Owned<cudaGraphExec_t, cudaGraphExecDestroy> {
  template <class Work>
  Graph(cudaStream_t stream, Work work) {
    cudaGraphInstantiate(&handle_, Captured(stream, work));
  }
};

}  // namespace kassay::testing
