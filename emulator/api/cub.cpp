// The uninstrumented half of the CUB stand-ins.
#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "emulator/api/call.hpp"
#include "emulator/api/operand.hpp"
#include "emulator/api/streams.hpp"
#include "emulator/include/emulated/library.hpp"
#include "emulator/runtime/variation.hpp"

namespace kassay::emulator {

cudaError_t queue_cub(const char* name, void* scratch, std::size_t& scratch_bytes,
                      std::size_t count, cudaStream_t stream,
                      const std::function<void()>& algorithm) {
  // It grows with the count, as CUB's does, so that space sized for a smaller problem is refused.
  const std::size_t needed = count + 1;
  if (scratch == nullptr) {
    scratch_bytes = needed;
    return cudaSuccess;
  }
  const auto run = [=, bytes = scratch_bytes] {
    const Operand space("scratch space", scratch, bytes);
    space.touch(0, needed, Use::write);
    fill_undefined(scratch, needed);
    std::memset(space.initialised(), 0, needed);
    algorithm();
    count_library_call(name);
  };
  return checked_call(name, [&] {
    if (scratch_bytes < needed) return cudaErrorInvalidValue;
    submit(stream, name, run, count);
    return cudaSuccess;
  });
}

void require_apart(const void* input, const void* output, std::size_t bytes) {
  const auto a = reinterpret_cast<std::uintptr_t>(input);
  const auto b = reinterpret_cast<std::uintptr_t>(output);
  if (std::max(a, b) - std::min(a, b) < bytes) {
    throw Fault{Kind::invalid_call, "an input and its output overlap"};
  }
}

void download_bytes(void* host, const void* device, std::size_t bytes) {
  if (bytes == 0) return;
  Operand("input", device, bytes).read(0, bytes);
  std::memcpy(host, device, bytes);
}

void upload_bytes(void* device, const void* host, std::size_t bytes) {
  if (bytes == 0) return;
  Operand("output", device, bytes).write(0, bytes);
  std::memcpy(device, host, bytes);
}

std::vector<std::size_t> radix_order(std::vector<std::uint64_t> keys, int begin_bit, int end_bit) {
  const auto bits_below = [](int bit) { return bit == 64 ? ~0ULL : (1ULL << bit) - 1; };
  for (std::uint64_t& key : keys) key &= bits_below(end_bit) & ~bits_below(begin_bit);
  std::vector<std::size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(keys[i], i); });
  return order;
}

}  // namespace kassay::emulator
