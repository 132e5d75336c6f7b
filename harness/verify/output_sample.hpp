// Checks an output of which the reference can afford only a few elements.
#pragma once

#include "harness/core/case.hpp"

namespace kassay {

/// The reference gives a few elements at random, and the largest of the result, which gives a
/// peaked output its scale. All the elements are then compared with those of a witness: another
/// variant, on the cpu, that is right on the sample.
class OutputSample {
 public:
  OutputSample(const Case& problem, std::uint64_t seed);

  /// Throws Failure if the kernel's one output is wrong, or if no other variant can tell.
  void require_right(const Array& output, const Variant& variant);

  /// How a variant was checked.
  std::string describe(const Variant& variant);

 private:
  std::optional<std::string> fault_in_sample(const Array& output);
  /// Empty if the variant is wrong on the sample.
  const std::optional<Array>& testimony_of(const Variant& witness);
  const Variant& witness_for(const Variant& variant);

  const Case& problem_;
  std::vector<Index> random_positions_;
  std::map<Index, Complex> expected_;
  std::map<const Variant*, std::optional<Array>> testimonies_;
};

}  // namespace kassay
