// Multivectors whose type says which blades can be non-zero. Every operation unrolls at compile
// time into the terms that remain, so that the coefficients stay in registers.
#pragma once

#include <utility>

#include "kassay/view.hpp"
#include "kernels/cga/blades.hpp"

// A call would force its operands into memory, and the compiler thinks these too long to inline.
#define KASSAY_UNROLLED [[gnu::always_inline]] constexpr

namespace kassay::cga {

template <Blades Set>
struct Multivector {
  double of[blade_count];  ///< By blade, not by position. Zero outside the set.
};

namespace detail {

using EachBlade = std::make_integer_sequence<Blade, blade_count>;

template <Blade B>
inline constexpr int position = position_of(B);

template <int Sign>
KASSAY_UNROLLED void add_term(double& sum, double a, double b) {
  if constexpr (Sign > 0) sum += a * b;
  if constexpr (Sign < 0) sum -= a * b;
}

template <Blade Result, Blades Left, Blades Right, Blade... S>
KASSAY_UNROLLED double coefficient(const Multivector<Left>& a, const Multivector<Right>& b,
                                   std::integer_sequence<Blade, S...>) {
  double sum = 0;
  (add_term<(has(Left, S) && has(Right, S ^ Result) ? product_sign(S, S ^ Result) : 0)>(
       sum, a.of[S], b.of[S ^ Result]),
   ...);
  return sum;
}

template <Blades Left, Blades Right, Blade... B>
KASSAY_UNROLLED auto product(const Multivector<Left>& a, const Multivector<Right>& b,
                             std::integer_sequence<Blade, B...> each) {
  return Multivector<product_blades(Left, Right)>{{coefficient<B>(a, b, each)...}};
}

template <Blades Set, class Value, Blade... B>
KASSAY_UNROLLED Multivector<Set> tabulate(const Value& value, std::integer_sequence<Blade, B...>) {
  return {{(has(Set, B) ? value(B, position<B>) : 0)...}};
}

template <Blades Set, class Body, Blade... B>
KASSAY_UNROLLED void visit(const Body& body, std::integer_sequence<Blade, B...>) {
  ((has(Set, B) ? body(B, position<B>) : void()), ...);
}

}  // namespace detail

/// The multivector with the coefficients value(blade, position) on the blades of a set.
template <Blades Set, class Value>
KASSAY_UNROLLED Multivector<Set> tabulate(const Value& value) {
  return detail::tabulate<Set>(value, detail::EachBlade{});
}

/// Calls body(blade, position) for the blades of a set.
template <Blades Set, class Body>
KASSAY_UNROLLED void for_each_blade(const Body& body) {
  detail::visit<Set>(body, detail::EachBlade{});
}

template <Blades Set = all_blades>
KASSAY_UNROLLED Multivector<Set> load(const double* coefficients) {
  return tabulate<Set>([&](Blade, int position) { return coefficients[position]; });
}

template <Blades Set>
KASSAY_UNROLLED void store(const Multivector<Set>& a, double* coefficients) {
  for_each_blade<all_blades>(
      [&](Blade blade, int position) { coefficients[position] = a.of[blade]; });
}

template <Blades Left, Blades Right>
KASSAY_UNROLLED auto operator*(const Multivector<Left>& a, const Multivector<Right>& b) {
  return detail::product(a, b, detail::EachBlade{});
}

template <Blades Set>
KASSAY_UNROLLED Multivector<Set> operator*(double s, const Multivector<Set>& a) {
  return tabulate<Set>([&](Blade blade, int) { return s * a.of[blade]; });
}

template <Blades Set>
KASSAY_UNROLLED Multivector<Set | scalar> operator+(double s, const Multivector<Set>& a) {
  return tabulate < Set |
         scalar > ([&](Blade blade, int) { return blade == 0 ? s + a.of[0] : a.of[blade]; });
}

template <Blades Kept, Blades Set>
KASSAY_UNROLLED Multivector<Kept & Set> part(const Multivector<Set>& a) {
  return tabulate < Kept & Set > ([&](Blade blade, int) { return a.of[blade]; });
}

template <Blades Set>
KASSAY_UNROLLED double sum_of_squares(const Multivector<Set>& a) {
  double sum = 0;
  for_each_blade<Set>([&](Blade blade, int) { sum += a.of[blade] * a.of[blade]; });
  return sum;
}

/// The scalar part of reverse(a) a.
template <Blades Set>
KASSAY_UNROLLED double signed_square(const Multivector<Set>& a) {
  return sum_of_squares(part<~negative_blades>(a)) - sum_of_squares(part<negative_blades>(a));
}

}  // namespace kassay::cga
