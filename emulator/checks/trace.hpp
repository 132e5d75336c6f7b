// From code addresses to source lines.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace kassay::emulator {

struct Frame {
  std::string file;
  int line;

  auto operator<=>(const Frame&) const = default;
};

/// Innermost first, with inlined calls, and without the emulator's own code.
using Trace = std::vector<Frame>;

Trace current_trace();

/// The call that returns to this address, and those that it is inlined into.
Trace trace_of(const void* return_address);

/// Those of CUB and Thrust whose functions hold the call, such as "cub/block/block_scan.cuh".
std::vector<std::string> cccl_headers_of(const void* return_address);

/// Whether the call stands in the program's own source, and not in a library's header.
bool is_in_program(const void* return_address);

/// The innermost calls, kept cheaply in case their lines are wanted later.
class CallStack {
 public:
  /// Thrust's calls go this deep, and each one costs time.
  static constexpr std::size_t most_calls = 40;

  static CallStack current(std::size_t calls = 12);
  Trace trace() const;

 private:
  std::array<std::uintptr_t, most_calls> calls_ = {};
  std::size_t depth_ = 0, limit_ = 0;
  const void* foreign_ = nullptr;  ///< See foreign.hpp.
};

/// One indented line for each frame, each after a newline.
std::string describe(const Trace& trace);

/// The innermost frame that is not in a library's header or an array view, if there is one.
Frame most_useful(const Trace& trace);

}  // namespace kassay::emulator
