#include <algorithm>
#include <array>

#include "catalog/pic_inputs.hpp"
#include "reference/fused.hpp"

namespace kassay::catalog {
namespace {

/// 200 rows are more than the cpu kernels cache, and 70 columns more than some tiles hold.
const std::vector<Axis> plasma_axes{
    {"N", {0, 1, 7, 100, 700, 2500}, {1 << 16, 1 << 18, 1 << 20}},
    {"cloud", {"edges", "sorted", "shuffled", "one_cell"}, {"sorted"}},
    {"plasma", {"hot", "calm", "wake", "strays"}, {"wake"}},
    {"Nz", {8, 1, 2, 37, 200}, {256}},
    {"Nr", {5, 1, 2, 70}, {64}},
    shape_axis(),
    modes_axis()};

std::vector<Axis> advance_axes() {
  std::vector<Axis> axes = plasma_axes;
  axes.push_back(flag_axis("wrap", 0));
  return axes;
}

/// Whether a particle at z is relativistic. A wake fills a quarter of the box.
bool is_hot(const Generator& g, double cells) {
  return g.text("plasma") == "wake" ? 4 * cells < g["Nz"] : g.text("plasma") != "calm";
}

/// A cloud some steps after it was sorted.
template <class Arguments>
void place_plasma(Arguments& a, Generator& g) {
  const Cloud cloud = make_cloud(g);
  for (Index i = 0; i < g["N"] && g.text("cloud") != "edges"; ++i) {
    if (!is_hot(g, (cloud.z[i] - cloud.zmin) / cloud.dz)) continue;
    const bool stray = g.text("plasma") == "strays" && g.integer(0, 19) == 0;
    cloud.z[i] += cloud.dz * (stray ? g.uniform(-40, 40) * g["Nz"] : g.uniform(-4, 12));
    cloud.x[i] += cloud.dr * (stray ? g.uniform(-1, 1) * g["Nr"] : g.uniform(-1, 1));
  }
  a.x = cloud.x, a.y = cloud.y, a.z = cloud.z;
  a.zmin = cloud.zmin, a.dz = cloud.dz, a.dr = cloud.dr;
  a.w = g.random(0.5, 2, g["N"]);
  a.q = -1.5;
}

void generate_advance(AdvanceParticles& a, Generator& g) {
  place_plasma(a, g);
  a.dt = 0.97 * a.dz / si::c;
  a.mass = std::abs(a.q) * a.dt / si::c;  // So that an E of 1 changes u by 1.
  a.grid_shift = g.integer(-1, 1) * 0.6 * a.dz;
  a.rmax_gather = a.dr * (g["Nr"] - (g["Nr"] > 2 ? g.integer(0, 1) : 0));
  constexpr double hot = 3, calm = 0.003;
  for (auto* u : {&a.ux, &a.uy, &a.uz}) {
    *u = g.random(-1, 1, g["N"]);
    for (Index i = 0; i < g["N"]; ++i) (*u)[i] *= is_hot(g, (a.z[i] - a.zmin) / a.dz) ? hot : calm;
  }
  const View<Complex, 4> fields = g.random<Complex>(-0.1, 0.1, 6, g["Nm"], g["Nr"], g["Nz"]);
  for (Index i = 0; i < fields.size(); ++i) {
    const double size = (is_hot(g, i % g["Nz"]) ? hot : calm) / (2 * i < fields.size() ? 1 : si::c);
    fields[i] = {size * fields[i].re, size * fields[i].im};
  }
  a.fields = fields;
  a.sources = g.random<Complex>(-1, 1, 4, g["Nm"], g["Nr"], g["Nz"]);
  for (Complex& J : a.sources.range(0, 3)) J = {si::c * J.re, si::c * J.im};
}

/// How near to the axis any particle deposits, if that is within a cell but not on the axis.
double closest_approach(const AdvanceParticles& a) {
  std::array<std::vector<double>, 6> start;
  for (Index i = 0; i < a.x.size(); ++i) {
    if (!(std::hypot(a.x[i], a.y[i]) < a.dr + si::c * std::abs(a.dt))) continue;
    const std::array values{a.x[i], a.y[i], a.z[i], a.ux[i], a.uy[i], a.uz[i]};
    for (int k = 0; k < 6; ++k) start[k].push_back(values[k]);
  }
  std::array<std::vector<double>, 6> end = start;
  std::vector<Complex> sources(a.sources.size());
  const auto view = [&](int k) { return View<double>(end[k].data(), {std::ssize(end[k])}); };
  AdvanceParticles near = a;
  near.x = view(0), near.y = view(1), near.z = view(2);
  near.ux = view(3), near.uy = view(4), near.uz = view(5);
  near.w = a.w.range(0, near.x.size());
  near.sources = {sources.data(), a.sources.shape()};
  reference::advance_particles(near);

  double closest = a.dr;
  for (Index i = 0; i < near.x.size(); ++i) {
    for (const double part : {0.5, 1.0}) {
      const double r = std::hypot(std::lerp(start[0][i], end[0][i], part),
                                  std::lerp(start[1][i], end[1][i], part));
      if (r > 0) closest = std::min(closest, r);
    }
  }
  return closest;
}

/// The size of a node's sum of charges, whose terms can cancel in modes above 0.
template <class Arguments>
double charge_terms(const Arguments& a) {
  const auto count = static_cast<double>(a.w.size());
  return std::abs(a.q) * largest(a.w) * std::sqrt(1 + count / a.ruyten.extent(1));
}

/// Follows the error from the gather through the push and the moves to the deposits.
Tolerance advance_tolerance(const AdvanceParticles& a) {
  const double modes = a.fields.extent(1), impulse = std::abs(a.q * a.dt / a.mass);
  const double tau = impulse * modes * largest(a.fields.range(3, 3));
  const double u =
      largest(a.ux, a.uy, a.uz) + impulse / si::c * 2 * modes * largest(a.fields.range(0, 3));
  const double move = si::c * std::abs(a.dt) * u;
  // An error in a move shifts the weights, and near the axis it turns the phases a long way.
  const double moved = move * (1 / a.dz + 1 / a.dr + modes / closest_approach(a));
  const double charge = charge_terms(a) + std::abs(a.q) * largest(a.w) * moved;
  const double current = si::c * u * charge;
  return reordered_sum(a.w.size(), weight_roundings(a) + 32 * (1 + tau * tau))
      .with_terms(u, {"ux", "uy", "uz"})
      .with_terms(move, {"x", "y", "z"})
      .with_component_terms("sources", {current, current, current, charge});
}

const Registration advance_particles = Entry<AdvanceParticles>{
    .name = "fused.advance_particles",
    .doc = "Gathers, pushes, moves and deposits J and rho, in one pass over the particles.",
    .axes = advance_axes(),
    .generate = generate_advance,
    .require =
        [](const AdvanceParticles& a) {
          const auto [components, Nm, Nr, Nz] = a.fields.shape();
          expect_shape_and_grid(a, Nz, Nr);
          expect(Nm > 0, "fields", "at least one mode");
          expect(a.mass > 0, "mass", "a positive mass");
          expect(a.rmax_gather <= (Nr + 0.5) * a.dr, "rmax_gather", "at most Nr dr");
        },
    .reference = reference::advance_particles,
    .variants = on_cuda<cuda::advance_particles>("cell_sums", {blocks(512)}) +
                on_cpu<cpu::advance_particles>("slab_cache"),
    .tolerance = advance_tolerance,
    .case_tolerance = advance_tolerance,
    .cost =
        [](const AdvanceParticles& a) {
          const double nodes = (a.shape + 1.0) * (a.shape + 1.0);
          return Cost{.flops_per_item = 180 + (2 * a.fields.extent(1) - 1) * (20 * nodes + 20)};
        },
    .domain = finite(),
};

Tolerance deposit_tolerance(const FusedDepositCharge& a) {
  return reordered_sum(a.w.size(), weight_roundings(a)).with_terms(charge_terms(a));
}

const Registration fused_deposit_charge_entry = Entry<FusedDepositCharge>{
    .name = "fused.deposit_charge",
    .doc = "Adds each particle's charge to the grid, in the fused layout.",
    .axes = plasma_axes,
    .generate = place_plasma<FusedDepositCharge>,
    .require =
        [](const FusedDepositCharge& a) {
          expect_shape_and_grid(a, a.rho.extent(2), a.rho.extent(1));
          expect(a.rho.extent(0) > 0, "rho", "at least one mode");
        },
    .reference = reference::fused_deposit_charge,
    .variants = on_cuda<cuda::fused_deposit_charge>("cell_sums", {blocks(512)}) +
                on_cpu<cpu::fused_deposit_charge>("slab_cache"),
    .tolerance = deposit_tolerance,
    .case_tolerance = deposit_tolerance,
    .cost =
        [](const FusedDepositCharge& a) {
          const double nodes = (a.shape + 1.0) * (a.shape + 1.0);
          return Cost{.flops_per_item = 30 + (2 * a.rho.extent(0) - 1) * (2 * nodes + 5),
                      .items = a.w.size()};
        },
    .domain = finite(),
};

}  // namespace
}  // namespace kassay::catalog
