// What a run says: whether it is right, where the step's time goes, and what to speed up first.
#pragma once

#include "bench/report/saved_run.hpp"

namespace kassay {

/// The checks that one back end skipped for one reason.
struct SkipGroup {
  std::string backend, reason;
  Index count;
};

struct Correctness {
  enum class Answer { right, wrong, interrupted, unchecked };

  Answer answer;
  /// By back end.
  std::map<std::string, Index> passed;
  bool ran_on_gpu;
  /// The largest first.
  std::vector<SkipGroup> skips;
};

Correctness correctness_of(const SavedRun& run);

/// The fastest of the steps that were timed on the run's first deck.
std::optional<StagedStep> fastest_step(const SavedRun& run);

struct Gain {
  /// The kernel's fastest variant and tuning on its largest input, where overheads count least.
  ColdTime best;
  /// The stage of `fastest_step` that is mostly this kernel, if there is one.
  std::optional<StageShare> stage;

  /// The share of the step's time that would be saved if the kernel ran at the machine's limit.
  double saving() const { return stage ? stage->share * (1 - best.share_of_limit) : 0; }
};

/// One for each kernel, by its saving. After the step's kernels come the others, the furthest from
/// the limit first, and last the `setup.*` tables, which a simulation makes only once.
std::vector<Gain> most_to_gain(const SavedRun& run, std::size_t count = 5);

/// How `most_to_gain` ranked these, in a sentence.
std::string ranking_rule(const std::vector<Gain>& gains);

/// The kernel that takes most of a stage's time, in one variant of the step.
struct MainKernel {
  std::string_view step_variant, stage, kernel;
};

extern const std::vector<MainKernel> main_kernels;

}  // namespace kassay
