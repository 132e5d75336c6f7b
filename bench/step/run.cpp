#include "bench/step/run.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <numbers>
#include <numeric>

#include "harness/support/errors.hpp"
#include "harness/support/progress.hpp"
#include "simulation/ranks/ranks.hpp"

namespace kassay::simulation {
namespace {

/// Sums the steps after the first, which pays for plans and lazy loading, over equal windows.
class Stopwatch {
 public:
  Stopwatch(Index steps, Index period, bool writes_files)
      : skipped_(steps > 1 ? 1 : 0), window_(steps - skipped_) {
    // Files follow no period of the step's, so a median of windows could miss them.
    constexpr Index windows_wanted = 6;
    if (window_ >= period && !writes_files)
      window_ = period * std::max<Index>(1, window_ / (windows_wanted * period));
    last_ = steps == 0 ? 0 : skipped_ + (steps - skipped_) / window_ * window_;
  }

  /// Whether `add` needs the times up to this step. Those of other steps may come with a later one.
  bool needs_times(Index step) const {
    constexpr Index most_unread = 256;
    return (step + 1 - skipped_) % window_ == 0 || step % most_unread == 0;
  }

  void add(Index step, const StageSeconds& seconds, Index particles) {
    const double total = std::accumulate(seconds.begin(), seconds.end(), 0.0);
    if (step == 0) first_step_ = total;
    if (step < skipped_ || step >= last_) return;
    if ((step - skipped_) % window_ == 0) {
      per_step_.push_back(0);
      particles_.push_back(0);
    }
    per_step_.back() += total / window_;
    std::ranges::transform(stages_, seconds, stages_.begin(), std::plus());
    particles_.back() += static_cast<double>(particles) / window_;
  }

  double mean_particles() const {
    return std::accumulate(particles_.begin(), particles_.end(), 0.0) / particles_.size();
  }

  Timing timing() const {
    Timing timing{.first_step_seconds = ranks::maximum(first_step_),
                  .steps_per_window = window_,
                  .seconds_per_step_by_window = per_step_,
                  .particles_by_window = particles_};
    for (double& seconds : timing.seconds_per_step_by_window) seconds = ranks::maximum(seconds);
    for (double& count : timing.particles_by_window) count = std::round(ranks::sum(count));
    timing.seconds_per_step = summarise(timing.seconds_per_step_by_window);
    const double total = std::accumulate(stages_.begin(), stages_.end(), 0.0);
    for (std::size_t stage = 1; stage < stages_.size(); ++stage) {
      if (stages_.at(stage) > 0)
        timing.phases.emplace_back(stage_names.at(stage), stages_.at(stage) / total);
    }
    timing.phases.emplace_back("other", stages_.front() / total);
    return timing;
  }

