#include "emulator/api/operand.hpp"

#include <fmt/format.h>

#include <cstring>

#include "emulator/runtime/variation.hpp"
#include "emulator/runtime/work.hpp"

namespace kassay::emulator {

Operand::Operand(std::string_view role, const void* data, std::size_t bytes)
    : role_(role), buffer_(find_buffer(data)) {
  if (buffer_ == nullptr) {
    throw Fault{Kind::host_pointer, fmt::format("{} {} is not device memory", role, data)};
  }
  start_ = buffer_->offset_of(data);
  if (!buffer_->holds(start_, bytes)) throw buffer_->range_fault(role, start_, bytes);
}

void Operand::touch(std::size_t offset, std::size_t bytes, Use use) const {
  emulator::touch(*buffer_, start_ + offset, bytes, use, role_);
}

void Operand::read(std::size_t offset, std::size_t bytes) const {
  touch(offset, bytes, Use::read);
  if (tolerates_undefined_values) return;
  if (const void* first = std::memchr(initialised() + offset, 0, bytes)) {
    const auto byte = static_cast<const std::uint8_t*>(first) - buffer_->initialised.data();
    report_in_work({Kind::uninitialised_read,
                    fmt::format("{}, of which the byte at offset {} was never written",
                                buffer_->describe(role_, start_ + offset, bytes), byte)});
  }
}

void Operand::write(std::size_t offset, std::size_t bytes) const {
  touch(offset, bytes, Use::write);
  std::memset(initialised() + offset, 1, bytes);
}

}  // namespace kassay::emulator
