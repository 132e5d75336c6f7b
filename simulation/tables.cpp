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
  host.run(CellVolumes{.Nm = Nm,
                       .Nr = Nr,
                       .use_modified_volume = 1,
                       .use_ruyten = 1,
                       .dz = layout.dz,
                       .rmax = rmax,
                       .inv_volume = t.inv_volume,
                       .ruyten_linear = t.ruyten_linear,
                       .ruyten_cubic = t.ruyten_cubic});
  host.run(FilterTables{.kz_true = t.kz_true,
                        .kr = t.kr,
                        .dz = layout.dz,
                        .dr = layout.dr,
                        .passes_z = passes,
                        .passes_r = passes,
                        .compensate_z = 0,
                        .compensate_r = 0,
                        .filter_z = t.filter_z,
                        .filter_r = t.filter_r});
  host.run(DampingProfiles{.n_guard = layout.guard,
                           .n_damp = layout.damp,
                           .n_inject = layout.inject,
                           .n_pml = layout.n_pml,
                           .cdt_over_dr = si::c * deck.dt / layout.dr,
                           .z_profile = t.z_profile,
                           .pml_profile = t.pml_profile});
  host.run(PsatdCoefficients{.kz = t.kz,
                             .kr = t.kr,
                             .dt = deck.dt,
                             .V = deck.v_comoving.value_or(0),
                             .galilean = deck.use_galilean,
                             .C = t.C,
                             .S_w = t.S_w,
                             .j_coef = t.j_coef,
                             .rho_prev_coef = t.rho_prev_coef,
                             .rho_next_coef = t.rho_next_coef,
                             .T_eb = t.T_eb,
                             .T_cc = t.T_cc,
                             .T_rho = t.T_rho,
                             .j_corr_coef = t.j_corr_coef});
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
