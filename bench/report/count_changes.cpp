#include "bench/report/count_changes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

namespace kassay {
namespace {

using emulator::Counts;
using emulator::KernelCounts;

/// Lines move, and so do checkouts. So the blame goes by waste where that has grown, and a file
/// goes by its last name.
std::string place_to_blame(const KernelCounts& before, const KernelCounts& after,
                           const emulator::Gated& gated) {
  const auto waste = [&](const Counts& counts) {
    return counts.*gated.count - (gated.least ? counts.*gated.least : 0);
  };
  const bool wastes_more = waste(after.total) > waste(before.total);
  const auto measure = [&](const Counts& counts) {
    return wastes_more ? waste(counts) : counts.*gated.count;
  };
  const auto key_of = [](const auto& place) {
    return std::pair(std::filesystem::path(place.first).filename(), place.second);
  };
  std::map<std::pair<std::filesystem::path, int>, Index> was;
  for (const auto& [place, counts] : before.lines) was[key_of(place)] += measure(counts);
  const auto worst = std::ranges::max_element(after.lines, {}, [&](const auto& line) {
    return measure(line.second) - was[key_of(line.first)];
  });
  return worst == after.lines.end() ? ""
                                    : fmt::format("{}:{}", worst->first.first, worst->first.second);
}

void add_changes(Comparison& comparison, const std::string& name, const KernelCounts& before,
                 const KernelCounts& after) {
  if (before.inputs != after.inputs) {
    throw Incomparable(fmt::format("{} was counted on {}, and then on {}", name,
                                   fmt::join(before.inputs, ", "), fmt::join(after.inputs, ", ")));
  }
  ++comparison.compared;
  const double factor = 1 + comparison.rules.threshold;
  for (const emulator::Gated& gated : emulator::gated_counts()) {
    const Index was = before.total.*gated.count, is = after.total.*gated.count;
    const std::string row = fmt::format("{} of {}", gated.key, name);
    if (is > factor * was) {
      comparison.count_rows.push_back(
          {row, Verdict::costs_more, was, is, place_to_blame(before, after, gated)});
    } else if (was > factor * is) {
      comparison.count_rows.push_back({row, Verdict::costs_less, was, is});
    }
  }
}

}  // namespace

void add_counts(Comparison& comparison, const emulator::CountsByKernel& before,
                const emulator::CountsByKernel& after) {
  for (const auto& [name, kernel] : after) {
    if (before.contains(name)) {
      add_changes(comparison, name, before.at(name), kernel);
    } else {
      comparison.count_rows.push_back({.name = "counts of " + name, .verdict = Verdict::added});
    }
  }
  for (const auto& [name, kernel] : before) {
    if (!after.contains(name))
      comparison.count_rows.push_back({.name = "counts of " + name, .verdict = Verdict::gone});
  }
  std::ranges::stable_partition(comparison.count_rows, [&](const CountRow& row) {
    return comparison.rules.is_regression(row.verdict);
  });
}

}  // namespace kassay
