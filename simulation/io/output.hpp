// Writes a deck's snapshots and checkpoints.
#pragma once

#include "simulation/io/lab_frame.hpp"
#include "simulation/io/series.hpp"

namespace kassay::simulation {

/// What the deck's diagnostics left, on rank 0.
struct Snapshots {
  /// Where those of an earlier run were moved.
  std::optional<std::filesystem::path> earlier, earlier_checkpoints;
  Index finished_in_lab = 0, unfinished_in_lab = 0;
};

class Output {
 public:
  explicit Output(Simulation& simulation);

  void before_push();
  void between_steps();
  void finish();

  Snapshots written() const;

 private:
  void write_snapshot();
  void write_checkpoint();
  void as_stage(const std::function<void()>& work);

  Simulation& simulation_;
  const Deck& deck_;
  Index first_step_;
  std::optional<LabSnapshots> lab_;
  std::optional<Series> series_, checkpoints_;
};

}  // namespace kassay::simulation
