#include <algorithm>

#include "kassay/pic/antenna.hpp"
#include "kassay/pic/boundary.hpp"
#include "kassay/pic/fields.hpp"
#include "kassay/pic/particles.hpp"
#include "simulation/ends.hpp"
#include "simulation/solver.hpp"
#include "simulation/transforms.hpp"

namespace kassay::simulation {
namespace {

using Field = View<Complex, 3>;

template <std::size_t Count>
std::array<Field, Count> components(View<Complex, 4> stack, Index first = 0) {
  std::array<Field, Count> fields;
  for (Field& field : fields) field = stack.slice(first++);
  return fields;
}

Buffer<double, 3> real_parts(Domain& domain, const std::string& name,
                             View<const Complex, 3> table) {
  const auto parts =
      domain.host.allocate<double>(name, table.extent(0), table.extent(1), table.extent(2));
  std::ranges::transform(table, parts.begin(), &Complex::re);
  return domain.machine.upload(name, parts);
}

class BaselineSolver : public Solver {
 public:
  BaselineSolver(Domain& domain, const Tables& tables, View<Complex, 4> fields)
      : Solver(domain),
        tables_(on_device(machine_, tables)),
        ends_(domain, tables),
        transforms_(machine_, tables, 0, layout_.Nm, layout_.Nz),
        real_(machine_.upload("fields", fields)),
        spectral_(stack("spectral fields", layout_.components())),
        partial_(stack("partial fields", 6)),
        sources_(stack("sources", 4)),
        J_(stack("spectral J", 3)),
        rho_prev_(stack("rho_prev", 1)),
        rho_next_(stack("rho_next", 1)),
        slice_(machine_.allocate<double>("slice", 10, 2 * layout_.Nm - 1, deck_.Nr)) {
    if (!deck_.v_comoving) {
      standard_ = {real_parts(domain, "j_coef", tables.j_coef),
                   real_parts(domain, "rho_prev_coef", tables.rho_prev_coef),
                   real_parts(domain, "rho_next_coef", tables.rho_next_coef)};
    }
    ends_.replace_and_damp(real_);
    transforms_.to_spectral(real_, spectral_);
  }

  void deposit_previous_charge(std::vector<Particles>& species, double zmin,
                               const AntennaSources& antennas) override {
    deposit_charge(species, zmin, antennas, rho_prev_);
  }

  void advance_particles(std::vector<Particles>& species, double zmin, double grid_shift,
                         const AntennaSources& antenna_current,
                         const AntennaSources& antenna_charge) override {
    for (Particles& particles : species) {
      if (particles.species().q != 0) accelerate(particles, zmin);
    }
    move_half_step(species);
    deposit_current(species, zmin + grid_shift / 2, antenna_current);
    move_half_step(species);
    deposit_charge(species, zmin + grid_shift, antenna_charge, rho_next_);
  }

  void advance_fields(Index n_move) override {
    stage(Stage::field_solve, [&] { correct_currents(); });
    if (layout_.ranks > 1) {
      const View<Complex, 4> partial = partial_.range(0, 3);
      stage(Stage::transforms, [&] { transforms_.ifft(J_, partial); });
      ends_.add(partial);
      stage(Stage::transforms, [&] { transforms_.fft(partial, J_); });
    }
    stage(Stage::field_solve, [&] { push_fields(); });
    if (n_move != 0) stage(Stage::boundaries, [&] { shift(n_move); });
    stage(Stage::transforms, [&] { apply_boundaries(); });
  }

  View<const Complex, 4> real_fields() const override { return real_; }

  void reveal_sources() override {
    transforms_.to_real(J_, sources_);
    transforms_.to_real(rho_prev_, sources_.range(3, 1));
    ends_.add(sources_.range(3, 1));
  }

  Array download_fields() override {
    Array all = Array::of<Complex>({10, layout_.Nm, layout_.Nz, layout_.Nr});
    const std::size_t each = all.bytes() / 10;
    machine_.device().download(all.data(), real_.data(), 6 * each);
    machine_.device().download(all.data() + 6 * each, sources_.data(), 4 * each);
    return all;
  }

