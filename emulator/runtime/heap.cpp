#include "emulator/runtime/heap.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <system_error>

#include "emulator/runtime/variation.hpp"

namespace kassay::emulator {
namespace {

constexpr std::size_t address_range = std::size_t{1} << 38;

void* reserve(std::size_t bytes, int protection) {
  void* const start =
      mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "reserving emulated device memory");
  }
  return start;
}

void protect(std::uintptr_t start, std::size_t bytes, int protection) {
  if (bytes != 0 && mprotect(reinterpret_cast<void*>(start), bytes, protection) != 0) {
    throw std::system_error(errno, std::generic_category(), "protecting emulated device memory");
  }
}

/// The buffers that were freed from slots of this size, oldest first.
std::deque<Buffer*>& freed(std::size_t slot) {
  static auto& by_size = *new std::map<std::size_t, std::deque<Buffer*>>;
  return by_size[slot];
}

std::set<Buffer*>& live() {
  static auto& buffers = *new std::set<Buffer*>;
  return buffers;
}

/// The start and size of each range that the host may not touch just now.
std::vector<std::pair<std::uintptr_t, std::size_t>>& closed() {
  static auto& ranges = *new std::vector<std::pair<std::uintptr_t, std::size_t>>;
  return ranges;
}

std::size_t quarantine_length(std::size_t slot) {
  return std::clamp<std::size_t>((std::size_t{1} << 30) / slot, 1, 64);
}

}  // namespace

std::size_t Heap::capacity() {
  static const std::size_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 8;
  return bytes;
}

Buffer* Heap::allocate(std::size_t bytes) {
  if (bytes > available()) return nullptr;
  open();
  const std::size_t slot = std::max(smallest_slot, std::bit_ceil(2 * bytes));
  std::deque<Buffer*>& reusable = freed(slot);
  Buffer* buffer = nullptr;
  if (reusable.size() > quarantine_length(slot)) {
    buffer = reusable.front();
    reusable.pop_front();
  } else {
    buffer = add_slot(slot);
  }
  if (buffer == nullptr) return nullptr;
  void* const data = reinterpret_cast<void*>(buffer->start);
  *buffer =
      Buffer(Space::global, "allocation " + std::to_string(++allocations_), data, bytes, false);
  fill_undefined(data, bytes);
  allocated_ += bytes;
  live().insert(buffer);
  return buffer;
}

Buffer* Heap::add_slot(std::size_t slot) {
  if (owners_ == nullptr) {
    start_ = reinterpret_cast<std::uintptr_t>(reserve(address_range, PROT_NONE));
    owners_ = static_cast<Buffer**>(
        reserve(address_range / smallest_slot * sizeof(void*), PROT_READ | PROT_WRITE));
  }
  if (slot > address_range - used_) return nullptr;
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
  buffer.initialised = std::vector<std::uint8_t>();
  buffer.history = History();
  allocated_ -= buffer.size;
  live().erase(&buffer);
  freed(slot).push_back(&buffer);
}

void Heap::release_all() {
  while (!live().empty()) release(**live().begin());
}

void Heap::open() {
  for (const auto& [start, bytes] : closed()) protect(start, bytes, PROT_READ | PROT_WRITE);
  closed().clear();
}

void Heap::close() {
  if (!closed().empty()) return;
  // One call would walk the page tables of every slot that was ever used.
  constexpr std::size_t most_calls = 64;
  if (live().size() > most_calls) {
    closed().emplace_back(start_, used_);
  } else {
    for (const Buffer* buffer : live()) closed().emplace_back(buffer->start, buffer->size);
  }
  for (const auto& [start, bytes] : closed()) protect(start, bytes, PROT_NONE);
}

}  // namespace kassay::emulator
