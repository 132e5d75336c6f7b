// Each fused kernel as the plain ones that it stands for, between changes of layout.
#include "reference/fused.hpp"

#include <vector>

#include "reference/maps.hpp"
#include "reference/pic.hpp"

namespace kassay::reference {
namespace {

/// A copy of a fused field or table, with r last as the plain kernels have it.
template <class T>
class Plain {
 public:
  explicit Plain(View<const T, 3> fused)
      : values_(fused.size()), shape_{fused.extent(0), fused.extent(2), fused.extent(1)} {
    for (Index m = 0; m < shape_[0]; ++m) mode(view(), m) = mode(fused, m).transpose();
  }

  View<T, 3> view() { return {values_.data(), shape_}; }

  void copy_to(View<T, 3> fused) {
    for (Index m = 0; m < shape_[0]; ++m) mode(fused, m) = mode(view(), m).transpose();
  }

 private:
  std::vector<T> values_;
  std::array<Index, 3> shape_;
};

/// Plain copies of a stack's components.
class PlainStack {
 public:
  explicit PlainStack(View<const Complex, 4> fused) {
    for (Index c = 0; c < fused.extent(0); ++c) components_.emplace_back(fused.slice(c));
  }

  View<Complex, 3> operator[](Index c) { return components_[c].view(); }

  /// Turns components c and c + 1 from (p, m) to (r, t).
  void to_rt(Index c) {
    Plain<Complex> p = components_[c], m = components_[c + 1];
    pm_to_rt({p.view(), m.view(), (*this)[c], (*this)[c + 1]});
  }

  /// Applies fft or ifft to the first `count` components.
  template <class Arguments>
  void transform(Reference<Arguments>* function, Index count) {
    for (Index c = 0; c < count; ++c) function({Plain<Complex>(components_[c]).view(), (*this)[c]});
  }

  void to_pm(Index c) {
    Plain<Complex> r = components_[c], t = components_[c + 1];
    rt_to_pm({r.view(), t.view(), (*this)[c], (*this)[c + 1]});
  }

  void copy_to(View<Complex, 4> fused) {
    for (Index c = 0; c < fused.extent(0); ++c) components_[c].copy_to(fused.slice(c));
  }

