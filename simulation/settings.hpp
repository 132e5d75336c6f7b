// How a deck is to be run.
#pragma once

#include "harness/core/catalog.hpp"
#include "kassay/tuning_table.hpp"

namespace kassay::simulation {

struct RunSettings {
  Backend backend;
  /// Empty for the back end's default.
  std::string variant;
  int threads = 1;
  /// Chooses the variant and tuning values of the kernels that it has.
  std::shared_ptr<const TuningTable> table;
  /// Sees each kernel, and its arguments on the device, before it runs.
  std::function<void(const CatalogEntry&, const void* arguments)> watch;
  /// Whether a GPU gets each step as one CUDA graph, where it can. Such a step has no stages.
  bool graph = true;
  /// Whether the stages that a graph would hold are timed one by one, which slows a GPU.
  bool times_stages = true;
};

}  // namespace kassay::simulation
