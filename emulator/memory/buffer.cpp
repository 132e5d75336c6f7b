#include "emulator/memory/buffer.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <cstring>
#include <new>
#include <utility>

#include "emulator/memory/heap.hpp"
#include "emulator/memory/variables.hpp"

namespace kassay::emulator {

void prefer_huge_pages(void* data, std::size_t bytes) {
  constexpr std::size_t huge = 2 << 20;
  if (std::align(huge, huge, data, bytes) != nullptr)
    madvise(data, bytes / huge * huge, MADV_HUGEPAGE);
}

Flags::Flags(std::size_t count, bool are_set)
    : data_(static_cast<std::uint8_t*>(std::calloc(count + 1, 1))) {
  if (!data_) throw std::bad_alloc();
  prefer_huge_pages(data(), count);
  if (are_set) std::memset(data(), 1, count);
}

Buffer::Buffer(Space space, std::string name, const volatile void* data, std::size_t size,
               bool starts_initialised)
    : start(reinterpret_cast<std::uintptr_t>(data)),
      size(size),
      initialised(size, starts_initialised),
      history(size),
      is_shared(space == Space::shared),
      space(space),
      name(std::move(name)) {}

std::string Buffer::describe(std::string_view use, std::size_t offset, std::size_t bytes) const {
  const std::string_view noun = space == Space::shared ? "shared memory" : "buffer";
  const Frame place = most_useful(origin.trace());
  const std::string allocated =
      place.line == 0 ? "" : fmt::format(", allocated at {}:{}", place.file, place.line);
  return fmt::format("{} of {} bytes at offset {} of {}{} '{}' ({} bytes{})", use, bytes,
                     static_cast<std::ptrdiff_t>(offset), freed ? "freed " : "", noun, name, size,
                     allocated);
}

Fault Buffer::range_fault(std::string_view use, std::size_t offset, std::size_t bytes) const {
  if (is_out_of_reach && !freed) {
    return {Kind::overrun,
            fmt::format("{}, which is on device {}; this device has no peer access to it",
                        describe(use, offset, bytes), device)};
  }
  if (is_shared && freed)
    return {Kind::use_after_free, describe(use, offset, bytes) + ", whose block has ended"};
  return {freed ? Kind::use_after_free : Kind::overrun, describe(use, offset, bytes)};
}

Buffer* find_buffer(const void* address) {
  if (Buffer* const allocation = heap.find(address)) return allocation;
  if (Buffer* const allocation = host_heap.find(address)) return allocation;
  return find_variable(address);
}

void name_buffer(const void* device_pointer, std::string name) {
  if (Buffer* buffer = find_buffer(device_pointer)) {
    buffer->name = std::move(name);
    buffer->origin = {};
  }
}

}  // namespace kassay::emulator
