// Which kernels, variants and values a command is to run.
#pragma once

#include "harness/core/case.hpp"
#include "harness/verify/config.hpp"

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
  /// Unlike a pin, this is no mistake on a back end that has no threads.
  std::optional<int> threads;
  std::uint64_t seed = 1;
  bool stops_at_failure = false;

  /// Takes "NAME=V,V...".
  void pin(const std::string& text);

  /// By its back end and its name.
  bool includes(const Variant& candidate) const;

  /// Refuses a variant that none of these kernels has, and a pin that nothing selected has.
  void require_known(const std::vector<const CatalogEntry*>& kernels) const;

  /// An axis's pinned values, or else `otherwise`.
  std::vector<Value> values_of(const Axis& axis, const std::vector<Value>& otherwise) const;

  /// A variant's tuning parameters as axes, with pins applied.
  std::vector<Axis> tuning_axes(const Variant& variant) const;

  /// Every combination of the timed values of these axes, and on the cpu of the pinned numbers of
  /// threads, or else of `usual_threads`.
  std::vector<Config> configs(const Variant& variant, const std::vector<Axis>& tunings,
                              const std::vector<int>& usual_threads) const;

  /// The pinned values in every combination, with those that a case records for the rest.
  std::vector<Config> configs_for(const Point& recorded, const Variant& variant) const;

  /// Empty if none are pinned.
  std::vector<int> pinned_threads() const;

  /// Without the values that a sweep proposed.
  Point asked_part(const Point& tuning) const;
};

/// Three split work unevenly, and are checked even where there are fewer cores.
inline const std::vector<int> checked_threads{1, 3};

/// Every combination of the axes' timed values.
std::vector<Point> timed_points(const std::vector<Axis>& axes);

}  // namespace kassay
