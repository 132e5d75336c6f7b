// The change between (r, t) and (p, m) components, for one element.
#pragma once

#include "kassay/pic/transform.hpp"
#include "kernels/pic/transform/transverse.hpp"

namespace kassay::pic {

constexpr void rt_to_pm(const RtToPm& a, Index i) {
  const auto [p, m] = to_pm(a.Fr[i], a.Ft[i]);
  a.Fp[i] = p;
  a.Fm[i] = m;
}

constexpr void pm_to_rt(const PmToRt& a, Index i) {
  const auto [r, t] = to_rt(a.Fp[i], a.Fm[i]);
  a.Fr[i] = r;
  a.Ft[i] = t;
}

}  // namespace kassay::pic
