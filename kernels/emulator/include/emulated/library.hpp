// What the stand-ins for CUB's templates ask of the emulator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "../cuda_runtime_api.h"

namespace kassay::emulator {

/// One call of a CUB algorithm, which works on host copies of its checked operands. After an error,
/// or if the caller only asked for the size of the scratch space, it reads and writes nothing.
class CubCall {
 public:
  CubCall(const char* name, void* scratch, std::size_t& scratch_bytes, std::size_t count,
          cudaStream_t stream);

  template <class T>
  std::vector<T> read(const T* device) {
    std::vector<T> host(count_);
    download(host.data(), device, count_ * sizeof(T));
    return host;
  }
  template <class T>
  void write(T* device, const std::vector<T>& host) {
    upload(device, host.data(), count_ * sizeof(T));
  }
  void require_apart(const void* input, const void* output, std::size_t element_size);
  cudaError_t status() const { return status_; }

 private:
  void download(void* host, const void* device, std::size_t bytes);
  void upload(void* device, const void* host, std::size_t bytes);
  template <class Action>
  void attempt(Action action);

  const char* name_;
  std::size_t count_ = 0;
  cudaError_t status_ = cudaSuccess;
};

/// The positions of the keys, stably sorted by bits `begin_bit` up to `end_bit`.
std::vector<std::size_t> radix_order(std::vector<std::uint64_t> keys, int begin_bit, int end_bit);

}  // namespace kassay::emulator
