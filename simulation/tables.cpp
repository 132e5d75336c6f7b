#include "simulation/tables.hpp"

#include "kassay/pic/setup.hpp"

namespace kassay::simulation {

Wavenumbers wavenumbers(const Deck& deck, Index Nz, Machine& host) {
  Wavenumbers k{host.allocate<double>("kz_true", Nz), host.allocate<double>("kz", Nz),
                host.allocate<Complex>("shift", Nz)};
  host.run(ModifiedKz{Nz, deck.n_order, deck.dz(), k.kz_true, k.kz, k.shift});
  return k;
}

Tables make_tables(const Deck& deck, const Layout& layout, Machine& host) {
  const Index Nm = layout.Nm, Nz = layout.Nz, Nr = layout.Nr;
  const double rmax = layout.n_pml > 0 ? static_cast<double>(Nr) * layout.dr : deck.rmax;
  Tables t{wavenumbers(deck, Nz, host)};
  for (auto* table : {&t.M, &t.invM}) *table = host.allocate<double>("matrices", 3, Nm, Nr, Nr);
  for (auto* table : {&t.kr, &t.inv_volume, &t.filter_r})
    *table = host.allocate<double>("radial", Nm, Nr);
  for (auto* table : {&t.ruyten_linear, &t.ruyten_cubic})
    *table = host.allocate<double>("ruyten", Nm, Nr + 1);
  for (auto* table : {&t.C, &t.S_w}) *table = host.allocate<double>("psatd", Nm, Nz, Nr);
  for (auto* table : {&t.j_coef, &t.rho_prev_coef, &t.rho_next_coef})
    *table = host.allocate<Complex>("psatd", Nm, Nz, Nr);
  for (auto* table : {&t.T_eb, &t.T_cc, &t.T_rho, &t.j_corr_coef})
    *table = host.allocate<Complex>("frame", Nz);
  t.filter_z = host.allocate<double>("filter_z", Nz);
  t.z_profile = host.allocate<double>("z_profile", layout.guard + layout.inject + layout.damp);
  t.pml_profile = host.allocate<double>("pml_profile", layout.n_pml);

  const Index passes = deck.filter_currents ? 1 : 0;
  host.run(HankelMatrices{Nm, Nr, rmax, t.M, t.invM, t.kr});
  host.run(
      CellVolumes{Nm, Nr, 1, 1, layout.dz, rmax, t.inv_volume, t.ruyten_linear, t.ruyten_cubic});
  host.run(FilterTables{t.kz_true, t.kr, layout.dz, layout.dr, passes, passes, 0, 0, t.filter_z,
                        t.filter_r});
  host.run(DampingProfiles{layout.guard, layout.damp, layout.inject, layout.n_pml,
                           si::c * deck.dt / layout.dr, t.z_profile, t.pml_profile});
  host.run(PsatdCoefficients{t.kz, t.kr, deck.dt, deck.v_comoving.value_or(0), deck.use_galilean,
                             t.C, t.S_w, t.j_coef, t.rho_prev_coef, t.rho_next_coef, t.T_eb, t.T_cc,
                             t.T_rho, t.j_corr_coef});
  return t;
}

Tables on_device(const Machine& machine, Tables t) {
  t.M = t.invM = {};
  if (machine.on_host()) return t;
  const auto upload = [&](auto&... tables) { ((tables = machine.upload("a table", tables)), ...); };
  upload(t.kz_true, t.kz, t.shift, t.kr, t.inv_volume, t.ruyten_linear, t.ruyten_cubic, t.filter_z,
         t.filter_r, t.z_profile, t.pml_profile, t.C, t.S_w, t.j_coef, t.rho_prev_coef,
         t.rho_next_coef, t.T_eb, t.T_cc, t.T_rho, t.j_corr_coef);
  return t;
}

}  // namespace kassay::simulation
