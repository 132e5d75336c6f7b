// The particle-in-cell step, written once for every back end and variant.
#pragma once

#include <functional>

#include "kernels/runtime/graph.hpp"
#include "simulation/finite_check.hpp"
#include "simulation/io/state.hpp"
#include "simulation/solver.hpp"
#include "simulation/sources/plasma.hpp"

namespace kassay::simulation {

/// Why these steps cannot be CUDA graphs, or nothing if they can.
std::optional<std::string> why_no_graph(const Deck& deck, const RunSettings& settings);

/// With several ranks, each makes one and calls every function in step with the others.
class Simulation {
 public:
  /// With `gives_state`, there must also be the memory for a call of `state`.
  Simulation(const Deck& deck, const RunSettings& settings, bool gives_state = false);

  /// Calls `before_push` once the particles have been exchanged, and before they move. Throws
  /// WrongResult if the fields are then not finite, though perhaps some steps later if it runs
  /// ahead.
  void step(const std::function<void()>& before_push = {});

  /// Whether the steps after the first go to the device as graphs.
  bool uses_graph() const { return graph_ != nullptr; }

  /// Whether the host queues the next step without waiting for the device to end this one.
  bool runs_ahead() const { return runs_ahead_; }

  /// Waits for the steps so far. Throws WrongResult if the fields turned non-finite in one.
  void require_finite_fields();

  /// On rank 0, the state of all ranks, with only the named species if names are given.
  State state(const std::optional<std::vector<std::string>>& species = {});

  /// Of this rank, between two steps.
  Checkpoint checkpoint();

  /// What the run has left of the one that it was restarted from, or null.
  Checkpoint* resumed_from() { return resumed_from_ ? &*resumed_from_ : nullptr; }

  /// The particles on this rank.
  Index particle_count() const;

  /// The steps after which sorts and exchanges repeat.
  Index period() const;

  const StepVariant& variant() const { return variant_; }
  Domain& domain() { return domain_; }
  Solver& solver() { return *solver_; }
  std::vector<Particles>& species() { return species_; }
  Index iteration() const { return iteration_; }
  double time() const { return time_; }
  double box_zmin() const { return box_zmin_; }

 private:
  // In start.cpp.
  /// `given` has particles from a file, of which this rank will hold `own_share`.
  void require_memory(const State& given, double own_share, bool gives_state) const;
  void start(bool gives_state);
  void resume(bool gives_state);
  Tables make_antennas_and_tables();
  void load_particles(State& initial);

  void exchange_particles();
  void deposit_previous_charge();
  void advance_particles();
  /// Gives the cells by which the grid moves.
  Index move_window();

  const StepVariant& variant_;
  Domain domain_;
  const Deck& deck_;
  const Layout& layout_;
  std::vector<Particles> species_;
  /// For each species, its lattice if it has one.
  std::vector<std::optional<Plasma>> plasmas_;
  std::vector<Antenna> antennas_;
  std::unique_ptr<Solver> solver_;
  std::unique_ptr<Graph> graph_;
  bool runs_ahead_ = false;
  std::optional<FiniteCheck> finite_check_;
  std::optional<Checkpoint> resumed_from_;
  /// Until a step or kassay's own checkpoint has left one, a step must start with an exchange.
  bool has_previous_charge_ = false;
  Index iteration_ = 0, first_iteration_ = 0;
  double time_ = 0, box_zmin_, window_z_, window_time_;
};

}  // namespace kassay::simulation
