// The basis of Cl(4,1), and its products, derived from the metric.
#pragma once

#include <cstdint>

namespace kassay::cga {

/// Bit k is set if the blade contains e(k + 1). The product of s and t is s ^ t, up to its sign.
using Blade = unsigned;
/// Bit b is set if the set contains blade b.
using Blades = std::uint32_t;

inline constexpr Blade blade_count = 32;
inline constexpr Blade e1 = 1, e2 = 2, e3 = 4, e4 = 8, e5 = 16;
/// The metric: these vectors square to -1, and the others to +1.
inline constexpr Blade negative_vectors = e5;

constexpr int grade_of(Blade blade) {
  int grade = 0;
  for (; blade != 0; blade /= 2) grade += static_cast<int>(blade % 2);
  return grade;
}

/// Each vector of t passes the greater ones of s, and a vector in both meets the metric.
constexpr int product_sign(Blade s, Blade t) {
  int flips = grade_of(s & t & negative_vectors);
  for (Blade greater = s / 2; greater != 0; greater /= 2) flips += grade_of(greater & t);
  return flips % 2 == 0 ? 1 : -1;
}

/// Where an array keeps a blade's coefficient: by grade, and then lexicographically.
constexpr int position_of(Blade blade) {
  int position = 0;
  for (Blade other = 0; other < blade_count; ++other) {
    const Blade difference = other ^ blade, least_vector = difference & (~difference + 1);
    const int grades_below = grade_of(blade) - grade_of(other);
    position += grades_below > 0 || (grades_below == 0 && (other & least_vector) != 0);
  }
  return position;
}

constexpr bool has(Blades set, Blade blade) { return (set >> blade) % 2 == 1; }

template <class Predicate>
constexpr Blades blades_where(Predicate predicate) {
  Blades set = 0;
  for (Blade blade = 0; blade < blade_count; ++blade) set |= Blades{predicate(blade)} << blade;
  return set;
}

constexpr Blades of_grade(int grade) {
  return blades_where([grade](Blade blade) { return grade_of(blade) == grade; });
}

constexpr Blades containing(Blade vectors) {
  return blades_where([vectors](Blade blade) { return (blade & vectors) == vectors; });
}

/// The blades that a product can have, if its factors have only these.
constexpr Blades product_blades(Blades left, Blades right) {
  Blades set = 0;
  for (Blade s = 0; s < blade_count; ++s) {
    if (has(left, s)) set |= blades_where([=](Blade blade) { return has(right, s ^ blade); });
  }
  return set;
}

inline constexpr Blades all_blades = containing(0), scalar = of_grade(0);
/// Those for which reverse(blade) blade is -1.
inline constexpr Blades negative_blades =
    blades_where([](Blade blade) { return grade_of(blade & negative_vectors) % 2 == 1; });

}  // namespace kassay::cga