  Array slice(Index row, double weight_of_row) override {
    return extract_slice(machine_, real_, sources_, row, weight_of_row, slice_);
  }

  CarriedFields save() override {
    const Buffer<Complex, 4> partial = stack("partial fields", layout_.components());
    transforms_.ifft(spectral_, partial);
    return {machine_.download(real_), machine_.download(partial), machine_.download(rho_prev_)};
  }

  void restore(const CarriedFields& fields) override {
    overwrite(real_, fields.partial.data());
    transforms_.fft(real_, spectral_);
    overwrite(real_, fields.real.data());
    overwrite(rho_prev_, fields.rho_prev.data());
  }

 private:
  Buffer<Complex, 4> stack(const std::string& name, Index count) const {
    return machine_.zeros<Complex>(name, count, layout_.Nm, layout_.Nz, layout_.Nr);
  }

  void accelerate(const Particles& p, double zmin) {
    const View<double, 2> felt =
        reshape(machine_.reserve(gathered_, "gathered fields", 6 * p.count()), 6, p.count());
    const View<double> Ex = felt.slice(0), Ey = felt.slice(1), Ez = felt.slice(2),
                       Bx = felt.slice(3), By = felt.slice(4), Bz = felt.slice(5);
    const std::array<Field, 6> grid = components<6>(real_);
    stage(Stage::gather, [&] {
      machine_.run(Gather{.shape = deck_.shape,
                          .x = p["x"],
                          .y = p["y"],
                          .z = p["z"],
                          .zmin = zmin,
                          .dz = layout_.dz,
                          .dr = layout_.dr,
                          .rmax_gather = deck_.rmax,
                          .grid_Er = grid[0],
                          .grid_Et = grid[1],
                          .grid_Ez = grid[2],
                          .grid_Br = grid[3],
                          .grid_Bt = grid[4],
                          .grid_Bz = grid[5],
                          .Ex = Ex,
                          .Ey = Ey,
                          .Ez = Ez,
                          .Bx = Bx,
                          .By = By,
                          .Bz = Bz});
    });
    stage(Stage::push_momentum, [&] {
      machine_.run(PushMomentum{.Ex = Ex,
                                .Ey = Ey,
                                .Ez = Ez,
                                .Bx = Bx,
                                .By = By,
                                .Bz = Bz,
                                .q = p.species().q,
                                .mass = p.species().m,
                                .dt = deck_.dt,
                                .ux = p["ux"],
                                .uy = p["uy"],
                                .uz = p["uz"],
                                .inv_gamma = p["inv_gamma"]});
    });
  }

  void move_half_step(std::vector<Particles>& species) {
    stage(Stage::push_position, [&] {
      for (const Particles& p : species) {
        machine_.run(PushPosition{.ux = p["ux"],
                                  .uy = p["uy"],
                                  .uz = p["uz"],
                                  .inv_gamma = p["inv_gamma"],
                                  .dt = deck_.dt / 2,
                                  .x_push = 1,
                                  .y_push = 1,
                                  .z_push = 1,
                                  .x = p["x"],
                                  .y = p["y"],
                                  .z = p["z"]});
      }
    });
  }

  void deposit_charge(std::vector<Particles>& species, double zmin, const AntennaSources& antennas,
                      View<Complex, 4> spectral) {
    const Field rho = sources_.slice(3);
    stage(Stage::deposit, [&] {
      machine_.run(Erase{rho});
      for (const Particles& p : species) {
        if (p.species().q == 0) continue;
        machine_.run(DepositCharge{.shape = deck_.shape,
                                   .x = p["x"],
                                   .y = p["y"],
                                   .z = p["z"],
                                   .w = p["w"],
                                   .q = p.species().q,
                                   .zmin = zmin,
                                   .dz = layout_.dz,
                                   .dr = layout_.dr,
                                   .ruyten = tables_.ruyten(deck_.shape),
                                   .rho = rho});
      }
      for (const AntennaRows& rows : antennas) {
        machine_.run(AddCharge{rows.first_row,
                               machine_.upload_into(antenna_rows_, rows.values).slice(0), rho});
      }
    });
    finish_deposit(sources_.range(3, 1), spectral);
  }

