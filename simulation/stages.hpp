// Marks the stages of a step for profilers, and times them on the device's clock.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "kernels/runtime/device.hpp"
#include "kernels/runtime/nvtx.hpp"

namespace kassay::simulation {

enum class Stage {
  step,
  sort,
  exchange_particles,
  gather,
  push_momentum,
  push_position,
  deposit,
  advance_particles,
  antennas,
  transforms,
  field_solve,
  boundaries,
  communication,
  diagnostics,
  graph,
};

inline constexpr std::array stage_names{
    "step",          "sort",       "exchange_particles", "gather",      "push_momentum",
    "push_position", "deposit",    "advance_particles",  "antennas",    "transforms",
    "field_solve",   "boundaries", "communication",      "diagnostics", "graph"};

/// Seconds in each stage, less those in the stages nested in it.
using StageSeconds = std::array<double, stage_names.size()>;

class Stages {
 public:
  explicit Stages(Device& device) : device_(device) {}

  /// Runs `work` as a stage. Within a graph it is only being captured, so there is nothing to mark.
  template <class Work>
  void run(Stage stage, const Work& work) {
    if (current_ == Stage::graph) return work();
    const nvtx::Range range(name_of(stage));
    if (!is_timing_) return work();
    const Stage outer = std::exchange(current_, stage);
    mark();
    work();
    current_ = outer;
    mark();
  }

  /// Runs `work` with no marks on the device's clock. Its time counts for the current stage.
  template <class Work>
  void run_undivided(const Work& work) {
    is_timing_ = false;
    work();
    is_timing_ = true;
  }

  /// Waits for the device, and gives the times since the last call.
  StageSeconds take();

 private:
  static const nvtx::Name& name_of(Stage stage);
  void mark();

  Device& device_;
  Stage current_ = Stage::step;
  bool is_timing_ = true;
  /// The stage that starts at each mark.
  std::vector<Stage> timeline_;
};

}  // namespace kassay::simulation
