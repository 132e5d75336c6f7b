#include "bench/harness/output_sample.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace kassay {
namespace {

constexpr Index sample_size = 64;

/// A NaN counts as the largest.
Index position_of_largest(const Array& array) {
  const auto* first = reinterpret_cast<const double*>(array.data());
  const Index parts = array.type() == ElementType::complex128 ? 2 : 1;
  const auto size = [](double part) { return std::isnan(part) ? HUGE_VAL : std::abs(part); };
  return (std::ranges::max_element(first, first + parts * array.size(), {}, size) - first) / parts;
}

}  // namespace

OutputSample::OutputSample(const Case& problem, std::uint64_t seed) : problem_(problem) {
  const Index size = problem.outputs.begin()->second.size();
  Generator random({}, seed);
  while (std::ssize(random_positions_) < std::min(sample_size, size)) {
    const Index position = random.integer(0, size - 1);
    if (std::ranges::count(random_positions_, position) == 0) random_positions_.push_back(position);
  }
}

std::optional<std::string> OutputSample::fault_in(const Array& output) {
  const CatalogEntry& kernel = *problem_.kernel;
  const ArgumentStruct arguments = problem_.arguments();
  std::vector<Index> positions = random_positions_;
  positions.push_back(position_of_largest(output));

  // Whole arrays that are zero outside the sample, so that a mismatch names its true position.
  const Array got(output.type(), output.shape()), expected(output.type(), output.shape());
  const std::size_t width = size_of(output.type());
  for (const Index position : positions) {
    const auto [known, is_new] = expected_.try_emplace(position);
    if (is_new) known->second = kernel.reference_element(arguments.data(), position);
    std::memcpy(expected.data() + position * width, &known->second, width);
    std::memcpy(got.data() + position * width, output.data() + position * width, width);
  }
  const std::optional<std::string> mismatch = compare(
      problem_.outputs.begin()->first, got, expected, nullptr, kernel.tolerance(arguments.data()));
  return mismatch ? std::optional(*mismatch + "; " + describe()) : std::nullopt;
}

std::string OutputSample::describe() const {
  return fmt::format("checked on a sample: {} of {} elements at random, and the largest",
                     random_positions_.size(), problem_.outputs.begin()->second.size());
}

}  // namespace kassay
