// A range of device memory that a copy or a library call works on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "emulator/memory/buffer.hpp"

namespace kassay::emulator {

/// Its offsets are in bytes from its own start. A race or an uninitialised read is reported, and
/// the work goes on.
class Operand {
 public:
  /// Throws a Fault unless one live buffer holds the whole range. `role` is such as "source".
  Operand(std::string_view role, const void* data, std::size_t bytes);

  /// Requires that the part is initialised, and that no concurrent work writes it.
  void read(std::size_t offset, std::size_t bytes) const;
  /// Requires that no concurrent work uses the part, which is then initialised.
  void write(std::size_t offset, std::size_t bytes) const;
  /// The check against concurrent work alone.
  void touch(std::size_t offset, std::size_t bytes, Use use) const;
  std::uint8_t* initialised() const { return buffer_->initialised.data() + start_; }

 private:
  std::string_view role_;
  Buffer* buffer_;
  std::size_t start_;
};

}  // namespace kassay::emulator
