// A run's figures, for a file and for people.
#pragma once

#include "bench/step/run.hpp"
#include "harness/support/json.hpp"

namespace kassay::simulation {

struct Placement {
  int rank;
  std::string node, device, device_id;
  /// Whether its messages pass through the host's memory. One rank alone has none.
  std::optional<bool> copies_messages;
};

struct StepResult {
  /// Every rank must make it.
  StepResult(Deck deck, RunReport report, std::optional<Difference> verified);

  Deck deck;
  RunReport report;
  /// From a comparison with the reference.
  std::optional<Difference> verified;
  /// Of every rank, on rank 0.
  std::vector<Placement> placements;
};

Json step_json(const StepResult& result);

std::string describe(const StepResult& result);

}  // namespace kassay::simulation
