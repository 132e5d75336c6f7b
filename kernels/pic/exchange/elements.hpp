// The exchange kernels' work on one buffer element or particle.
#pragma once

#include "kassay/pic/exchange.hpp"
#include "kernels/pic/node.hpp"

namespace kassay::pic {

constexpr void pack(const Pack& a, Node at) {
  const View<const Complex, 3> fields = planes(a.fields);
  const Index right_start = fields.extent(1) - a.offset - a.right.extent(2);
  if (a.use_left) a.left[at.flat] = fields(at.m, a.offset + at.j, at.n);
  if (a.use_right) a.right[at.flat] = fields(at.m, right_start + at.j, at.n);
}

constexpr void replace_guards(const ReplaceGuards& a, Node at) {
  const View<Complex, 3> fields = planes(a.fields);
  const Index right_start = fields.extent(1) - a.right.extent(2);
  if (a.use_left) fields(at.m, at.j, at.n) = a.left[at.flat];
  if (a.use_right) fields(at.m, right_start + at.j, at.n) = a.right[at.flat];
}

constexpr void add_guards(const AddGuards& a, Node at) {
  const View<Complex, 3> fields = planes(a.fields);
  const Index right_start = fields.extent(1) - a.right.extent(2);
  if (a.use_left) fields(at.m, at.j, at.n) += a.left[at.flat];
  if (a.use_right) fields(at.m, right_start + at.j, at.n) += a.right[at.flat];
}

constexpr void route_particle(const RouteParticles& a, Index i) {
  const double z = a.z[i];
  const bool left = z<a.z_left, right = z> a.z_right;
  const Index staying = a.cell[i] + 1;
  a.cell[i] = left ? 0 : right ? a.n_cells + 1 : staying;
}

}  // namespace kassay::pic
