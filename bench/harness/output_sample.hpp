// Checks part of an output, where the reference would take too long over all of it.
#pragma once

#include "bench/harness/case.hpp"

namespace kassay {

/// The sample is a few elements at random, and the largest of the result. That one exposes an
/// element anywhere that is unwritten, NaN or far too large, and gives a peaked output its scale.
class OutputSample {
 public:
  OutputSample(const Case& problem, std::uint64_t seed);

  /// Says where the kernel's one output differs from the reference.
  std::optional<std::string> fault_in(const Array& output);

  /// Such as "checked on a sample: 64 of 4096 elements at random, and the largest".
  std::string describe() const;

 private:
  const Case& problem_;
  std::vector<Index> random_positions_;
  std::map<Index, Complex> expected_;
};

}  // namespace kassay