  void deposit_current(std::vector<Particles>& species, double zmin,
                       const AntennaSources& antennas) {
    const std::array<Field, 3> J = components<3>(sources_);
    stage(Stage::deposit, [&] {
      for (const Field component : J) machine_.run(Erase{component});
      for (const Particles& p : species) {
        if (p.species().q == 0) continue;
        machine_.run(DepositCurrent{.shape = deck_.shape,
                                    .x = p["x"],
                                    .y = p["y"],
                                    .z = p["z"],
                                    .w = p["w"],
                                    .ux = p["ux"],
                                    .uy = p["uy"],
                                    .uz = p["uz"],
                                    .inv_gamma = p["inv_gamma"],
                                    .q = p.species().q,
                                    .zmin = zmin,
                                    .dz = layout_.dz,
                                    .dr = layout_.dr,
                                    .ruyten = tables_.ruyten(deck_.shape),
                                    .Jr = J[0],
                                    .Jt = J[1],
                                    .Jz = J[2]});
      }
      for (const AntennaRows& rows : antennas) {
        const auto [r, t, z] = components<3>(machine_.upload_into(antenna_rows_, rows.values));
        machine_.run(AddCurrent{.iz_min = rows.first_row,
                                .Jr_buffer = r,
                                .Jt_buffer = t,
                                .Jz_buffer = z,
                                .Jr = J[0],
                                .Jt = J[1],
                                .Jz = J[2]});
      }
    });
    finish_deposit(sources_.range(0, 3), J_);
  }

  void finish_deposit(View<Complex, 4> real, View<Complex, 4> spectral) {
    stage(Stage::deposit, [&] {
      for (Index c = 0; c < real.extent(0); ++c)
        machine_.run(DivideByVolume{tables_.inv_volume, real.slice(c)});
    });
    stage(Stage::transforms, [&] { transforms_.to_spectral(real, spectral); });
    stage(Stage::field_solve, [&] {
      for (Index c = 0; c < real.extent(0) && deck_.filter_currents; ++c) {
        machine_.run(Filter{tables_.filter_z, tables_.filter_r, spectral.slice(c)});
      }
    });
  }

  void correct_currents() {
    const Tables& t = tables_;
    const auto [Jp, Jm, Jz] = components<3>(J_);
    const Field prev = rho_prev_.slice(0), next = rho_next_.slice(0);
    if (deck_.v_comoving) {
      machine_.run(CorrectCurrentsComoving{.rho_prev = prev,
                                           .rho_next = next,
                                           .kz = t.kz,
                                           .kr = t.kr,
                                           .T_eb = t.T_eb,
                                           .T_cc = t.T_cc,
                                           .j_corr_coef = t.j_corr_coef,
                                           .Jp = Jp,
                                           .Jm = Jm,
                                           .Jz = Jz});
    } else {
      machine_.run(CorrectCurrents{.rho_prev = prev,
                                   .rho_next = next,
                                   .kz = t.kz,
                                   .kr = t.kr,
                                   .dt = deck_.dt,
                                   .Jp = Jp,
                                   .Jm = Jm,
                                   .Jz = Jz});
    }
  }

