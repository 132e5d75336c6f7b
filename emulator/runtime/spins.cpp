#include "emulator/runtime/spins.hpp"

#include <cstdint>
#include <cstring>
#include <iterator>

#include "emulator/include/emulated/cooperation.hpp"
#include "emulator/runtime/block.hpp"

namespace kassay::emulator {
namespace {

struct Poll {
  const void* address;
  std::uint64_t bits;
};

constinit Poll last_polls[4096] = {};

/// Clears what earlier calls left below the caller, or two pauses in one state would look
/// different.
[[gnu::noinline]] void clear_stack() {
  char bytes[256] = {};
  asm volatile("" : : "r"(bytes) : "memory");
}

constinit long long cycles = 0;

}  // namespace

void note_poll(const void* address, std::size_t size) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < size; i += 4) {
    std::uint32_t word = 0;
    const char* const part = static_cast<const char*>(address) + i;
    size >= 4 ? std::memcpy(&word, part, 4) : std::memcpy(&word, part, size);
    bits = (bits << 31 | bits >> 33) ^ word;
  }
  const std::uintptr_t number = reinterpret_cast<std::uintptr_t>(address) / 4;
  Poll& last = last_polls[(number ^ number >> 12 ^ number >> 24) % std::size(last_polls)];
  const bool is_stale = last.address == address && last.bits == bits;
  last = {address, bits};
  running.news += !is_stale;
  running_block().threads[running.order.thread].polled = address;
  idleness[running.order.thread] += is_stale ? stale_poll : 1;
}

void pause_idle_thread(const void* site, const void* address) {
  if (!running.on_device()) return;
  idleness[running.order.thread] = 0;
  clear_stack();
  pause_thread(site, address);
}

void yield_thread() {
  clear_stack();
  pause_thread(__builtin_return_address(0));
}

}  // namespace kassay::emulator

using namespace kassay::emulator;

long long clock64() {
  ++running.stores[0];  // A spin that reads the clock is no deadlock, since it may time out.
  return cycles += 1 << 20;
}

void __nanosleep(unsigned nanoseconds) {
  cycles += 2LL * nanoseconds;
  if (!running.on_device()) return;
  idleness[running.order.thread] += stale_poll;
  pause_if_idle(__builtin_return_address(0), running_block().threads[running.order.thread].polled);
}
