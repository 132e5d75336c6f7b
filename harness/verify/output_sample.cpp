#include "harness/verify/output_sample.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <ranges>

#include "harness/core/process/guard.hpp"
#include "harness/verify/trial.hpp"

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

std::optional<std::string> OutputSample::fault_in_sample(const Array& output) {
  const CatalogEntry& kernel = *problem_.kernel;
  const ArgumentStruct arguments = problem_.arguments();
  std::vector<Index> positions = random_positions_;
  positions.push_back(position_of_largest(output));

  // Whole arrays that are zero outside the sample, so that a mismatch names its true position.
  const Array got(output.type(), output.shape()), expected(output.type(), output.shape());
  const std::size_t width = size_of(output.type());
  for (const Index position : positions) {
    if (!expected_.contains(position)) {
      guard(suspect_of(kernel, *kernel.find(Backend::reference)), time_limit(problem_.bytes()),
            [&] { expected_[position] = kernel.reference_element(arguments.data(), position); });
    }
    expected.set_number(position, expected_.at(position));
    std::memcpy(got.data() + position * width, output.data() + position * width, width);
  }
  return compare(problem_.outputs.begin()->first, got, expected, nullptr,
                 kernel.tolerance(arguments.data()));
}

const std::optional<Array>& OutputSample::testimony_of(const Variant& witness) {
  if (!testimonies_.contains(&witness)) {
    Trial trial(problem_, witness, {.threads = default_threads()});
    guard(suspect_of(*problem_.kernel, witness), time_limit(problem_.bytes()),
          [&] { trial.run(); });
    const Array output = trial.outputs().begin()->second;
    testimonies_[&witness] = fault_in_sample(output) ? std::nullopt : std::optional(output);
  }
  return testimonies_.at(&witness);
}

const Variant& OutputSample::witness_for(const Variant& variant) {
  for (const Variant& other : problem_.kernel->variants) {
    if (other.backend == Backend::cpu && &other != &variant && testimony_of(other)) return other;
  }
  throw Failure({Cause::nothing_compared},
                "the reference gives only a sample at this size, and no other cpu variant is right "
                "on it, so the other elements have nothing to be compared with");
}

void OutputSample::require_right(const Array& output, const Variant& variant) {
  if (const auto fault = fault_in_sample(output))
    throw Failure({}, *fault + "; on a sample of the reference");
  const Variant& witness = witness_for(variant);
  // Each of the two may be off by the tolerance.
  Tolerance tolerance = problem_.kernel->tolerance(problem_.arguments().data());
  tolerance.bound *= 2;
  if (const auto fault = compare(problem_.outputs.begin()->first, output, *testimony_of(witness),
                                 nullptr, tolerance)) {
    throw Failure({}, fmt::format("{}; against the variant cpu/{}, and both are right on a sample "
                                  "of the reference",
                                  *fault, witness.name));
  }
}

std::string OutputSample::describe(const Variant& variant) {
  return fmt::format("checked on a sample: {} of {} elements, and in full against cpu/{}",
                     random_positions_.size(), problem_.outputs.begin()->second.size(),
                     witness_for(variant).name);
}

}  // namespace kassay
