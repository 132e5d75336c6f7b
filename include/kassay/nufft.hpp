// The non-uniform FFT of type 1, from scattered points to Fourier modes. Coordinates have the
// period 2 pi and must be finite. docs/nufft.md has the formulas.
#pragma once

#include "kassay/context.hpp"

namespace kassay {

/// Adds each strength c, times a Gaussian exp(-distance^2 / 4 tau), to the 2 nspread nearest nodes
/// on each axis of a periodic grid.
struct Spread2d {
  In<double, "M"> x, y;
  In<Complex, "M"> c;
  Index nspread;
  std::array<double, 2> tau;
  InOut<Complex, "n1, n2"> grid;
};

struct Spread3d {
  In<double, "M"> x, y, z;
  In<Complex, "M"> c;
  Index nspread;
  std::array<double, 3> tau;
  InOut<Complex, "n1, n2, n3"> grid;
};

/// f[k] is the sum of c exp(sign i k.x) over the points, for k from -floor(N / 2) on each axis. Its
/// relative error in the 2-norm is about eps, which is from 1e-12 to 1e-2.
struct Nufft2d {
  In<double, "M"> x, y;
  In<Complex, "M"> c;
  std::array<Index, 2> n_modes;
  double eps;
  Index sign;
  Out<Complex, "n_modes[0], n_modes[1]"> f;
};

struct Nufft3d {
  In<double, "M"> x, y, z;
  In<Complex, "M"> c;
  std::array<Index, 3> n_modes;
  double eps;
  Index sign;
  Out<Complex, "n_modes[0], n_modes[1], n_modes[2]"> f;
};

namespace cuda {
Kernel<Spread2d> spread_2d, spread_2d_binned;
Kernel<Spread3d> spread_3d, spread_3d_binned;
Kernel<Nufft2d> nufft_2d, nufft_2d_semicircle;
Kernel<Nufft3d> nufft_3d, nufft_3d_semicircle;
}  // namespace cuda

namespace cpu {
Kernel<Spread2d> spread_2d, spread_2d_binned;
Kernel<Spread3d> spread_3d, spread_3d_binned;
Kernel<Nufft2d> nufft_2d, nufft_2d_semicircle;
Kernel<Nufft3d> nufft_3d, nufft_3d_semicircle;
}  // namespace cpu

}  // namespace kassay
