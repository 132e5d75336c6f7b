#include "emulator/memory/heap.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "emulator/runtime/variation.hpp"

namespace kassay::emulator {
namespace {

/// Null if there is no room for it.
void* reserve(std::size_t bytes, int protection) {
  void* const start =
      mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return start != MAP_FAILED ? start : nullptr;
}

/// Under a limit on address space, it leaves most of that to the program.
std::size_t range_to_reserve() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  return std::min<std::size_t>(std::size_t{1} << 38, limit.rlim_cur / 3);
}

void protect(std::uintptr_t start, std::size_t bytes, int protection) {
  if (bytes != 0 && mprotect(reinterpret_cast<void*>(start), bytes, protection) != 0) {
    throw std::system_error(errno, std::generic_category(), "protecting emulated device memory");
  }
}

std::size_t quarantine_length(std::size_t slot) {
  return std::clamp<std::size_t>((std::size_t{1} << 30) / slot, 1, 64);
}

}  // namespace

struct Heap::Lists {
  std::map<std::size_t, std::deque<Buffer*>> freed;  ///< By the size of their slots, oldest first.
  std::set<Buffer*> live;
  /// The start and size of each range that the host may not touch just now.
  std::vector<std::pair<std::uintptr_t, std::size_t>> closed;
  std::size_t calls_to_close = 0;
};

Heap::Lists& Heap::lists() { return *(lists_ != nullptr ? lists_ : lists_ = new Lists); }

std::size_t Heap::capacity() {
  static const std::size_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 4;
  return bytes;
}

Buffer* Heap::allocate(std::size_t bytes) {
  if (bytes > available()) return nullptr;
  open();
  const std::size_t slot = std::max(smallest_slot, std::bit_ceil(2 * bytes));
  std::deque<Buffer*>& reusable = lists().freed[slot];
  Buffer* buffer = reusable.size() > quarantine_length(slot) ? nullptr : add_slot(slot);
  if (buffer == nullptr && !reusable.empty()) {
    buffer = reusable.front();
    reusable.pop_front();
  }
  if (buffer == nullptr) return nullptr;
  void* const data = reinterpret_cast<void*>(buffer->start);
  *buffer =
      Buffer(Space::global, "allocation " + std::to_string(++allocations_), data, bytes, false);
  prefer_huge_pages(data, bytes);
  fill_undefined(data, bytes);
  allocated_ += bytes;
  lists().live.insert(buffer);
  return buffer;
}

Buffer* Heap::add_slot(std::size_t slot) {
  if (owners_ == nullptr) {
    range_ = range_to_reserve();
    start_ = reinterpret_cast<std::uintptr_t>(reserve(range_, PROT_NONE));
    owners_ = static_cast<Buffer**>(
        reserve(range_ / smallest_slot * sizeof(void*), PROT_READ | PROT_WRITE));
  }
  if (start_ == 0 || owners_ == nullptr || slot > range_ - used_) return nullptr;
  protect(start_ + used_, slot, PROT_READ | PROT_WRITE);
  auto* const buffer = new Buffer;
  buffer->start = start_ + used_ + slot / 4;
  std::fill_n(owners_ + used_ / smallest_slot, slot / smallest_slot, buffer);
  used_ += slot;
  return buffer;
}

void Heap::release(Buffer& buffer) {
  const std::size_t slot = std::max(smallest_slot, std::bit_ceil(2 * buffer.size));
  if (slot > smallest_slot) madvise(reinterpret_cast<void*>(buffer.start), slot / 2, MADV_DONTNEED);
  buffer.freed = true;
  buffer.initialised = Flags();
  buffer.history = History();
  allocated_ -= buffer.size;
  lists().live.erase(&buffer);
  lists().freed[slot].push_back(&buffer);
}

void Heap::open() {
  for (const auto& [start, bytes] : lists().closed) protect(start, bytes, PROT_READ | PROT_WRITE);
  lists().closed.clear();
}

void Heap::close() {
  if (!lists().closed.empty()) return;
  // A long program would spend most of its time here, and a fault soon repeats.
  constexpr std::size_t period = 64;
  const std::size_t calls = lists().calls_to_close++;
  if (goes_on_after_findings && calls > period && calls % period != 0) return;
  // One call would walk the page tables of every slot that was ever used.
  constexpr std::size_t most_calls = 64;
  if (lists().live.size() > most_calls) {
    lists().closed.emplace_back(start_, used_);
  } else {
    for (const Buffer* buffer : lists().live)
      lists().closed.emplace_back(buffer->start, buffer->size);
  }
  for (const auto& [start, bytes] : lists().closed) protect(start, bytes, PROT_NONE);
}

}  // namespace kassay::emulator