  void push_fields() {
    const Tables& t = tables_;
    const auto [Ep, Em, Ez, Bp, Bm, Bz] = components<6>(spectral_);
    const auto [Jp, Jm, Jz] = components<3>(J_);
    const Field prev = rho_prev_.slice(0), next = rho_next_.slice(0);
    if (deck_.open_r) {
      const std::array<Field, 4> split = components<4>(spectral_, 6);
      if (deck_.v_comoving) {
        machine_.run(PushPmlComoving{.Ez = Ez,
                                     .Bz = Bz,
                                     .kr = t.kr,
                                     .C = t.C,
                                     .S_w = t.S_w,
                                     .T_eb = t.T_eb,
                                     .Ep_pml = split[0],
                                     .Em_pml = split[1],
                                     .Bp_pml = split[2],
                                     .Bm_pml = split[3]});
      } else {
        machine_.run(PushPml{.Ez = Ez,
                             .Bz = Bz,
                             .kr = t.kr,
                             .C = t.C,
                             .S_w = t.S_w,
                             .Ep_pml = split[0],
                             .Em_pml = split[1],
                             .Bp_pml = split[2],
                             .Bm_pml = split[3]});
      }
    }
    if (deck_.v_comoving) {
      machine_.run(PushEbComoving{.Jp = Jp,
                                  .Jm = Jm,
                                  .Jz = Jz,
                                  .rho_prev = prev,
                                  .rho_next = next,
                                  .kz = t.kz,
                                  .kr = t.kr,
                                  .C = t.C,
                                  .S_w = t.S_w,
                                  .j_coef = t.j_coef,
                                  .rho_prev_coef = t.rho_prev_coef,
                                  .rho_next_coef = t.rho_next_coef,
                                  .T_eb = t.T_eb,
                                  .T_cc = t.T_cc,
                                  .T_rho = t.T_rho,
                                  .V = *deck_.v_comoving,
                                  .use_true_rho = 0,
                                  .Ep = Ep,
                                  .Em = Em,
                                  .Ez = Ez,
                                  .Bp = Bp,
                                  .Bm = Bm,
                                  .Bz = Bz});
    } else {
      machine_.run(PushEb{.Jp = Jp,
                          .Jm = Jm,
                          .Jz = Jz,
                          .rho_prev = prev,
                          .rho_next = next,
                          .kz = t.kz,
                          .kr = t.kr,
                          .C = t.C,
                          .S_w = t.S_w,
                          .j_coef = standard_.j_coef,
                          .rho_prev_coef = standard_.rho_prev_coef,
                          .rho_next_coef = standard_.rho_next_coef,
                          .dt = deck_.dt,
                          .use_true_rho = 0,
                          .Ep = Ep,
                          .Em = Em,
                          .Ez = Ez,
                          .Bp = Bp,
                          .Bm = Bm,
                          .Bz = Bz});
    }
    machine_.run(PushRho{prev, next});
  }

  void shift(Index n_move) {
    for (const View<Complex, 4> fields : {spectral_, J_, rho_prev_}) {
      for (Index c = 0; c < fields.extent(0); ++c)
        machine_.run(ShiftSpectral{tables_.shift, n_move, fields.slice(c)});
    }
  }

  void apply_boundaries() {
    if (deck_.open_r) {
      transforms_.to_real(spectral_, real_);
      ends_.replace_and_damp(real_);
      const std::array<Field, 10> f = components<10>(real_);
      stage(Stage::boundaries, [&] {
        machine_.run(DampPml{.profile = tables_.pml_profile,
                             .Et = f[1],
                             .Et_pml = f[7],
                             .Ez = f[2],
                             .Bt = f[4],
                             .Bt_pml = f[9],
                             .Bz = f[5]});
      });
      transforms_.to_spectral(real_, spectral_);
    } else {
      transforms_.ifft(spectral_, partial_);
      ends_.replace_and_damp(partial_);
      transforms_.fft(partial_, spectral_);
      transforms_.to_real(spectral_, real_);
    }
  }

  Tables tables_;
  /// The standard solver's tables are real.
  struct {
    Buffer<double, 3> j_coef, rho_prev_coef, rho_next_coef;
  } standard_;
  Ends ends_;
  Transforms transforms_;
  /// `partial_` is in (z, kr), and `sources_` is J and rho in real space.
  Buffer<Complex, 4> real_, spectral_, partial_, sources_, J_, rho_prev_, rho_next_;
  Buffer<double, 3> slice_;
  Buffer<double> gathered_;
  Buffer<Complex> antenna_rows_;
};

}  // namespace

const StepVariant baseline_step{
    .name = "baseline",
    .make_solver = make<BaselineSolver>,
    .runs_on_reference = true,
    .keeps_inv_gamma = true,
    .always_deposits_previous_charge = true,
    .wraps_as_it_pushes = false,
    .can_be_captured = false,
    .sort_period = 1,
    .field_arrays = 48,
    .particle_arrays = 22,
};

}  // namespace kassay::simulation
