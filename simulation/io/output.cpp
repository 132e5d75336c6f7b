#include "simulation/io/output.hpp"
#include "simulation/ranks/ranks.hpp"

namespace kassay::simulation {

Output::Output(Simulation& simulation) : simulation_(simulation), deck_(simulation.domain().deck) {
  if (!deck_.diagnostics) return;
  if (deck_.diagnostics->lab_frame) lab_.emplace(simulation);
  if (ranks::world().rank == 0) series_.emplace(*deck_.diagnostics);
}

void Output::before_push() {
  if (lab_) as_stage([&] { lab_->collect(); });
}

void Output::between_steps() {
  const std::optional<Index> period = deck_.diagnostics ? deck_.diagnostics->period : std::nullopt;
  if (!period || simulation_.iteration() % *period != 0) return;
  as_stage([&] {
    const State state = simulation_.state(deck_.diagnostics->species);
    if (ranks::world().rank == 0)
      write_openpmd(deck_.diagnostics->directory, snapshot_of(state, deck_), deck_);
  });
}

void Output::finish() {
  if (lab_) as_stage([&] { lab_->finish(); });
}

Snapshots Output::written() const {
  const LabSnapshots::Counts lab = lab_ ? lab_->written() : LabSnapshots::Counts{};
  return {.earlier = series_ ? series_->earlier() : std::nullopt,
          .finished_in_lab = lab.finished,
          .unfinished_in_lab = lab.unfinished};
}

void Output::as_stage(const std::function<void()>& work) {
  simulation_.domain().stages.run(Stage::diagnostics, work);
}

}  // namespace kassay::simulation
