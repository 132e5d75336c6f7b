// The change between (r, t) and (p, m) components, for one element.
#pragma once

#include "kassay/pic/transform.hpp"
#include "kernels/runtime/complex.hpp"

namespace kassay::pic {

constexpr void rt_to_pm(const RtToPm& a, Index i) {
  const Complex r = a.Fr[i], it = times_i(a.Ft[i]);
  a.Fp[i] = 0.5 * (r - it);
  a.Fm[i] = 0.5 * (r + it);
}

constexpr void pm_to_rt(const PmToRt& a, Index i) {
  const Complex p = a.Fp[i], m = a.Fm[i];
  a.Fr[i] = p + m;
  a.Ft[i] = times_i(p - m);
}

}  // namespace kassay::pic
