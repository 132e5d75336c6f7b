// Which kernels, variants and values a command is to run.
#pragma once

#include "harness/core/case.hpp"

namespace kassay {

struct Selection {
  std::vector<std::string> patterns;
  /// Case files, or folders of them, to use in place of generated inputs.
  std::vector<std::string> case_paths;
  std::vector<Backend> backends;
  /// Empty for all.
  std::string variant;
  /// The values, as typed, to which some axes and tuning parameters are pinned.
  std::map<std::string, std::vector<std::string>> pins;
  std::uint64_t seed = 1;
  bool stops_at_failure = false;

  /// Takes "NAME=V,V...".
  void pin(const std::string& text);

  /// Refuses a pin or variant that none of these kernels has.
  void require_known(const std::vector<const CatalogEntry*>& kernels) const;

  /// An axis's pinned values, or else `otherwise`.
  std::vector<Value> values_of(const Axis& axis, const std::vector<Value>& otherwise) const;

  /// A variant's tuning parameters as axes, with "threads" on the cpu, and with pins applied.
  std::vector<Axis> tuning_axes(const Variant& variant) const;

  /// The pinned tuning values in every combination, with those that a case records for the rest.
  std::vector<Point> tunings_for(const Point& recorded, const Variant& variant) const;

  /// Without the values that a sweep proposed.
  Point asked_part(const Point& tuning) const;
};

/// Every combination of the axes' timed values.
std::vector<Point> timed_points(const std::vector<Axis>& axes);

}  // namespace kassay
