// What the checks beyond an entry's own values share.
#pragma once

#include "harness/verify/checker.hpp"
#include "harness/verify/selection.hpp"

namespace kassay {

/// A check, with the row by which a failure can be shrunk and saved.
struct Tried {
  Row row;
  Check check;
};

/// The largest of these values, if they are sizes, and not a count of a few or a kind of input.
std::optional<Index> largest_size(const std::vector<Value>& values);

bool is_size(const Axis& axis);

/// The least size from `wanted` up that looks like the axis's own. Where those are all multiples of
/// a number, or all powers of two, the kernel may take no others.
Index size_like(const Axis& axis, Index wanted);

/// A launcher refuses by throwing, by an assertion, or by an exit with a status of failure.
Check& skip_if_refused(Check& check);

/// Makes inputs for one variant. A pinned axis keeps its pinned values.
struct Explorer {
  const CatalogEntry& kernel;
  const Variant& variant;
  const Selection& selection;
  Checker& checker;

  bool is_pinned(const Axis& axis) const { return selection.pins.contains(axis.name); }
  /// The axis's checked values in order of size, without those that make arrays empty.
  std::vector<Value> values_of(const Axis& axis) const;
  /// The variant's own defaults, except what is pinned.
  Config default_config(int threads) const;

  /// With `size` on the axis, if there is one, and the others as thin as they can be.
  Row thin_row(const Axis* sized, const Value& size, const Config& config) const;
  /// With the middle value of each axis.
  Row middle_row(const Config& config) const;
};

}  // namespace kassay
