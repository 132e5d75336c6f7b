// Chooses the points at which a variant is verified.
#pragma once

#include "harness/verify/selection.hpp"

namespace kassay {

struct PlannedCheck {
  Point point;
  Config config;

  bool operator==(const PlannedCheck&) const = default;
};

/// Every pair of checked values of two axes meets at some point, and every combination of tuning
/// values runs. Each tuning value also meets sizes one below, at and one above it, and one of
/// several blocks.
std::vector<PlannedCheck> plan_checks(const CatalogEntry& kernel, const Variant& variant,
                                      const Selection& selection);

}  // namespace kassay
