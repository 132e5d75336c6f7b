// Runs a deck from start to end, with its diagnostics, and times it.
#pragma once

#include "bench/timing/sampler.hpp"
#include "simulation/io/output.hpp"

namespace kassay::simulation {

struct Timing {
  double first_step_seconds;
  /// Over windows of whole periods after the first step, so each has its sorts and exchanges.
  Summary seconds_per_step;
  Index steps_per_window;
  /// For each window, which shows whether a run slows down.
  std::vector<double> seconds_per_step_by_window, particles_by_window;
  /// Rank 0's share of those steps in each stage.
  std::vector<std::pair<std::string, double>> phases;
};

struct RunReport {
  /// With the variant that ran, and whether it ran as a graph and with its stages timed.
  RunSettings settings;
  Index steps;
  /// The mean over the timed steps, on all ranks.
  Index particles;
  double setup_seconds;
  /// Not on the emulator, or with no steps.
  std::optional<Timing> timing;
  /// The sum over the ranks, before any state is gathered for output.
  Index peak_rss_bytes;
  /// Only if it was asked for, and whole only on rank 0.
  std::optional<State> state;
  Snapshots snapshots;
};

/// A GPU's steps are timed without the events that would time their stages. Unless they are graphs,
/// the stages' shares then come from a second, short run. A deck with diagnostics runs only once.
RunReport run(const Deck& deck, const RunSettings& settings, bool keep_state = false);

/// The state after the deck's first few steps, as the references compose them.
class ReferenceRun {
 public:
  /// Throws InputError if those steps give nothing to compare.
  explicit ReferenceRun(Deck deck);

  /// Runs the same steps and gives, on rank 0, how far they are from the reference. Throws
  /// WrongResult beyond the tolerance.
  Difference verify(const RunSettings& settings) const;

  Index steps() const { return deck_.steps; }

  /// That of the expected states from FBPIC. Rounding alone stays below 1e-11.
  static constexpr double tolerance = 1e-9;

 private:
  Deck deck_;
  State state_;
};

}  // namespace kassay::simulation
