// What the self-checking programs share.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

#define EXPECT(...) expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define EXPECT_OK(...) EXPECT((__VA_ARGS__) == 0)

inline int failures = 0;

inline void expect(bool holds, const char* text, const char* file, int line) {
  if (holds) return;
  std::printf("%s:%d: expected %s\n", file, line, text);
  ++failures;
}

/// Ends a program that has no device with the status of a skip.
inline void require_device() {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) std::exit(77);
}

/// The last line of `main`.
inline int verdict() {
  EXPECT_OK(cudaDeviceSynchronize());
  EXPECT_OK(cudaGetLastError());
  std::puts(failures == 0 ? "passed" : "failed");
  return failures != 0;
}

/// Device memory, which starts as zeros or as a copy of some values.
template <class T>
class Array {
 public:
  explicit Array(const std::vector<T>& values) : size_(values.size()) {
    EXPECT_OK(cudaMalloc(&data_, size_ * sizeof(T)));
    EXPECT_OK(cudaMemcpy(data_, values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
  }
  explicit Array(std::size_t size) : Array(std::vector<T>(size)) {}
  Array(const Array&) = delete;
  ~Array() { cudaFree(data_); }

  T* data() const { return data_; }

  std::vector<T> values() const {
    std::vector<T> values(size_);
    EXPECT_OK(cudaMemcpy(values.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  T* data_ = nullptr;
  std::size_t size_;
};
