#include "simulation/io/output.hpp"
#include "simulation/ranks/ranks.hpp"

namespace kassay::simulation {

Output::Output(Simulation& simulation)
    : simulation_(simulation),
      deck_(simulation.domain().deck),
      first_step_(simulation.iteration()) {
  if (deck_.diagnostics && deck_.diagnostics->lab_frame) lab_.emplace(simulation);
  if (ranks::world().rank != 0) return;
  prepare_folders(deck_);
  const auto is_own = [&](const std::filesystem::path& folder, Index number) {
    if (!deck_.restart || folder == unfinished_folder) return false;
    return folder.empty() ? number <= first_step_ : !lab_ || !lab_->is_pending(number);
  };
  if (deck_.diagnostics) series_.emplace(deck_.diagnostics->directory, is_own);
  if (deck_.checkpoints) checkpoints_.emplace(deck_.checkpoints->directory, is_own);
}

void Output::before_push() {
  if (lab_) as_stage([&] { lab_->collect(); });
}

void Output::between_steps() {
  const Index step = simulation_.iteration();
  const auto is_due = [&](std::optional<Index> period) { return period && step % *period == 0; };
  // A run that is restarted has written this step's files already.
  if (deck_.restart && step == first_step_) return;
  if (deck_.diagnostics && is_due(deck_.diagnostics->period)) as_stage([&] { write_snapshot(); });
  if (deck_.checkpoints &&
      (step == first_step_ + deck_.steps || (step > 0 && is_due(deck_.checkpoints->period))))
    as_stage([&] { write_checkpoint(); });
}

void Output::write_snapshot() {
  const Diagnostics& wanted = *deck_.diagnostics;
  const State state = simulation_.state(wanted.records.species);
  if (ranks::world().rank == 0)
    write_openpmd(wanted.directory, snapshot_of(state, deck_), wanted.records, deck_);
}

void Output::write_checkpoint() {
  Checkpoint checkpoint = simulation_.checkpoint();
  if (lab_) lab_->save(checkpoint);
  checkpoint.write(deck_, simulation_.domain().layout);
}

void Output::finish() {
  if (lab_) as_stage([&] { lab_->finish(); });
}

Snapshots Output::written() const {
  const LabSnapshots::Counts lab = lab_ ? lab_->written() : LabSnapshots::Counts{};
  return {.earlier = series_ ? series_->earlier() : std::nullopt,
          .earlier_checkpoints = checkpoints_ ? checkpoints_->earlier() : std::nullopt,
          .finished_in_lab = lab.finished,
          .unfinished_in_lab = lab.unfinished};
}

void Output::as_stage(const std::function<void()>& work) {
  simulation_.domain().stages.run(Stage::diagnostics, work);
}

}  // namespace kassay::simulation
