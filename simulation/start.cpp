// How a simulation starts: from its deck, or from a checkpoint that it has made.
#include <fmt/format.h>
#include <algorithm>
#include "harness/support/errors.hpp"
#include "simulation/ranks/ranks.hpp"
#include "simulation/simulation.hpp"
#include "simulation/sources/bunch.hpp"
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
  return select_in_z(all, left, right);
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

void add_space_charge(Domain& domain, const Layout& whole, const State& initial,
                      View<Complex, 4> fields) {
  std::optional<SpaceCharge> space_charge;
  for (const Species& species : domain.deck.species) {
    if (!species.space_charge) continue;
    if (!space_charge) space_charge.emplace(domain.deck, whole, domain.host);
    const auto given = initial.species.find(species.name);
    space_charge->add(
        species,
        given != initial.species.end() ? given->second : Plasma(domain.deck, whole, species).load(),
        domain.layout, fields);
  }
}

std::string injection_group(const Species& species) { return "/injection/" + species.name + '/'; }
std::string antenna_group(std::size_t number) { return fmt::format("/antennas/{}/", number); }

}  // namespace

void Simulation::require_memory(const State& given, double own_share, bool gives_state) const {
  const double columns = static_cast<double>(layout_.Nm) * layout_.Nr;
  // A direct laser is built on the grid of all ranks.
  const double laser = deck_.lasers.empty() ? 0 : 16.0 * deck_.Nz * layout_.Nr;
  const double arrays = variant_.field_arrays * (layout_.n_pml > 0 ? 1.5 : 1.0);
  const double grid = sizeof(Complex) * (arrays * columns * layout_.Nz + laser) +
                      30.0 * sizeof(double) * columns * layout_.Nr;
  double particles = 0, read_bytes = 0;
  for (std::size_t s = 0; s < plasmas_.size(); ++s) {
    const Species& species = deck_.species[s];
    double count = plasmas_[s] ? plasmas_[s]->expected_count() : 0;
    if (const auto read = given.species.find(species.name); read != given.species.end()) {
      count = std::max(count, own_share * static_cast<double>(count_of(read->second)));
      for (const auto& [attribute, values] : read->second) read_bytes += values.bytes();
    } else if (species.gaussian) {
      // Each rank draws them all, and copies those that it keeps.
      count = 2.0 * species.gaussian->n_macroparticles;
    }
    particles += count;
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

Tables Simulation::make_antennas_and_tables() {
  Tables tables = make_tables(deck_, layout_, domain_.host);
  for (const Laser& laser : deck_.lasers) {
    if (laser.z0_antenna) antennas_.emplace_back(laser, domain_, tables);
  }
  return tables;
}

void Simulation::start(bool gives_state) {
  const Layout whole = lay_out(deck_, 0, 1, domain_.host);
  State initial = read_initial_state(deck_, whole);
  require_memory(initial, 1.0 / layout_.ranks, gives_state || deck_.checkpoints);
  for (const auto& [name, particles] : initial.species)
    require_some_in_box(particles, name, deck_, layout_);
  for (const Species& species : deck_.species) {
    if (species.gaussian) initial.species[species.name] = gaussian_bunch(deck_, species);
  }
  {
    const Tables tables = make_antennas_and_tables();
    const Buffer<Complex, 4> fields = first_fields(domain_, tables, initial);
    add_space_charge(domain_, whole, initial, fields);
    solver_ = variant_.make_solver(domain_, tables, fields);
  }
  load_particles(initial);
}

void Simulation::load_particles(State& initial) {
  for (std::size_t s = 0; s < deck_.species.size(); ++s) {
    const Species& species = deck_.species[s];
    std::optional<Plasma>& plasma = plasmas_[s];
    HostParticles own;
    if (initial.species.contains(species.name)) {
      own = own_share(initial.species.extract(species.name).mapped(), deck_, layout_);
      if (plasma) plasma->go_on_from(own, box_zmin_);
    } else {
      own = plasma->load();
      deck_.require(
          ranks::sum(count_of(own)) > 0 || plasma->lies_ahead(),
          fmt::format("species '{}' would never have a particle; expected p_zmin, p_zmax and "
                      "density_profile to select a cell between zmin = {} and zmax = {}, or plasma "
                      "ahead of a moving window",
                      species.name, deck_.zmin, deck_.zmax));
    }
    species_.emplace_back(domain_, species, std::move(own), variant_.keeps_inv_gamma);
  }
}

void Simulation::resume(bool gives_state) {
  Checkpoint& checkpoint = resumed_from_.emplace(deck_, layout_);
  iteration_ = first_iteration_ = checkpoint.count("/iteration");
  time_ = checkpoint.number("/time");
  // FBPIC gives only each rank's own edge, from which the box's follows to rounding.
  box_zmin_ = ranks::maximum(checkpoint.number("/zmin"));
  has_previous_charge_ = checkpoint.is_kassays() && iteration_ > 0;
  const bool has_window = checkpoint.has("/window/z");
  window_z_ = has_window ? checkpoint.number("/window/z") : box_zmin_;
  window_time_ = has_window ? checkpoint.number("/window/time") : time_ - deck_.dt;

  State given;
  for (const Species& species : deck_.species)
    given.species[species.name] = checkpoint.take("/species/" + species.name, species);
  require_memory(given, 1, gives_state || deck_.checkpoints);

  const auto stack = [&](const char* name, Index count) {
    return checkpoint.take(name, ElementType::complex128,
                           {count, layout_.Nm, layout_.Nz, layout_.Nr});
  };
  const Array real = stack("/fields/real", layout_.components());
  solver_ = variant_.make_solver(domain_, make_antennas_and_tables(), real.view<Complex, 4>());
  if (checkpoint.is_kassays())
    solver_->restore(
        {real, stack("/fields/partial", layout_.components()), stack("/fields/rho_prev", 1)});
  for (std::size_t a = 0; a < antennas_.size(); ++a)
    antennas_[a].restore(checkpoint, antenna_group(a));
  for (std::size_t s = 0; s < deck_.species.size(); ++s) {
    const Species& species = deck_.species[s];
    HostParticles own = std::move(given.species.at(species.name));
    if (std::optional<Plasma>& plasma = plasmas_[s]) {
      plasma->go_on_from(own, box_zmin_);
      plasma->restore(checkpoint, injection_group(species));
    }
    species_.emplace_back(domain_, species, std::move(own), variant_.keeps_inv_gamma);
  }
}

Checkpoint Simulation::checkpoint() {
  require_finite_fields();
  Checkpoint checkpoint;
  checkpoint.put("/iteration", static_cast<double>(iteration_));
  checkpoint.put("/time", time_);
  checkpoint.put("/zmin", box_zmin_);
  if (deck_.window_speed) {
    checkpoint.put("/window/z", window_z_);
    checkpoint.put("/window/time", window_time_);
  }
  const auto [real, partial, rho_prev] = solver_->save();
  checkpoint.put("/fields/real", real);
  checkpoint.put("/fields/partial", partial);
  checkpoint.put("/fields/rho_prev", rho_prev);
  for (std::size_t a = 0; a < antennas_.size(); ++a)
    antennas_[a].save(checkpoint, antenna_group(a));
  for (std::size_t s = 0; s < species_.size(); ++s) {
    checkpoint.put("/species/" + deck_.species[s].name, species_[s].download());
    if (const std::optional<Plasma>& plasma = plasmas_[s])
      plasma->save(checkpoint, injection_group(deck_.species[s]));
  }
  return checkpoint;
}

}  // namespace kassay::simulation
