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

/// On rank 0, one field over the physical cells of all ranks.
std::optional<Array> gather_field(View<Complex, 3> local, const Deck& deck, const Layout& layout) {
  Array own = physical_part(local, layout);
  if (layout.ranks == 1) return own;
  Array whole = Array::of<Complex>({deck.Nm, layout.rank == 0 ? deck.Nz : 0, deck.Nr});
  const std::vector<Array> parts = ranks::gather(own);
  std::byte* next = whole.data();
  for (Index m = 0; m < deck.Nm; ++m) {
    for (const Array& part : parts)
      next = std::copy_n(part.data() + m * part.bytes() / deck.Nm, part.bytes() / deck.Nm, next);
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
  if (deck.checkpoints) return "a run with checkpoints is made only once";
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
  deck_.restart ? resume(gives_state) : start(gives_state);
  // A graph pays only if the host captures the next step while the device runs this one. A run that
  // is to be compared with it gets the same lead.
  runs_ahead_ = !why_no_graph(deck_, settings) && (settings.graph || !settings.times_stages);
  if (runs_ahead_ && settings.graph) graph_ = new_graph(settings.backend);
  constexpr Index most_steps_ahead = 16;
  finite_check_.emplace(domain_.machine, solver_->real_fields(),
                        runs_ahead_ ? most_steps_ahead : 1);
  domain_.stages.take();
}

void Simulation::step(const std::function<void()>& before_push) {
  domain_.stages.run(Stage::step, [&] {
    const bool exchanges = iteration_ % layout_.exchange_period == 0 || !has_previous_charge_;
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
    if (graph_ && iteration_ > first_iteration_) {
      domain_.stages.run(Stage::graph, [&] { graph_->run(domain_.machine.context(), advance); });
    } else if (domain_.machine.settings().times_stages) {
      advance();
    } else {
      domain_.stages.run_undivided(advance);
    }
    time_ += deck_.dt;
    ++iteration_;
    has_previous_charge_ = true;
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
  const bool repeats_last = layout_.wraps() && antennas_.empty() && has_previous_charge_;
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
