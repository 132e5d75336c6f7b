// The set-up tables of a grid.
#pragma once

#include "simulation/layout.hpp"

namespace kassay::simulation {

/// The first index of the Hankel matrices, by the component that they transform.
enum HankelOrder : Index { order_of_m = 0, order_of_z = 1, order_of_p = 2 };

/// The order for each of the stacked fields: Ep, Em, Ez, Bp, Bm, Bz, then the PML's Ep, Em, Bp, Bm.
inline constexpr std::array<HankelOrder, 10> hankel_orders{
    order_of_p, order_of_m, order_of_z, order_of_p, order_of_m,
    order_of_z, order_of_p, order_of_m, order_of_p, order_of_m};

struct Wavenumbers {
  Buffer<double> kz_true, kz;
  Buffer<Complex> shift;
};

Wavenumbers wavenumbers(const Deck& deck, Index Nz, Machine& host);

struct Tables : Wavenumbers {
  Buffer<double, 4> M, invM;
  Buffer<double, 2> kr, inv_volume, ruyten_linear, ruyten_cubic;
  /// All ones if the deck does not filter.
  Buffer<double> filter_z;
  Buffer<double, 2> filter_r;
  Buffer<double> z_profile, pml_profile;
  Buffer<double, 3> C, S_w;
  Buffer<Complex, 3> j_coef, rho_prev_coef, rho_next_coef;
  Buffer<Complex> T_eb, T_cc, T_rho, j_corr_coef;

  View<const double, 2> ruyten(Index shape) const {
    return shape == cubic_shape ? ruyten_cubic : ruyten_linear;
  }
};

Tables make_tables(const Deck& deck, const Layout& layout, Machine& host);

/// The same in a machine's memory, but for the Hankel matrices, which each solver arranges itself.
Tables on_device(const Machine& machine, Tables tables);

}  // namespace kassay::simulation
