// The checks of a variant beyond its entry's own values. A variant may refuse sizes at which a grid
// or a 32-bit index runs out, and arrays at odd addresses, but must not get them wrong.
#pragma once

#include "harness/verify/checker.hpp"
#include "harness/verify/selection.hpp"

namespace kassay {

/// A check, with the row by which a failure can be shrunk and saved.
struct Tried {
  Row row;
  Check check;
};

/// Each has one axis large and the others as thin as they can be. A pinned axis is left alone.
class Extremes {
 public:
  Extremes(const CatalogEntry& kernel, const Variant& variant, const Selection& selection,
           Checker& checker)
      : kernel_(kernel), variant_(variant), selection_(selection), checker_(checker) {}

  /// Doubles the first axis towards its largest timed size, for as long as that is quick.
  std::optional<Tried> larger_sizes() const;

  // The others are for the emulator.

  /// Each axis that could need more blocks along y or z than a grid can have.
  std::vector<Tried> long_axes(const Config& config) const;
  /// Every array starts one element into its allocation.
  std::vector<Check> unaligned_arrays() const;
  /// The first axis is beyond 2^31.
  std::optional<Check> index_width() const;

 private:
  bool is_pinned(const Axis& axis) const { return selection_.pins.contains(axis.name); }
  Row thin_row(const Axis* sized, const Value& size, const Config& config) const;

  const CatalogEntry& kernel_;
  const Variant& variant_;
  const Selection& selection_;
  Checker& checker_;
};

}  // namespace kassay
