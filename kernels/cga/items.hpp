// Each kernel's work on one item or element.
#pragma once

#include <cmath>

#include "kassay/cga.hpp"
#include "kernels/cga/lines.hpp"
#include "kernels/cga/multivector.hpp"

namespace kassay::cga {

inline constexpr Blades grade_four = of_grade(4), with_e4 = containing(e4);
inline constexpr Blades line_blades = of_grade(3) & (with_e4 | containing(e5));

KASSAY_HOST_DEVICE inline void store_normalised(const Multivector<all_blades>& a, double* result) {
  const double size = std::abs(signed_square(a));
  store((size > 1e-13 * sum_of_squares(a) ? 1 / std::sqrt(size) : undefined) * a, result);
}

KASSAY_HOST_DEVICE inline void store_annihilated(const double* k, const double* c, double* result) {
  store_normalised((k[0] + -1 * load<grade_four>(k)) * load(c), result);
}

/// As a b is the reverse of b a, K = 2 + a b + b a is 2 + twice the grades 0 and 4 of b a.
[[gnu::always_inline]] KASSAY_HOST_DEVICE inline auto rotor_between(const double* a,
                                                                    const double* b) {
  const auto ba = load<line_blades>(b) * load<line_blades>(a);
  const double kappa = 2 + 2 * ba.of[0];
  const double scale = kappa > least_kappa ? 1 / std::sqrt(kappa) : undefined;
  return (scale + (-scale / kappa) * part<grade_four>(ba)) * (1 + ba);
}

KASSAY_HOST_DEVICE inline void store_rotor_between(const double* a, const double* b,
                                                   double* result) {
  const auto rotor = rotor_between(a, b);
  store(rotor, result);
  if (!std::isnan(rotor.of[0])) return;
  for (unsigned i = 0; i < blade_count; ++i) result[i] = undefined;
}

template <Blades Set>
[[gnu::always_inline]] KASSAY_HOST_DEVICE inline double cost_of(const Multivector<Set>& rotor) {
  return std::abs(signed_square(-1 + rotor)) + std::abs(signed_square(part<with_e4>(rotor)));
}

KASSAY_HOST_DEVICE inline double cost_between(const double* a, const double* b) {
  return cost_of(rotor_between(a, b));
}

constexpr void geometric_product(const GeometricProduct& a, Index i) {
  store(load(&a.a(i, 0)) * load(&a.b(i, 0)), &a.product(i, 0));
}

KASSAY_HOST_DEVICE inline void normalise(const Normalise& a, Index i) {
  store_normalised(load(&a.a(i, 0)), &a.a(i, 0));
}

KASSAY_HOST_DEVICE inline void annihilate_k(const AnnihilateK& a, Index i) {
  store_annihilated(&a.k(i, 0), &a.c(i, 0), &a.result(i, 0));
}

KASSAY_HOST_DEVICE inline void rotor_between_lines(const RotorBetweenLines& a, Index i) {
  store_rotor_between(&a.a(i, 0), &a.b(i, 0), &a.rotor(i, 0));
}

KASSAY_HOST_DEVICE inline void rotor_cost(const RotorCost& a, Index i) {
  a.cost[i] = cost_of(load(&a.rotor(i, 0)));
}

KASSAY_HOST_DEVICE inline void line_cost(const LineCost& a, Index i) {
  a.cost[i] = cost_between(&a.a(i, 0), &a.b(i, 0));
}

KASSAY_HOST_DEVICE inline void line_cost_of_pair(const LineCostMatrix& a, Index pair) {
  const Index Nb = a.b.extent(0);
  a.cost[pair] = cost_between(&a.a(pair / Nb, 0), &a.b(pair % Nb, 0));
}

constexpr double unit_coefficient(Index position) { return position == 0 ? 1 : 0; }

/// The positions of one grade's coefficients.
struct GradeRange {
  Index begin = 0, end = 1;

  explicit constexpr GradeRange(Index grade) {
    for (Index below = 0; below < grade; ++below) {
      const Index size = (end - begin) * (5 - below) / (below + 1);  // The next binomial.
      begin = end;
      end += size;
    }
  }
  constexpr bool contains(Index position) const { return position >= begin && position < end; }
};

}  // namespace kassay::cga
