#include <algorithm>
#include <limits>

#include "catalog/pic_inputs.hpp"

namespace kassay::catalog {
namespace {

using namespace unit_sizes;

const Registration erase = Entry<Erase>{
    .name = "fields.erase",
    .upstream = "cuda_erase_scalar, cuda_erase_vector",
    .doc = "Sets a field to zero.",
    .axes = field_axes(),
    .reference = reference::erase,
    .variants = baseline<cuda::erase, cpu::erase>(),
    .cost = [](const Erase& a) { return Cost{.bytes = 16 * a.field.size()}; },
};

const Registration divide_by_volume = Entry<DivideByVolume>{
    .name = "fields.divide_by_volume",
    .upstream = "cuda_divide_scalar_by_volume, cuda_divide_vector_by_volume",
    .doc = "Turns deposited charge or current into a density.",
    .axes = field_axes(),
    .reference = reference::divide_by_volume,
    .variants = baseline<cuda::divide_by_volume, cpu::divide_by_volume>(),
    .cost = Cost{.flops_per_item = 2},
};

const Registration filter = Entry<Filter>{
    .name = "fields.filter",
    .upstream = "cuda_filter_scalar, cuda_filter_vector",
    .doc = "Multiplies a spectral field by a filter in z and one in r.",
    .axes = field_axes(),
    .reference = reference::filter,
    .variants = baseline<cuda::filter, cpu::filter>(),
    .tolerance = roundings(4),
    .case_tolerance = within(1e-14),
    .cost = Cost{.flops_per_item = 3},
};

const Registration push_rho = Entry<PushRho>{
    .name = "fields.push_rho",
    .upstream = "cuda_push_rho",
    .doc = "Moves rho_next to rho_prev, and leaves it zero.",
    .axes = field_axes(),
    .reference = reference::push_rho,
    .variants = baseline<cuda::push_rho, cpu::push_rho>(),
    .cost = [](const PushRho& a) { return Cost{.bytes = 48 * a.rho_prev.size()}; },
};

template <class Arguments>
void give_sources(Arguments& a, Generator& g) {
  give_wavenumbers(a, g);
  for (auto* field : {&a.rho_prev, &a.rho_next}) *field = noise(g, rho);
  for (auto* field : {&a.Jp, &a.Jm, &a.Jz}) *field = noise(g, J);
}

/// `rate` bounds the factor that turns rho into its rate of change.
template <class Correct>
Tolerance correction_tolerance(const Correct& a, double rate) {
  double least_k = std::numeric_limits<double>::max();
  for (const View<const double> wavenumbers :
       {View<const double>(a.kz), View<const double>(a.kr.data(), {a.kr.size()})}) {
    for (const double k : wavenumbers) least_k = k == 0 ? least_k : std::min(least_k, std::abs(k));
  }
  return roundings(32).with_terms(largest(a.Jp, a.Jm, a.Jz) +
                                  rate * largest(a.rho_prev, a.rho_next) / least_k);
}

const Registration correct_currents = Entry<CorrectCurrents>{
    .name = "fields.correct_currents",
    .upstream = "cuda_correct_currents_curlfree_standard",
    .doc = "Adds the curl-free current that makes J conserve charge.",
    .axes = field_axes(),
    .generate =
        [](CorrectCurrents& a, Generator& g) {
          give_sources(a, g);
          a.dt = dt;
        },
    .require = [](const CorrectCurrents& a) { expect(a.dt != 0, "dt", "a time other than 0"); },
    .reference = reference::correct_currents,
    .variants = baseline<cuda::correct_currents, cpu::correct_currents>(),
    .tolerance =
        [](const CorrectCurrents& a) { return correction_tolerance(a, 1 / std::abs(a.dt)); },
    .case_tolerance = within(1e-14),
    .cost = Cost{.flops_per_item = 34},
};

const Registration correct_currents_comoving = Entry<CorrectCurrentsComoving>{
    .name = "fields.correct_currents_comoving",
    .upstream = "cuda_correct_currents_curlfree_comoving",
    .doc = "The current correction of the comoving and Galilean schemes.",
    .axes = field_axes(),
    .generate =
        [](CorrectCurrentsComoving& a, Generator& g) {
          give_sources(a, g);
          a.j_corr_coef = g.random<Complex>(-1 / dt, 1 / dt, g["Nz"]);
        },
    .reference = reference::correct_currents_comoving,
    .variants = baseline<cuda::correct_currents_comoving, cpu::correct_currents_comoving>(),
    .tolerance =
        [](const CorrectCurrentsComoving& a) {
          return correction_tolerance(a, largest(a.j_corr_coef));
        },
    .case_tolerance = within(1e-14),
    .cost = Cost{.flops_per_item = 50},
    // The k = 0 mode is multiplied by 0, not skipped, so a NaN would reach it.
    .domain = finite(),
};

/// Coefficient is double or Complex.
template <class Coefficient, class Push>
void generate_push(Push& a, Generator& g) {
  give_sources(a, g);
  for (auto* field : {&a.Bp, &a.Bm, &a.Bz}) *field = noise(g, B);
  a.S_w = noise<double>(g, dt);
  a.j_coef = noise<Coefficient>(g, si::mu0);
  for (auto* table : {&a.rho_prev_coef, &a.rho_next_coef}) *table = noise<Coefficient>(g, 1 / rho);
}

template <class Push>
Tolerance push_tolerance(const Push& a) {
  const double from_current = largest(a.S_w) * largest(a.Jp, a.Jm, a.Jz) / si::epsilon0;
  const double from_charge = largest(a.kz, a.kr) * largest(a.rho_prev_coef, a.rho_next_coef) *
                             (a.use_true_rho ? largest(a.rho_prev, a.rho_next) : 0);
  const double E =
      largest(a.Ep, a.Em, a.Ez) + si::c * largest(a.Bp, a.Bm, a.Bz) + from_current + from_charge;
  return roundings(64).with_terms(E, {"Ep", "Em", "Ez"}).with_terms(E / si::c, {"Bp", "Bm", "Bz"});
}

/// Unless it uses the true rho, a push does not read it.
template <class Push>
Cost push_cost(const Push& a, double flops) {
  const Index tables = 16 + 3 * sizeof(a.j_coef[0]), fields = 15 + (a.use_true_rho ? 2 : 0);
  return {.flops_per_item = flops, .bytes = (tables + 16 * fields) * a.Ep.size()};
}

const Registration push_eb = Entry<PushEb>{
    .name = "fields.push_eb",
    .upstream = "cuda_push_eb_standard",
    .doc = "Advances E and B by one step of the PSATD solver.",
    .axes = field_axes({flag_axis("use_true_rho", 0)}),
    .generate =
        [](PushEb& a, Generator& g) {
          generate_push<double>(a, g);
          a.dt = dt;
        },
    .reference = reference::push_eb,
    .variants = baseline<cuda::push_eb, cpu::push_eb>(blocks(512)),
    .tolerance = push_tolerance<PushEb>,
    .case_tolerance = within(1e-14),
    .cost = [](const PushEb& a) { return push_cost(a, 150); },
    .domain = finite(),
};

const Registration push_eb_comoving = Entry<PushEbComoving>{
    .name = "fields.push_eb_comoving",
    .upstream = "cuda_push_eb_comoving",
    .doc = "Advances E and B by one step of the comoving or Galilean solver.",
    .axes = field_axes({flag_axis("use_true_rho", 0)}),
    .generate =
        [](PushEbComoving& a, Generator& g) {
          generate_push<Complex>(a, g);
          a.T_rho = g.random<Complex>(-dt, dt, g["Nz"]);
          a.V = -0.8 * si::c;
        },
    .reference = reference::push_eb_comoving,
    .variants = baseline<cuda::push_eb_comoving, cpu::push_eb_comoving>(blocks(512)),
    .tolerance = push_tolerance<PushEbComoving>,
    .case_tolerance = within(1e-14),
    .cost = [](const PushEbComoving& a) { return push_cost(a, 280); },
    .domain = finite(),
};

template <class Push>
void generate_pml(Push& a, Generator& g) {
  a.Bz = noise(g, B), a.Bp_pml = noise(g, B), a.Bm_pml = noise(g, B);
  a.S_w = noise<double>(g, dt);
}

template <class Push>
Tolerance pml_tolerance(const Push& a) {
  return roundings(16)
      .with_terms(si::c * largest(a.Bz), {"Ep_pml", "Em_pml"})
      .with_terms(largest(a.Ez) / si::c, {"Bp_pml", "Bm_pml"});
}

const Registration push_pml = Entry<PushPml>{
    .name = "fields.push_pml",
    .upstream = "cuda_push_eb_pml_standard",
    .doc = "Advances the split fields of the radial PML.",
    .axes = field_axes(),
    .generate = generate_pml<PushPml>,
    .reference = reference::push_pml,
    .variants = baseline<cuda::push_pml, cpu::push_pml>(),
    .tolerance = pml_tolerance<PushPml>,
    .case_tolerance = within(1e-14),
    .cost = Cost{.flops_per_item = 24},
    .domain = finite(),
};

const Registration push_pml_comoving = Entry<PushPmlComoving>{
    .name = "fields.push_pml_comoving",
    .upstream = "cuda_push_eb_pml_comoving",
    .doc = "Advances the split fields in the comoving and Galilean schemes.",
    .axes = field_axes(),
    .generate = generate_pml<PushPmlComoving>,
    .reference = reference::push_pml_comoving,
    .variants = baseline<cuda::push_pml_comoving, cpu::push_pml_comoving>(),
    .tolerance = pml_tolerance<PushPmlComoving>,
    .case_tolerance = within(1e-14),
    .cost = Cost{.flops_per_item = 48},
    .domain = finite(),
};

}  // namespace
}  // namespace kassay::catalog
