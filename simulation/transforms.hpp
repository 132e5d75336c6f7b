// Takes fields between real and spectral space, one component and one kernel at a time.
#pragma once

#include "simulation/tables.hpp"

namespace kassay::simulation {

/// A stack is one scalar, or else the first few of the components in `hankel_orders`: in real
/// space with (r, t) where spectral space has (p, m).
class Transforms {
 public:
  /// For fields that have Nm modes from `first_mode` on, and Nz rows.
  Transforms(Machine& machine, const Tables& tables, Index first_mode, Index Nm, Index Nz);

  void to_spectral(View<Complex, 4> real, View<Complex, 4> spectral);
  void to_real(View<Complex, 4> spectral, View<Complex, 4> real);

  /// Along z alone.
  void fft(View<Complex, 4> from, View<Complex, 4> to);
  void ifft(View<Complex, 4> from, View<Complex, 4> to);

 private:
  Machine& machine_;
  std::array<Buffer<double, 3>, 3> M_, invM_;
  Buffer<Complex, 4> work_;
};

}  // namespace kassay::simulation