 private:
  Index skipped_, window_, last_;
  double first_step_ = 0;
  std::vector<double> per_step_, particles_;
  StageSeconds stages_{};
};

/// The largest charge density that one particle gives its cell. In a neutral plasma the fields are
/// only the rounding of such terms.
double particle_density(const State& state, const Deck& deck) {
  double largest = 0;
  for (const Species& species : deck.species) {
    const auto real = [&](const char* name) {
      return state.species.at(species.name).at(name).view<double>();
    };
    const View<double> x = real("x"), y = real("y"), w = real("w");
    for (Index i = 0; i < w.size(); ++i) {
      const double ring = 2 * std::numbers::pi * std::max(std::hypot(x[i], y[i]), deck.dr() / 2);
      largest = std::max(largest, std::abs(species.q * w[i]) / (ring * deck.dr() * deck.dz()));
    }
  }
  return largest;
}

/// So that the peak is this run's, not that of an earlier one in the process.
void reset_peak_rss() { std::ofstream("/proc/self/clear_refs") << "5"; }

double peak_rss_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024.0 * usage.ru_maxrss;
}

/// On a device, each event between two stages takes time from the step.
RunSettings as_timed(const Deck& deck, RunSettings settings) {
  const bool on_device = settings.backend == Backend::cuda || settings.backend == Backend::emulated;
  settings.times_stages = deck.writes_files() || (settings.times_stages && !on_device);
  return settings;
}

RunReport run_once(const Deck& deck, const RunSettings& settings, bool keep_state) {
  reset_peak_rss();
  const auto start = std::chrono::steady_clock::now();
  Simulation simulation(deck, settings,
                        keep_state || (deck.diagnostics && deck.diagnostics->period));
  Stages& stages = simulation.domain().stages;
  Output output(simulation);
  output.between_steps();
  stages.take();
  const std::chrono::duration<double> setup = std::chrono::steady_clock::now() - start;

  Stopwatch stopwatch(deck.steps, simulation.period(), deck.writes_files());
  std::optional<Progress> progress;
  if (ranks::world().rank == 0) progress.emplace("step", deck.steps);
  for (Index step = 0; step < deck.steps; ++step) {
    if (progress) progress->next();
    simulation.step([&] { output.before_push(); });
    output.between_steps();
    if (step + 1 == deck.steps) output.finish();
    const bool waits = !simulation.runs_ahead() || stopwatch.needs_times(step);
    stopwatch.add(step, waits ? stages.take() : StageSeconds{}, simulation.particle_count());
  }
  simulation.require_finite_fields();

  const double particles = deck.steps > 0 ? stopwatch.mean_particles()
                                          : static_cast<double>(simulation.particle_count());
  RunReport report{.settings = simulation.domain().machine.settings(),
                   .steps = deck.steps,
                   .particles = std::llround(ranks::sum(particles)),
                   .setup_seconds = ranks::maximum(setup.count()),
                   .peak_rss_bytes = std::llround(ranks::sum(peak_rss_bytes())),
                   .snapshots = output.written()};
  report.settings.graph = simulation.uses_graph();
  if (deck.steps > 0 && settings.backend != Backend::emulated) report.timing = stopwatch.timing();
  if (keep_state) report.state = simulation.state();
  return report;
}

}  // namespace

RunReport run(const Deck& deck, const RunSettings& settings, bool keep_state) {
  RunSettings timed = as_timed(deck, settings);
  RunReport report = run_once(deck, timed, keep_state);
  if (!report.timing || timed.times_stages || report.settings.graph) return report;

  constexpr Index steps_for_shares = 128;
  Deck shortened = deck;
  shortened.steps = std::min(deck.steps, steps_for_shares);
  timed.times_stages = true;
  report.timing->phases = run_once(shortened, timed, false).timing->phases;
  return report;
}

ReferenceRun::ReferenceRun(Deck deck) : deck_(std::move(deck)) {
  deck_.require(deck_.steps > 0, "a run of 0 steps has nothing to verify; expected 1 or more");
  deck_.write_no_files();
  Simulation simulation(deck_, {Backend::reference}, true);
  // A plasma that starts ahead of the window has no particles until the second exchange.
  const bool awaits_plasma =
      deck_.window_speed && std::ranges::any_of(simulation.species(), [](const Particles& each) {
        return each.species().lattice && ranks::sum(each.count()) == 0;
      });
  constexpr Index few_steps = 3;
  deck_.steps = std::min(deck_.steps, few_steps + (awaits_plasma ? simulation.period() : 0));
  for (Index step = 0; step < deck_.steps; ++step) {
    simulation.step();
    simulation.domain().stages.take();
  }
  state_ = simulation.state();
  if (ranks::world().rank != 0) return;
  const Contents contents = contents_of(state_);
  deck_.require(
      contents.has_fields || contents.particles > 0,
      fmt::format("after {} steps it has no particles and every field is zero, so there is "
                  "nothing to verify; expected a plasma or a laser",
                  deck_.steps));
}

Difference ReferenceRun::verify(const RunSettings& settings) const {
  const RunReport report = run_once(deck_, as_timed(deck_, settings), true);
  if (ranks::world().rank != 0) return {};
  Difference difference =
      compare_states(state_, *report.state, tolerance, particle_density(state_, deck_));
  if (difference.error <= tolerance) return difference;
  throw WrongResult(
      fmt::format("{}: after {} steps of {}/{}, {} differs from the reference by {:.2g} of its "
                  "scale; the tolerance is {}",
                  deck_.path.string(), deck_.steps, name_of(settings.backend),
                  report.settings.variant, difference.quantity, difference.error, tolerance));
}

}  // namespace kassay::simulation
