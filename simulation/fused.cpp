#include "kassay/pic/fused.hpp"

#include <algorithm>
#include <span>

#include "kassay/pic/antenna.hpp"
#include "kassay/pic/exchange.hpp"
#include "kassay/pic/fields.hpp"
#include "kassay/pic/transform.hpp"
#include "simulation/ends.hpp"
#include "simulation/solver.hpp"

namespace kassay::simulation {
namespace {

using pic::planes;
using Stack = View<Complex, 4>;

// With z last, a stack is to the plain kernels one field with many modes and a single column.
View<Complex, 3> lines(Stack stack) {
  return reshape(stack, stack.size() / stack.extent(3), stack.extent(3), 1);
}
Stack line_stack(Stack stack) {
  return reshape(stack, 1, stack.size() / stack.extent(3), stack.extent(3), 1);
}

/// Swaps the last two axes, on the host.
template <class T>
Buffer<T, 3> transposed(Machine& host, View<T, 3> from) {
  auto to = host.allocate<T>("transposed", from.extent(0), from.extent(2), from.extent(1));
  for (Index k = 0; k < from.extent(0); ++k) {
    for (Index i = 0; i < from.extent(1); ++i) {
      for (Index j = 0; j < from.extent(2); ++j) to(k, j, i) = from(k, i, j);
    }
  }
  return to;
}

Buffer<Complex, 4> transposed(Machine& host, Stack from) {
  const Buffer<Complex, 3> copy = transposed(host, planes(from));
  return {reshape(copy, from.extent(0), from.extent(1), from.extent(3), from.extent(2)),
          copy.memory};
}

/// Changes a stack on the host between the plain layout and the fused one. Change is RtToPm or
/// PmToRt.
template <class Change>
Buffer<Complex, 4> converted(Machine& host, Stack from) {
  const Buffer<Complex, 4> to = transposed(host, from);
  const auto pair = host.allocate<Complex>("pair", 2, to.extent(1), to.extent(2), to.extent(3));
  for (Index c = 0; c + 1 < to.extent(0); ++c) {
    if (hankel_orders.at(c) != order_of_p) continue;
    host.run(Change{to.slice(c), to.slice(c + 1), pair.slice(0), pair.slice(1)});
    std::copy(pair.begin(), pair.end(), to.slice(c).begin());
  }
  return to;
}

/// A matrix for each mode of each component, with row n of mode m scaled by row_scale(m, n).
template <class Scale>
Buffer<double, 3> stack_matrices(Domain& domain, View<const double, 4> matrices,
                                 std::span<const HankelOrder> orders, const Scale& row_scale) {
  const Index Nm = matrices.extent(1), Nr = matrices.extent(2);
  const auto stacked = domain.host.allocate<double>("matrices", std::ssize(orders) * Nm, Nr, Nr);
  for (Index k = 0; k < stacked.extent(0); ++k) {
    for (Index n = 0; n < Nr; ++n) {
      for (Index b = 0; b < Nr; ++b)
        stacked(k, n, b) = row_scale(k % Nm, n) * matrices.slice(orders[k / Nm])(k % Nm, n, b);
    }
  }
  return domain.machine.upload("Hankel matrices", stacked);
}

Tables with_z_last(Machine& host, Tables tables) {
  for (auto* table : {&tables.C, &tables.S_w}) *table = transposed(host, *table);
  for (auto* table : {&tables.j_coef, &tables.rho_prev_coef, &tables.rho_next_coef})
    *table = transposed(host, *table);
  return tables;
}

class FusedSolver : public Solver {
 public:
  FusedSolver(Domain& domain, const Tables& tables, Stack fields)
      : Solver(domain),
        tables_(on_device(machine_, with_z_last(domain.host, tables))),
        ends_(domain, tables),
        real_(machine_.upload("fields", converted<RtToPm>(domain.host, fields))),
        partial_(stack("partial fields", layout_.components())),
        sources_(stack("sources", 4)),
        partial_sources_(stack("partial sources", 4)),
        rho_prev_(stack("rho_prev", 1)) {
    const auto unscaled = [](Index /*m*/, Index /*n*/) { return 1.0; };
    const std::span<const HankelOrder> orders(hankel_orders.data(), layout_.components());
    const std::array source_orders{order_of_p, order_of_m, order_of_z, order_of_z};
    forward_ = stack_matrices(domain, tables.M, orders, unscaled);
    inverse_ = stack_matrices(domain, tables.invM, orders, unscaled);
    // The division by the cell volumes comes free with the transform.
    forward_sources_ = stack_matrices(domain, tables.M, source_orders, tables.inv_volume);
    ends_.replace_and_damp(line_stack(real_));
    hankel(real_, forward_, partial_);
  }

