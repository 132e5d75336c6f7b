#include "bench/harness/output_sample.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <ranges>

namespace kassay {
namespace {

constexpr Index sample_size = 64;

/// A NaN counts as the largest.
Index position_of_largest(const Array& array) {
  const auto size = [&](Index i) {
    const auto [re, im] = array.number(i);
    return std::isnan(re + im) ? HUGE_VAL : std::max(std::abs(re), std::abs(im));
  };
  return std::ranges::max(std::views::iota(Index{0}, array.size()), {}, size);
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
    expected.set_number(position, known->second);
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