 private:
  std::vector<Plain<Complex>> components_;
};

}  // namespace

void advance_particles(const AdvanceParticles& a) {
  PlainStack fields(a.fields), sources(a.sources);
  fields.to_rt(0);
  fields.to_rt(3);
  sources.to_rt(0);
  std::vector<double> storage(7 * a.x.size());
  const View<double, 2> own(storage.data(), {7, a.x.size()});
  const View<double> Ex = own.slice(0), Ey = own.slice(1), Ez = own.slice(2), Bx = own.slice(3),
                     By = own.slice(4), Bz = own.slice(5), inv_gamma = own.slice(6);
  flat(inv_gamma) = (1 + flat(a.ux).square() + flat(a.uy).square() + flat(a.uz).square()).rsqrt();
  const PushPosition half_move{.ux = a.ux,
                               .uy = a.uy,
                               .uz = a.uz,
                               .inv_gamma = inv_gamma,
                               .dt = a.dt / 2,
                               .x_push = 1,
                               .y_push = 1,
                               .z_push = 1,
                               .x = a.x,
                               .y = a.y,
                               .z = a.z};

  if (a.wrap) wrap_particles({a.zmin, a.zmin + a.fields.extent(3) * a.dz, a.z});
  gather({.shape = a.shape,
          .x = a.x,
          .y = a.y,
          .z = a.z,
          .zmin = a.zmin,
          .dz = a.dz,
          .dr = a.dr,
          .rmax_gather = a.rmax_gather,
          .grid_Er = fields[0],
          .grid_Et = fields[1],
          .grid_Ez = fields[2],
          .grid_Br = fields[3],
          .grid_Bt = fields[4],
          .grid_Bz = fields[5],
          .Ex = Ex,
          .Ey = Ey,
          .Ez = Ez,
          .Bx = Bx,
          .By = By,
          .Bz = Bz});
  push_momentum({.Ex = Ex,
                 .Ey = Ey,
                 .Ez = Ez,
                 .Bx = Bx,
                 .By = By,
                 .Bz = Bz,
                 .q = a.q,
                 .mass = a.mass,
                 .dt = a.dt,
                 .ux = a.ux,
                 .uy = a.uy,
                 .uz = a.uz,
                 .inv_gamma = inv_gamma});
  push_position(half_move);
  deposit_current({.shape = a.shape,
                   .x = a.x,
                   .y = a.y,
                   .z = a.z,
                   .w = a.w,
                   .ux = a.ux,
                   .uy = a.uy,
                   .uz = a.uz,
                   .inv_gamma = inv_gamma,
                   .q = a.q,
                   .zmin = a.zmin + a.grid_shift / 2,
                   .dz = a.dz,
                   .dr = a.dr,
                   .ruyten = a.ruyten,
                   .Jr = sources[0],
                   .Jt = sources[1],
                   .Jz = sources[2]});
  push_position(half_move);
  deposit_charge(
      {a.shape, a.x, a.y, a.z, a.w, a.q, a.zmin + a.grid_shift, a.dz, a.dr, a.ruyten, sources[3]});

  sources.to_pm(0);
  sources.copy_to(a.sources);
}

void fused_deposit_charge(const FusedDepositCharge& a) {
  Plain<Complex> rho(a.rho);
  deposit_charge({.shape = a.shape,
                  .x = a.x,
                  .y = a.y,
                  .z = a.z,
                  .w = a.w,
                  .q = a.q,
                  .zmin = a.zmin,
                  .dz = a.dz,
                  .dr = a.dr,
                  .ruyten = a.ruyten,
                  .rho = rho.view()});
  rho.copy_to(a.rho);
}

void fused_hankel(const FusedHankel& a) {
  Plain<Complex> field(a.field), result = field;
  hankel({field.view(), a.matrix, result.view()});
  result.copy_to(a.result);
}

void solve_fields(const SolveFields& a) {
  PlainStack fields(a.fields), sources(a.sources);
  Plain<Complex> rho_prev(a.rho_prev);
  const Index Nc = a.fields.extent(0);
  if (a.correct) {
    sources.transform(fft, 4);
    for (Index c = 0; c < 4; ++c) filter({a.filter_z, a.filter_r, sources[c]});
    correct_currents_comoving({.rho_prev = rho_prev.view(),
                               .rho_next = sources[3],
                               .kz = a.kz,
                               .kr = a.kr,
                               .T_eb = a.T_eb,
                               .T_cc = a.T_cc,
                               .j_corr_coef = a.j_corr_coef,
                               .Jp = sources[0],
                               .Jm = sources[1],
                               .Jz = sources[2]});
    flat(rho_prev.view()) = flat(sources[3]);
    shift_spectral({a.shift, a.n_move, rho_prev.view()});
    sources.transform(ifft, 3);
  }
  if (a.push) {
    sources.transform(fft, 3);
    fields.transform(fft, Nc);
    Plain<double> C(a.C), S_w(a.S_w);
    Plain<Complex> j_coef(a.j_coef), rho_prev_coef(a.rho_prev_coef), rho_next_coef(a.rho_next_coef);
    if (Nc == 10) {
      push_pml_comoving({.Ez = fields[2],
                         .Bz = fields[5],
                         .kr = a.kr,
                         .C = C.view(),
                         .S_w = S_w.view(),
                         .T_eb = a.T_eb,
                         .Ep_pml = fields[6],
                         .Em_pml = fields[7],
                         .Bp_pml = fields[8],
                         .Bm_pml = fields[9]});
    }
    push_eb_comoving({.Jp = sources[0],
                      .Jm = sources[1],
                      .Jz = sources[2],
                      .rho_prev = rho_prev.view(),
                      .rho_next = sources[3],
                      .kz = a.kz,
                      .kr = a.kr,
                      .C = C.view(),
                      .S_w = S_w.view(),
                      .j_coef = j_coef.view(),
                      .rho_prev_coef = rho_prev_coef.view(),
                      .rho_next_coef = rho_next_coef.view(),
                      .T_eb = a.T_eb,
                      .T_cc = a.T_cc,
                      .T_rho = a.T_rho,
                      .V = a.V,
                      .use_true_rho = 0,
                      .Ep = fields[0],
                      .Em = fields[1],
                      .Ez = fields[2],
                      .Bp = fields[3],
                      .Bm = fields[4],
                      .Bz = fields[5]});
    for (Index c = 0; c < Nc; ++c) shift_spectral({a.shift, a.n_move, fields[c]});
    for (Index c = 0; c < 3; ++c) shift_spectral({a.shift, a.n_move, sources[c]});
    fields.transform(ifft, Nc);
  }
  fields.copy_to(a.fields);
  sources.copy_to(a.sources);
  rho_prev.copy_to(a.rho_prev);
}

void fused_damp_pml(const FusedDampPml& a) {
  PlainStack fields(a.fields);
  for (const Index c : {0, 3, 6, 8}) fields.to_rt(c);
  damp_pml({.profile = a.profile,
            .Et = fields[1],
            .Et_pml = fields[7],
            .Ez = fields[2],
            .Bt = fields[4],
            .Bt_pml = fields[9],
            .Bz = fields[5]});
  for (const Index c : {0, 3, 6, 8}) fields.to_pm(c);
  fields.copy_to(a.fields);
}

}  // namespace kassay::reference
