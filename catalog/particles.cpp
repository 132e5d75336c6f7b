#include <algorithm>
#include <numeric>

#include "catalog/pic_inputs.hpp"

namespace kassay::catalog {
namespace {

const Registration push_position = Entry<PushPosition>{
    .name = "particles.push_position",
    .upstream = "push_x_gpu",
    .doc = "Moves particles along their velocities.",
    .axes = {length_axis()},
    .generate =
        [](PushPosition& a, Generator& g) {
          give_momenta(a, g, 3);
          a.dt = 0.4 / si::c, a.x_push = 0.5, a.y_push = -0.75, a.z_push = 1.25;
        },
    .reference = reference::push_position,
    .variants = baseline<cuda::push_position, cpu::push_position>(),
    .tolerance = roundings(16),
    .case_tolerance = within(1e-14),
    .cost = Cost{.flops_per_item = 10},
};

const Registration push_momentum = Entry<PushMomentum>{
    .name = "particles.push_momentum",
    .upstream = "push_p_gpu",
    .doc = "Advances momenta with Vay's pusher.",
    .axes = {length_axis()},
    .generate =
        [](PushMomentum& a, Generator& g) {
          give_momenta(a, g, 3);
          a.q = -si::e, a.mass = si::electron_mass, a.dt = 1e-16;
          const double B = 2 * a.mass / (si::e * a.dt), E = si::c * B;
          for (auto* field : {&a.Ex, &a.Ey, &a.Ez}) *field = g.random(-E, E, g["N"]);
          for (auto* field : {&a.Bx, &a.By, &a.Bz}) *field = g.random(-B, B, g["N"]);
        },
    .require = [](const PushMomentum& a) { expect(a.mass > 0, "mass", "a positive mass"); },
    .reference = reference::push_momentum,
    .variants = baseline<cuda::push_momentum, cpu::push_momentum>(),
    .tolerance =
        [](const PushMomentum& a) {
          const double impulse = std::abs(a.q * a.dt / a.mass);
          const double tau = impulse / 2 * largest(a.Bx, a.By, a.Bz);
          const double u = largest(a.ux, a.uy, a.uz) + impulse / si::c * largest(a.Ex, a.Ey, a.Ez);
          // In a strong magnetic field, sigma cancels against its root.
          return roundings(32 * (1 + tau * tau)).with_terms(u, {"ux", "uy", "uz"});
        },
    .case_tolerance = within(1e-14),
    .cost = Cost{.flops_per_item = 80},
};

const Registration gather = Entry<Gather>{
    .name = "particles.gather",
    .upstream = "gather_field_gpu_linear, _cubic",
    .doc = "Interpolates E and B to the particles, summing the azimuthal modes.",
    .axes = cloud_axes({shape_axis(), modes_axis()}),
    .generate =
        [](Gather& a, Generator& g) {
          place_cloud(a, g);
          a.rmax_gather = a.dr * (g["Nr"] - (g["Nr"] > 2 ? g.integer(0, 1) : 0));
        },
    .require =
        [](const Gather& a) {
          expect_shape_and_grid(a, a.grid_Er.extent(1), a.grid_Er.extent(2));
          expect(a.rmax_gather <= (a.grid_Er.extent(2) + 0.5) * a.dr, "rmax_gather",
                 "at most Nr dr");
        },
    .reference = reference::gather,
    .variants = baseline<cuda::gather, cpu::gather>(blocks(512)),
    .tolerance =
        [](const Gather& a) {
          const double modes = 2.0 * a.grid_Er.extent(0);
          return roundings(weight_roundings(a))
              .with_terms(modes * largest(a.grid_Er, a.grid_Et), {"Ex", "Ey"})
              .with_terms(modes * largest(a.grid_Br, a.grid_Bt), {"Bx", "By"})
              .with_terms(modes * largest(a.grid_Ez), {"Ez"})
              .with_terms(modes * largest(a.grid_Bz), {"Bz"});
        },
    .case_tolerance = within(1e-13),
    .cost =
        [](const Gather& a) {
          const double nodes = (a.shape + 1.0) * (a.shape + 1.0);
          return Cost{.flops_per_item = 40 + a.grid_Er.extent(0) * (24 * nodes + 30)};
        },
    .domain = finite(),
};

template <class Deposit>
void generate_deposit(Deposit& a, Generator& g) {
  place_cloud(a, g);
  a.w = g.random(0.5, 2, g["N"]);
  a.q = -1.5;
}

/// `unit` is the most that one unit of charge can add.
template <class Deposit>
Tolerance deposit_tolerance(const Deposit& a, double unit) {
  // Modes above 0 and currents can cancel, leaving sums of about the root of their count of terms.
  const auto count = static_cast<double>(a.w.size());
  const double per_node = 1 + count / a.ruyten.extent(1);
  return reordered_sum(count, weight_roundings(a))
      .with_terms(std::abs(a.q) * largest(a.w) * unit * std::sqrt(per_node));
}

template <class Deposit>
Cost deposit_cost(const Deposit& a, int components) {
  const double nodes = (a.shape + 1.0) * (a.shape + 1.0);
  return {.flops_per_item = 30 + a.ruyten.extent(0) * (10 + 4 * nodes * components),
          .items = a.w.size()};
}

const Tuning threads_per_cell_block{"block", {8, 16, 32, 48, 64, 128, 256}};

const Registration deposit_charge = Entry<DepositCharge>{
    .name = "particles.deposit_charge",
    .upstream = "deposit_rho_gpu_linear, _cubic",
    .doc = "Adds each particle's charge to its nearest (z, r) nodes, per azimuthal mode.",
    .axes = cloud_axes({shape_axis(), modes_axis()}),
    .generate = generate_deposit<DepositCharge>,
    .require =
        [](const DepositCharge& a) { expect_shape_and_grid(a, a.rho.extent(1), a.rho.extent(2)); },
    .reference = reference::deposit_charge,
    .variants = baseline<cuda::deposit_charge, cpu::deposit_charge>(threads_per_cell_block) +
                on_cuda<cuda::deposit_charge_shared_tile>("shared_tile", {blocks(512)}),
    .tolerance = [](const DepositCharge& a) { return deposit_tolerance(a, 1); },
    .case_tolerance = within(1e-13),
    .cost = [](const DepositCharge& a) { return deposit_cost(a, 1); },
    .domain = finite(),
};

const Registration deposit_current = Entry<DepositCurrent>{
    .name = "particles.deposit_current",
    .upstream = "deposit_J_gpu_linear, _cubic",
    .doc = "Adds each particle's current to its nearest (z, r) nodes, per azimuthal mode.",
    .axes = cloud_axes({shape_axis(), modes_axis()}),
    .generate =
        [](DepositCurrent& a, Generator& g) {
          generate_deposit(a, g);
          give_momenta(a, g, 3);
          a.q /= si::c;
        },
    .require =
        [](const DepositCurrent& a) { expect_shape_and_grid(a, a.Jr.extent(1), a.Jr.extent(2)); },
    .reference = reference::deposit_current,
    .variants = baseline<cuda::deposit_current, cpu::deposit_current>(threads_per_cell_block) +
                on_cuda<cuda::deposit_current_shared_tile>("shared_tile", {blocks(256)}),
    .tolerance =
        [](const DepositCurrent& a) {
          return deposit_tolerance(a, si::c * std::min(1.0, largest(a.ux, a.uy, a.uz)));
        },
    .case_tolerance = within(1e-13),
    .cost = [](const DepositCurrent& a) { return deposit_cost(a, 3); },
    .domain = finite(),
};

const Registration cell_index = Entry<CellIndex>{
    .name = "particles.cell_index",
    .upstream = "get_cell_idx_per_particle",
    .doc = "Finds the sorting cell of each particle.",
    .axes = cloud_axes(),
    .generate = place_cloud<CellIndex>,
    .require = [](const CellIndex& a) { expect_grid(a, a.Nz, a.Nr); },
    .reference = reference::cell_index,
    .variants = baseline<cuda::cell_index, cpu::cell_index>(),
    .cost = Cost{.flops_per_item = 10},
};

const Registration sort = Entry<Sort>{
    .name = "particles.sort",
    .upstream = "sort_particles_per_cell, prefill_prefix_sum, incl_prefix_sum",
    .doc = "Finds the stable order of the particles by cell, and counts them per cell.",
    .axes = {length_axis(),
             {"n_cells", {40, 1, 2, 256, 257, 5000}, {1 << 14}},
             {"keys", {"shuffled", "drifted", "equal"}, {"drifted", "shuffled"}}},
    .generate =
        [](Sort& a, Generator& g) {
          const View<Index> cell = g.zeros<Index>(g["N"]);
          const Index last = a.n_cells - 1, common = g.integer(0, last);
          for (Index i = 0; i < cell.size(); ++i) {
            const Index near = i * a.n_cells / cell.size() + g.integer(-2, 2);
            cell[i] = g.text("keys") == "equal"     ? common
                      : g.text("keys") == "drifted" ? std::clamp<Index>(near, 0, last)
                                                    : g.integer(0, last);
          }
          a.cell = cell;
        },
    .require =
        [](const Sort& a) {
          const auto valid = [&](Index cell) { return cell >= 0 && cell < a.n_cells; };
          expect(std::ranges::all_of(a.cell, valid), "cell", "values from 0 to n_cells - 1");
        },
    .reference = reference::sort,
    .variants = baseline<cuda::sort, cpu::sort>(),
};

const Registration permute = Entry<Permute>{
    .name = "particles.permute",
    .upstream = "write_sorting_buffer",
    .doc = "Puts one attribute of the particles in a given order.",
    .axes = {length_axis(), {"reach", {1000000, 1, 16}, {1024, 1 << 30}}},
    .generate =
        [](Permute& a, Generator& g) {
          const View<Index> order = g.zeros<Index>(g["N"]);
          std::iota(order.begin(), order.end(), 0);
          for (Index i = 1; i < order.size(); ++i) {
            std::swap(order[i], order[i - g.integer(0, std::min(i, g["reach"]))]);
          }
          a.order = order;
        },
    .require =
        [](const Permute& a) {
          const auto valid = [&](Index i) { return i >= 0 && i < a.array.size(); };
          expect(std::ranges::all_of(a.order, valid), "order", "values from 0 to N - 1");
        },
    .reference = reference::permute,
    .variants = baseline<cuda::permute, cpu::permute>(),
};

}  // namespace
}  // namespace kassay::catalog
