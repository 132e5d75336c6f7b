// What the stand-ins for CUB's device-wide algorithms ask of the emulator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "../cuda_runtime_api.h"

namespace kassay::emulator {

/// Queues an algorithm, which works on host copies of its operands and holds its arguments by
/// value. With no scratch space it only gives the size of that.
cudaError_t queue_cub(const char* name, void* scratch, std::size_t& scratch_bytes,
                      std::size_t count, cudaStream_t stream,
                      const std::function<void()>& algorithm);

// These are for such an algorithm, which they end by throwing if an operand is wrong.
void require_apart(const void* input, const void* output, std::size_t bytes);
void download_bytes(void* host, const void* device, std::size_t bytes);
void upload_bytes(void* device, const void* host, std::size_t bytes);

template <class T>
std::vector<T> download(const T* device, std::size_t count) {
  std::vector<T> host(count);
  download_bytes(host.data(), device, count * sizeof(T));
  return host;
}

template <class T>
void upload(T* device, const std::vector<T>& host) {
  upload_bytes(device, host.data(), host.size() * sizeof(T));
}

/// The positions of the keys, stably sorted by bits `begin_bit` up to `end_bit`.
std::vector<std::size_t> radix_order(std::vector<std::uint64_t> keys, int begin_bit, int end_bit);

}  // namespace kassay::emulator
