// Finds the step in which the fields turned non-finite, without making every step wait for it.
#pragma once

#include <optional>

#include "simulation/machine.hpp"

namespace kassay::simulation {

/// It keeps one row of the fields from each step, since every transform spreads a NaN over all.
class FiniteCheck {
 public:
  /// The fields have z as their third axis, and `depth` steps may pass between two looks.
  FiniteCheck(Machine& machine, View<const Complex, 4> fields, Index depth);

  /// Queues the copy of a row.
  void sample();
  bool is_full() const { return count_ == rows_.extent(0); }

  /// Waits for the samples, and forgets them. Gives how many followed the first that is not finite.
  std::optional<Index> steps_since_failure();

 private:
  Machine& machine_;
  View<const Complex, 4> fields_;
  Buffer<Complex, 5> rows_;
  std::vector<Complex> on_host_;
  Index count_ = 0;
};

}  // namespace kassay::simulation