  void deposit_previous_charge(std::vector<Particles>& species, double zmin,
                               const AntennaSources& antennas) override {
    const Stack rho = sources_.range(3, 1);
    stage(Stage::deposit, [&] {
      machine_.run(Erase{planes(rho)});
      for (const Particles& p : species) {
        machine_.run(FusedDepositCharge{.shape = deck_.shape,
                                        .x = p["x"],
                                        .y = p["y"],
                                        .z = p["z"],
                                        .w = p["w"],
                                        .q = p.species().q,
                                        .zmin = zmin,
                                        .dz = layout_.dz,
                                        .dr = layout_.dr,
                                        .ruyten = tables_.ruyten(deck_.shape),
                                        .rho = planes(rho)});
      }
    });
    add(antennas, rho);
    const Stack partial = partial_sources_.range(3, 1);
    hankel(rho, forward_sources_.range(3 * layout_.Nm, layout_.Nm), partial);
    stage(Stage::transforms, [&] { machine_.run(Fft{lines(partial), lines(rho_prev_)}); });
    stage(Stage::field_solve, [&] {
      machine_.run(Filter{tables_.filter_z, reshape(tables_.filter_r, layout_.Nm * layout_.Nr, 1),
                          lines(rho_prev_)});
    });
  }

  void advance_particles(std::vector<Particles>& species, double zmin, double grid_shift,
                         const AntennaSources& antenna_current,
                         const AntennaSources& antenna_charge) override {
    stage(Stage::advance_particles, [&] {
      machine_.run(Erase{planes(sources_)});
      for (const Particles& p : species) {
        machine_.run(AdvanceParticles{.shape = deck_.shape,
                                      .x = p["x"],
                                      .y = p["y"],
                                      .z = p["z"],
                                      .ux = p["ux"],
                                      .uy = p["uy"],
                                      .uz = p["uz"],
                                      .w = p["w"],
                                      .q = p.species().q,
                                      .mass = p.species().m,
                                      .dt = deck_.dt,
                                      .zmin = zmin,
                                      .grid_shift = grid_shift,
                                      .dz = layout_.dz,
                                      .dr = layout_.dr,
                                      .rmax_gather = deck_.rmax,
                                      .ruyten = tables_.ruyten(deck_.shape),
                                      .fields = real_.range(0, 6),
                                      .sources = sources_,
                                      .wrap = layout_.wraps()});
      }
    });
    add(antenna_current, sources_.range(0, 3));
    add(antenna_charge, sources_.range(3, 1));
    hankel(sources_, forward_sources_, partial_sources_);
  }

  void advance_fields(Index n_move) override {
    if (layout_.ranks > 1) {
      solve({.correct = 1, .push = 0, .n_move = n_move});
      ends_.add(line_stack(partial_sources_.range(0, 3)));
    }
    solve({.correct = layout_.ranks == 1, .push = 1, .n_move = n_move});

    if (!deck_.open_r) {
      const auto to_real_space = [&](Stack from, Stack to) {
        const auto unstack = [&](Stack rows) {
          return reshape(rows, partial_.extent(0), layout_.Nm, layout_.Nr, rows.extent(2));
        };
        hankel(unstack(from), inverse_, unstack(to));
      };
      ends_.replace_and_damp_during(to_real_space, line_stack(partial_), line_stack(real_));
    } else {
      hankel(partial_, inverse_, real_);
      ends_.replace_and_damp(line_stack(real_));
      stage(Stage::boundaries, [&] { machine_.run(FusedDampPml{tables_.pml_profile, real_}); });
      hankel(real_, forward_, partial_);
    }
  }

  View<const Complex, 4> real_fields() const override { return line_stack(real_); }

  void reveal_sources() override {
    // The transform of rho_next has been used, so it can hold each source in (kr, z) in turn.
    const Stack partial = partial_sources_.range(3, 1);
    for (Index c = 0; c < 4; ++c) {
      const Stack spectral = c < 3 ? partial_sources_.range(c, 1) : Stack(rho_prev_);
      machine_.run(InverseFft{lines(spectral), lines(partial)});
      const Index like_field = std::min<Index>(c, 2);
      machine_.run(FusedHankel{planes(partial), inverse_.range(like_field * layout_.Nm, layout_.Nm),
                               sources_.slice(c)});
    }
    ends_.add(line_stack(sources_.range(3, 1)));
  }

