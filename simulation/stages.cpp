#include "simulation/stages.hpp"

namespace kassay::simulation {

const nvtx::Name& Stages::name_of(Stage stage) {
  static const std::vector<nvtx::Name> names(stage_names.begin(), stage_names.end());
  return names.at(static_cast<std::size_t>(stage));
}

void Stages::mark() {
  if (timeline_.empty()) device_.take_intervals();  // Marks that an interrupted run left behind.
  device_.mark();
  timeline_.push_back(current_);
}

StageSeconds Stages::take() {
  StageSeconds seconds{};
  const std::vector<double> intervals = device_.take_intervals();
  for (std::size_t i = 0; i + 1 < timeline_.size(); ++i) {
    seconds.at(static_cast<std::size_t>(timeline_[i])) += intervals.at(i);
  }
  timeline_.clear();
  return seconds;
}

}  // namespace kassay::simulation
