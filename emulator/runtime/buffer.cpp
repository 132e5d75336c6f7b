#include "emulator/runtime/buffer.hpp"

#include <fmt/format.h>

#include <utility>

#include "emulator/runtime/heap.hpp"
#include "emulator/runtime/variables.hpp"

namespace kassay::emulator {

Buffer::Buffer(Space space, std::string name, const volatile void* data, std::size_t size,
               bool starts_initialised)
    : start(reinterpret_cast<std::uintptr_t>(data)),
      size(size),
      space(space),
      initialised(size, starts_initialised),
      history(size),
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
  return {freed ? Kind::use_after_free : Kind::overrun, describe(use, offset, bytes)};
}

Buffer* find_buffer(const void* address) {
  Buffer* const allocation = heap.find(address);
  return allocation != nullptr ? allocation : find_variable(address);
}

void name_buffer(const void* device_pointer, std::string name) {
  if (Buffer* buffer = find_buffer(device_pointer)) {
    buffer->name = std::move(name);
    buffer->origin = {};
  }
}

}  // namespace kassay::emulator