  Array download_fields() override {
    Array all = Array::of<Complex>({10, layout_.Nm, layout_.Nz, layout_.Nr});
    Complex* next = all.view<Complex>().data();
    for (const Stack part : {real_.range(0, 6), Stack(sources_)}) {
      const Buffer<Complex, 4> plain = download_plain(part);
      next = std::copy(plain.begin(), plain.end(), next);
    }
    return all;
  }

  Array slice(Index row, double weight_of_row) override {
    const auto two_rows = [&](Stack fields) {
      const Index count = lines(fields).extent(0);
      const Stack rows = reshape(machine_.reserve(few_rows_, "two rows", 2 * count),
                                 fields.extent(0), layout_.Nm, layout_.Nr, 2);
      machine_.run(Pack{line_stack(fields), row, 1, 0, line_stack(rows), line_stack(rows)});
      return download_plain(rows);
    };
    return extract_slice(domain_.host, two_rows(real_.range(0, 6)), two_rows(sources_), 0,
                         weight_of_row,
                         domain_.host.allocate<double>("slice", 10, 2 * layout_.Nm - 1, deck_.Nr));
  }

  CarriedFields save() override {
    const auto with_r_last = [&](Stack stack) {
      return domain_.host.download(
          transposed(domain_.host, machine_.download(stack).view<Complex, 4>()));
    };
    return {domain_.host.download(download_plain(real_)), with_r_last(partial_),
            with_r_last(rho_prev_)};
  }

  void restore(const CarriedFields& fields) override {
    Machine& host = domain_.host;
    overwrite(real_, converted<RtToPm>(host, fields.real.view<Complex, 4>()).data());
    overwrite(partial_, transposed(host, fields.partial.view<Complex, 4>()).data());
    overwrite(rho_prev_, transposed(host, fields.rho_prev.view<Complex, 4>()).data());
  }

 private:
  Buffer<Complex, 4> stack(const std::string& name, Index count) const {
    return machine_.zeros<Complex>(name, count, layout_.Nm, layout_.Nr, layout_.Nz);
  }

  Buffer<Complex, 4> download_plain(Stack fields) {
    return converted<PmToRt>(domain_.host, machine_.download(fields).view<Complex, 4>());
  }

  void hankel(Stack from, View<double, 3> matrices, Stack to) {
    stage(Stage::transforms,
          [&] { machine_.run(FusedHankel{planes(from), matrices, planes(to)}); });
  }

  void add(const AntennaSources& antennas, Stack sources) {
    for (const AntennaRows& rows : antennas) {
      stage(Stage::antennas, [&] {
        const Stack staged =
            machine_.upload_into(few_rows_, converted<RtToPm>(domain_.host, rows.values));
        machine_.run(AddCharge{rows.first_row, lines(staged), lines(sources)});
      });
    }
  }

  struct Halves {
    Index correct, push, n_move;
  };

  void solve(Halves halves) {
    const Tables& t = tables_;
    stage(Stage::field_solve, [&] {
      machine_.run(SolveFields{.correct = halves.correct,
                               .push = halves.push,
                               .fields = partial_,
                               .sources = partial_sources_,
                               .rho_prev = planes(rho_prev_),
                               .kz = t.kz,
                               .filter_z = t.filter_z,
                               .kr = t.kr,
                               .filter_r = t.filter_r,
                               .C = t.C,
                               .S_w = t.S_w,
                               .j_coef = t.j_coef,
                               .rho_prev_coef = t.rho_prev_coef,
                               .rho_next_coef = t.rho_next_coef,
                               .T_eb = t.T_eb,
                               .T_cc = t.T_cc,
                               .T_rho = t.T_rho,
                               .j_corr_coef = t.j_corr_coef,
                               .shift = t.shift,
                               .V = deck_.v_comoving.value_or(0),
                               .n_move = halves.n_move});
    });
  }

  Tables tables_;
  Ends ends_;
  Buffer<double, 3> forward_, inverse_, forward_sources_;
  /// E and B are kept in real space and in (kr, z). The sources are J and rho_next.
  Buffer<Complex, 4> real_, partial_, sources_, partial_sources_, rho_prev_;
  Buffer<Complex> few_rows_;
};

}  // namespace

const StepVariant fused_step{
    .name = "fused",
    .make_solver = make<FusedSolver>,
    .runs_on_reference = false,
    .keeps_inv_gamma = false,
    .always_deposits_previous_charge = false,
    .wraps_as_it_pushes = true,
    .can_be_captured = true,
    .sort_period = 16,
    .field_arrays = 40,
    .particle_arrays = 12,
};

}  // namespace kassay::simulation
