// What all the particle-in-cell kernels share. docs/pic.md has their conventions and formulas.
#pragma once

#include "kassay/context.hpp"

namespace kassay {

/// CODATA 2022, in SI units. Neither of mu0 and epsilon0 may be derived from the other: as
/// published they are consistent only to 1e-12.
namespace si {
inline constexpr double c = 299792458;
inline constexpr double mu0 = 1.25663706127e-6;
inline constexpr double epsilon0 = 8.8541878188e-12;
inline constexpr double e = 1.602176634e-19;
inline constexpr double electron_mass = 9.1093837139e-31;
inline constexpr double electron_radius = 2.8179403205e-15;
}  // namespace si

/// The values of a `shape` argument.
inline constexpr Index linear_shape = 1;
inline constexpr Index cubic_shape = 3;

/// One component of a field: its azimuthal modes on the (z, r) or (kz, kr) grid.
using FieldIn = In<Complex, "Nm, Nz, Nr">;
using FieldOut = Out<Complex, "Nm, Nz, Nr">;
using FieldInOut = InOut<Complex, "Nm, Nz, Nr">;

/// Several components, all treated alike.
using FieldsIn = In<Complex, "Nc, Nm, Nz, Nr">;
using FieldsInOut = InOut<Complex, "Nc, Nm, Nz, Nr">;

namespace pic {

/// A stack of fields as one field with more modes.
template <class T>
constexpr View<T, 3> planes(View<T, 4> stack) {
  return {stack.data(), {stack.extent(0) * stack.extent(1), stack.extent(2), stack.extent(3)}};
}

}  // namespace pic

}  // namespace kassay
