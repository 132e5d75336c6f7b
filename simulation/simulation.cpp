#include "simulation/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/support/errors.hpp"
#include "kassay/pic/boundary.hpp"
#include "simulation/ranks/ranks.hpp"
#include "simulation/sources/laser.hpp"

namespace kassay::simulation {
namespace {

/// Those in this rank's physical cells, or beyond them at an end of the box.
HostParticles own_share(const HostParticles& all, const Deck& deck, const Layout& layout) {
  if (layout.ranks == 1) return all;
  const double left = layout.rank == 0 ? -infinity : layout.edge(deck.zmin, layout.first_physical);
  const double right = layout.rank == layout.ranks - 1
                           ? infinity
                           : layout.edge(deck.zmin, layout.first_physical + layout.physical);
  const View<double> z = all.at("z").view<double>();
  std::vector<Index> chosen;
  for (Index i = 0; i < z.size(); ++i) {
    if (left <= z[i] && z[i] < right) chosen.push_back(i);
  }
  return select(all, chosen);
}

/// The first exchange drops the particles that are past an open end.
void require_some_in_box(const HostParticles& particles, const std::string& species,
                         const Deck& deck, const Layout& layout) {
  const View<double> z = particles.at("z").view<double>();
  const auto is_inside = [&](double position) {
    return position >= layout.edge(deck.zmin, -layout.absorber()) &&
           position < layout.edge(deck.zmin, deck.Nz + layout.absorber());
  };
  if (!deck.open_z || z.size() == 0 || std::ranges::any_of(z, is_inside)) return;
  throw InputError(fmt::format(
      "{}: species '{}' lies from z = {:.6g} to {:.6g}; expected some of it between the deck's "
      "zmin = {} and zmax = {}",
      deck.initial_state->string(), species, std::ranges::min(z), std::ranges::max(z), deck.zmin,
      deck.zmax));
}

/// E and B at the start, on the local grid.
Buffer<Complex, 4> first_fields(Domain& domain, const Tables& tables, const State& initial) {
  const Layout& layout = domain.layout;
  auto fields =
      domain.host.zeros<Complex>("fields", layout.components(), layout.Nm, layout.Nz, layout.Nr);
  for (Index c = 0; c < 6; ++c) {
    const auto given = initial.fields.find(field_names.at(c));
    if (given == initial.fields.end()) continue;
    const View<Complex, 3> field = given->second.view<Complex, 3>();
    for (Index m = 0; m < layout.Nm; ++m) {
      for (Index cell = layout.first_physical; cell < layout.first_physical + layout.physical;
           ++cell) {
        std::copy_n(&field(m, cell, 0), domain.deck.Nr, &fields(c, m, layout.row_of(cell), 0));
      }
    }
  }
  for (const Laser& laser : domain.deck.lasers) {
    if (!laser.z0_antenna)
      add_direct_laser(laser, domain.deck, layout, tables, domain.host, fields);
  }
  return fields;
}

/// On rank 0, one field over the physical cells of all ranks.
std::optional<Array> gather_field(View<Complex, 3> local, const Deck& deck, const Layout& layout) {
  Array whole = Array::of<Complex>({deck.Nm, layout.rank == 0 ? deck.Nz : 0, deck.Nr});
  std::byte* next = whole.data();
  for (Index m = 0; m < deck.Nm; ++m) {
    const Array own = Array::of<Complex>({layout.physical, deck.Nr});
    for (Index j = 0; j < layout.physical; ++j) {
      std::copy_n(&local(m, layout.row_of(layout.first_physical + j), 0), deck.Nr,
                  &own.view<Complex, 2>()(j, 0));
    }
    for (const Array& part : ranks::gather(own))
      next = std::copy_n(part.data(), part.bytes(), next);
  }
  return layout.rank == 0 ? std::optional(whole) : std::nullopt;
}

RunSettings with_variant(RunSettings settings, const StepVariant& variant) {
  settings.variant = variant.name;
  return settings;
}

std::unique_ptr<Graph> new_graph(Backend backend) {
  if (backend == Backend::emulated) return emulated<cuda::make_graph>()();
  return kassay::on_device<cuda::make_graph>()();
}

}  // namespace

std::optional<std::string> why_no_graph(const Deck& deck, const RunSettings& settings) {
  const StepVariant& variant = step_variant(settings.backend, settings.variant);
  const auto is_antenna = [](const Laser& laser) { return laser.z0_antenna.has_value(); };
  if (settings.backend != Backend::cuda && settings.backend != Backend::emulated)
    return fmt::format("the {} back end has no graphs", name_of(settings.backend));
  if (!variant.can_be_captured) return fmt::format("the {} variant has no graph", variant.name);
  if (deck.steps < 2) return "graphs start with the second step";
  if (ranks::world().size > 1) return "several ranks give the host work within a step";
  if (deck.diagnostics) return "diagnostics give the host work within a step";
  if (std::ranges::any_of(deck.lasers, is_antenna))
    return "an antenna gives the host work within a step";
  if (settings.watch) return "each kernel is being watched";
  return std::nullopt;
}

Simulation::Simulation(const Deck& deck, const RunSettings& settings, bool gives_state)
    : variant_(step_variant(settings.backend, settings.variant)),
      domain_(deck, with_variant(settings, variant_)),
      deck_(domain_.deck),
      layout_(domain_.layout),
      box_zmin_(deck.zmin),
      window_z_(deck.zmin),
      window_time_(-deck.dt) {
  for (const Species& species : deck_.species) {
    std::optional<Plasma>& plasma = plasmas_.emplace_back();
    if (species.lattice) plasma.emplace(deck_, layout_, species);
  }
  require_pulses_on_grid(deck_, layout_);
  State initial = read_initial_state(deck_);
  require_memory(initial, gives_state);
  const Tables tables = make_tables(deck_, layout_, domain_.host);
  for (const Laser& laser : deck_.lasers) {
    if (laser.z0_antenna) antennas_.emplace_back(laser, domain_, tables);
  }
  solver_ = variant_.make_solver(domain_, tables, first_fields(domain_, tables, initial));
  // A graph pays only if the host captures the next step while the device runs this one. A run that
  // is to be compared with it gets the same lead.
  runs_ahead_ = !why_no_graph(deck_, settings) && (settings.graph || !settings.times_stages);
  if (runs_ahead_ && settings.graph) graph_ = new_graph(settings.backend);
  constexpr Index most_steps_ahead = 16;
  finite_check_.emplace(domain_.machine, solver_->real_fields(),
                        runs_ahead_ ? most_steps_ahead : 1);
  load_particles(initial);
  domain_.stages.take();
}

void Simulation::require_memory(const State& initial, bool gives_state) const {
  const double columns = static_cast<double>(layout_.Nm) * layout_.Nr;
  // A direct laser is built on the grid of all ranks.
  const double laser = deck_.lasers.empty() ? 0 : 16.0 * deck_.Nz * layout_.Nr;
  const double arrays = variant_.field_arrays * (layout_.n_pml > 0 ? 1.5 : 1.0);
  const double grid = sizeof(Complex) * (arrays * columns * layout_.Nz + laser) +
                      30.0 * sizeof(double) * columns * layout_.Nr;
  double particles = 0;
  for (const std::optional<Plasma>& plasma : plasmas_)
    particles += plasma ? plasma->expected_count() : 0;
  double read_bytes = 0;
  for (const auto& [name, given] : initial.species) {
    particles += static_cast<double>(count_of(given)) / layout_.ranks;
    for (const auto& [attribute, values] : given) read_bytes += values.bytes();
  }
  const double bytes = grid + particles * sizeof(double) * variant_.particle_arrays;

  const std::string run = deck_.path.string() + ": this run";
  const Machine& machine = domain_.machine;
  if (!machine.on_host())
    kassay::require_memory(run + " on the device", 1.25 * bytes, machine.device().free_bytes());
  const double on_host = machine.on_host() ? bytes : grid + particles * sizeof(double) * 9;
  // What was read is freed as it is loaded.
  double needed = on_host * ranks::world().local_size - read_bytes;
  if (gives_state) {
    // Each rank downloads its part and converts its fields. Rank 0 gathers the parts of several.
    const double part =
        sizeof(Complex) * 24 * columns * layout_.Nz + particles * sizeof(double) * 9;
    const double whole = sizeof(Complex) * 20.0 * deck_.Nm * deck_.Nz * deck_.Nr +
                         ranks::sum(particles) * sizeof(double) * 10;
    needed +=
        part * ranks::world().local_size + (layout_.ranks > 1 && layout_.rank == 0 ? whole : 0);
  }
  kassay::require_memory(
      gives_state ? run + ", with a copy of its state to write or compare," : run, needed,
      free_host_bytes());
}

void Simulation::load_particles(State& initial) {
  for (std::size_t s = 0; s < deck_.species.size(); ++s) {
    const Species& species = deck_.species[s];
    std::optional<Plasma>& plasma = plasmas_[s];
    if (!plasma)
      require_some_in_box(initial.species.at(species.name), species.name, deck_, layout_);
    HostParticles own =
        plasma ? plasma->load()
               : own_share(initial.species.extract(species.name).mapped(), deck_, layout_);
    deck_.require(
        !plasma || ranks::sum(count_of(own)) > 0 || plasma->lies_ahead(),
        fmt::format("species '{}' would never have a particle; expected p_zmin, p_zmax and "
                    "density_profile to select a cell between zmin = {} and zmax = {}, or plasma "
                    "ahead of a moving window",
                    species.name, deck_.zmin, deck_.zmax));
    species_.emplace_back(domain_, species, std::move(own), variant_.keeps_inv_gamma);
  }
}

void Simulation::step(const std::function<void()>& before_push) {
  domain_.stages.run(Stage::step, [&] {
    const bool exchanges = iteration_ % layout_.exchange_period == 0;
    if (exchanges) domain_.stages.run(Stage::exchange_particles, [&] { exchange_particles(); });
    const bool sorted_by_exchange = exchanges && !layout_.wraps();
    if (!sorted_by_exchange && iteration_ % period() % variant_.sort_period == 0) {
      for (Particles& particles : species_) particles.sort(box_zmin_);
    }
    if (exchanges) deposit_previous_charge();
    if (before_push) before_push();
    const auto advance = [&] {
      advance_particles();
      solver_->advance_fields(move_window());
      finite_check_->sample();
    };
    // The first step makes the plans and buffers, which a capture cannot.
    if (graph_ && iteration_ > 0) {
      domain_.stages.run(Stage::graph, [&] { graph_->run(domain_.machine.context(), advance); });
    } else if (domain_.machine.settings().times_stages) {
      advance();
    } else {
      domain_.stages.run_undivided(advance);
    }
    time_ += deck_.dt;
    ++iteration_;
    if (finite_check_->is_full()) require_finite_fields();
  });
}

void Simulation::require_finite_fields() {
  if (const std::optional<Index> since = finite_check_->steps_since_failure()) {
    throw WrongResult(fmt::format("{}: the fields turned non-finite in step {}",
                                  deck_.path.string(), iteration_ - *since));
  }
}

void Simulation::exchange_particles() {
  for (std::size_t s = 0; s < species_.size(); ++s) {
    Particles& particles = species_[s];
    if (!layout_.wraps()) {
      particles.exchange(box_zmin_, plasmas_[s] ? plasmas_[s]->inject(time_)
                                                : blank_particles(particles.species(), 0));
    } else if (!variant_.wraps_as_it_pushes) {
      domain_.machine.run(
          WrapParticles{box_zmin_, layout_.edge(box_zmin_, deck_.Nz), particles["z"]});
    }
  }
  for (Antenna& antenna : antennas_) antenna.claim(box_zmin_);
}

void Simulation::deposit_previous_charge() {
  const bool repeats_last = layout_.wraps() && antennas_.empty() && iteration_ > 0;
  if (repeats_last && !variant_.always_deposits_previous_charge) return;
  AntennaSources charge;
  for (const Antenna& antenna : antennas_) {
    domain_.stages.run(Stage::antennas, [&] { antenna.deposit_charge(box_zmin_, charge); });
  }
  solver_->deposit_previous_charge(species_, layout_.local_zmin(box_zmin_), charge);
}

void Simulation::advance_particles() {
  const double half_shift = deck_.grid_speed() * deck_.dt / 2;
  const double start = box_zmin_, middle = start + half_shift;
  box_zmin_ = middle + half_shift;
  AntennaSources current, charge;
  for (Antenna& antenna : antennas_) {
    domain_.stages.run(Stage::antennas, [&] {
      antenna.drive(time_);
      antenna.move_half_step();
      antenna.deposit_current(middle, current);
      antenna.move_half_step();
      antenna.deposit_charge(box_zmin_, charge);
    });
  }
  solver_->advance_particles(species_, layout_.local_zmin(start), 2 * half_shift, current, charge);
}

// Where v dt = dz, rounding decides each move. These are FBPIC's operations, in its order.
Index Simulation::move_window() {
  if (!deck_.window_speed) return 0;
  const double duration = time_ - std::exchange(window_time_, time_);
  window_z_ += *deck_.window_speed * duration;
  const auto n_move = static_cast<Index>((window_z_ - box_zmin_) / layout_.dz);
  box_zmin_ = layout_.edge(box_zmin_, n_move);
  for (std::optional<Plasma>& plasma : plasmas_) {
    if (plasma) plasma->advance(duration);
  }
  return n_move;
}

State Simulation::state(const std::optional<std::vector<std::string>>& species) {
  require_finite_fields();
  State state{.iteration = iteration_,
              .time = time_,
              .zmin = box_zmin_,
              .dz = layout_.dz,
              .dr = layout_.dr};
  solver_->reveal_sources();
  const Array fields = solver_->download_fields();
  for (Index c = 0; const char* name : field_names) {
    if (auto field = gather_field(fields.view<Complex, 4>().slice(c++), deck_, layout_))
      state.fields[name] = *field;
  }
  for (const Particles& particles : species_) {
    const std::string& name = particles.species().name;
    if (species && std::ranges::count(*species, name) == 0) continue;
    state.species[name] = gather_particles(particles.download());
  }
  // An overflow in a neutral species, or before the first step, has not reached the step's check.
  const auto require_finite = [&](const Arrays& arrays) {
    for (const auto& [name, array] : arrays) {
      if (is_finite(array)) continue;
      throw WrongResult(
          fmt::format("{}: {} is non-finite after step {}", deck_.path.string(), name, iteration_));
    }
  };
  require_finite(state.fields);
  for (const auto& named : state.species) require_finite(named.second);
  return state;
}

Index Simulation::particle_count() const {
  Index count = 0;
  for (const Particles& particles : species_) count += particles.count();
  return count;
}

Index Simulation::period() const {
  return layout_.wraps() ? variant_.sort_period : layout_.exchange_period;
}

}  // namespace kassay::simulation
