#include "reference/stencil.hpp"

#include <Eigen/Core>

namespace kassay::reference {
namespace {

using Table = Eigen::Array<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

bool has_interior(View<const double, 2> a) { return a.extent(0) > 2 && a.extent(1) > 2; }

/// The interior, moved by dj rows and di columns.
template <class T>
auto interior(View<T, 2> a, Index dj = 0, Index di = 0) {
  using Values = std::conditional_t<std::is_const_v<T>, const Table, Table>;
  return Eigen::Map<Values, 0, Eigen::OuterStride<>>(&a(1 + dj, 1 + di), a.extent(0) - 2,
                                                     a.extent(1) - 2, a.extent(1));
}

Table relaxed(View<const double, 2> a) {
  return 0.25 * (interior(a, 0, 1) + interior(a, 0, -1) + interior(a, -1, 0) + interior(a, 1, 0));
}

}  // namespace

void jacobi(const Jacobi& a) {
  if (!has_interior(a.a)) return;
  interior(a.a_new) = relaxed(a.a);
  interior(a.error) = interior(a.a_new) - interior(a.a);
}

void jacobi_solve(const JacobiSolve& a) {
  a.max_update[0] = 0;
  for (Index sweep = 0; sweep < a.sweeps && has_interior(a.a); ++sweep) {
    const Table next = relaxed(a.a);
    a.max_update[0] = (next - interior(a.a)).abs().maxCoeff();
    interior(a.a) = next;
  }
}

}  // namespace kassay::reference
