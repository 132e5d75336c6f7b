// Device memory for the emulator's tests.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <vector>

#include "kernels/emulator/emulator.hpp"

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

}  // namespace kassay::testing
