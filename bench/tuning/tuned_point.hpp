// One candidate's time on one problem, and the choices that follow from several.
#pragma once

#include <map>

#include "harness/verify/check.hpp"

namespace kassay {

/// Candidates can be compared only on the same one.
struct TuningProblem {
  std::string kernel, backend, device;
  int threads;
  std::string input;

  auto operator<=>(const TuningProblem&) const = default;

  /// Such as "stencil.jacobi/cpu/n:8/threads:2".
  std::string name() const;
};

struct Candidate {
  std::string variant;
  /// Empty for the variant's own defaults.
  std::vector<std::pair<std::string, Index>> tuning;

  auto operator<=>(const Candidate&) const = default;

  /// Such as "shared_tile/block:48".
  std::string name() const;
};

/// What a time depends on beside its problem. A change makes a saved one stale.
struct TuningSetup {
  std::string program, commit, data, cache;

  bool operator==(const TuningSetup&) const = default;
};

struct TunedPoint {
  TuningProblem problem;
  Candidate candidate;
  bool is_default;
  TuningSetup setup;
  double bytes = 0;
  Outcome outcome = Outcome::skipped;
  std::string message, repeat;
  /// Only if it passed.
  double seconds = 0, noise = 0;
  Index samples = 0;
};

struct TuningChoice {
  /// The best point of each variant, the chosen one first.
  std::vector<TunedPoint> variants;
  /// Over the default, if that was timed.
  std::optional<double> gain;
  std::vector<Candidate> ties;
};

/// From the points of one problem that passed. A default that ties is kept, since leaving it would
/// only follow the noise.
TuningChoice choose_among(std::vector<TunedPoint> timed);

}  // namespace kassay
