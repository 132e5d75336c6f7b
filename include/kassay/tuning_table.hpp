// The tables that `kassay tune` writes, for programs that call the kernels themselves.
#pragma once

#include <map>

#include "kassay/context.hpp"

namespace kassay {

/// What won on one device, for each kernel and problem that was tuned.
class TuningTable {
 public:
  /// `json` is the text of a table. `device` is cudaDeviceProp's name, or `cpu::device_name()`.
  /// Throws std::invalid_argument if that is no table, or has nothing for the device.
  TuningTable(std::string_view json, std::string_view device);

  struct Choice {
    std::string variant;
    std::map<std::string, int> values;
  };

  struct Problem {
    /// Its name in the catalog, such as "particles.gather".
    std::string_view kernel;
    /// The size of all of its arrays together.
    double bytes;
    /// Empty for the fastest.
    std::string_view variant = {};
    /// Such as "N:1000/cloud:uniform". A problem that was tuned on this very input is nearest.
    std::string_view input = {};
  };

  /// What won on the nearest problem and thread count, or null if the table has no such kernel or
  /// variant.
  const Choice* find(const Problem& problem, int threads = 1) const;

  /// Finds that, and makes its values the context's only ones. Call the variant that it names.
  const Choice* apply(const Problem& problem, Context& context) const;

 private:
  struct Tuned {
    std::string input;
    double bytes;
    int threads;
    /// One for each variant, the fastest first.
    std::vector<Choice> choices;
  };

  std::map<std::string, std::vector<Tuned>, std::less<>> kernels_;
};

namespace cpu {
/// The processor's name.
std::string device_name();
}  // namespace cpu

}  // namespace kassay
