// Results as they were saved.
#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "harness/verify/check.hpp"
#include "kassay/counts.hpp"

namespace kassay {

/// Facts by their keys in a file, each as it is written there.
using Facts = std::map<std::string, std::string>;

struct SavedTime {
  double seconds;
  /// As a share of the time.
  double noise;
  /// The time of the probe's fixed work just then, or 0 if that is unknown.
  double pace_seconds = 0;
};

/// A row of `bench`, or a run of `step`.
struct Figure {
  std::string name;
  /// What was timed. Two times can be compared only if these agree.
  Facts problem;
  /// Only a step has them.
  std::optional<Index> particles;
  std::optional<SavedTime> time;
  bool failed = false;
};

struct SavedCheck {
  /// kernel/backend/variant
  std::string variant;
  std::string point;
  Outcome outcome;
};

/// A check, or a row of `bench`, that failed or was skipped.
struct Unpassed {
  /// kernel/backend/variant/axis:value...
  std::string name;
  std::string backend, message;
  /// The command that repeats a failure, if the file has one.
  std::string repeat;
  bool is_row = false;
};

/// A row of `bench` that was timed with a cold cache.
struct ColdTime {
  std::string kernel, variant, input, tuning;
  int threads;
  double array_bytes, seconds, share_of_limit;
  /// "memory" or "arithmetic"
  std::string limit;
};

struct StageShare {
  std::string name;
  double share;
};

/// A run of `step` whose time is divided into stages.
struct StagedStep {
  std::string deck, backend, variant;
  int threads;
  Index particles;
  double seconds;
  /// The largest first.
  std::vector<StageShare> stages;
};

/// What nvcc gave a kernel.
struct KernelResources {
  int registers, spilled_bytes, shared_bytes, most_threads;

  bool operator==(const KernelResources&) const = default;
};

struct SavedRun {
  std::string name;
  /// The device and the build.
  Facts facts;
  /// It was interrupted, and has only what had ended by then.
  bool is_partial = false;
  std::vector<SavedCheck> checks;
  std::vector<Figure> rows, steps;
  /// By back end. The second counts the rows and steps that were checked before they were timed.
  std::map<std::string, Index> passed_checks, passed_timings;
  std::vector<Unpassed> failures, skips;
  std::vector<ColdTime> cold_times;
  std::vector<StagedStep> staged_steps;
  /// By name and architecture, so that a kernel keeps its row when its parameters change. Of
  /// several, the worst of each figure counts.
  std::map<std::string, KernelResources> kernels;

  emulator::CountsByKernel counts;

  /// For the report's page: what each command wrote, or null. The last three are lists.
  struct Files {
    Json context = Json::object();
    Json verify, bench, steps, resources, counts;
  } files;
};

/// Those that are read from a suite's folder.
inline constexpr std::array suite_json_files{"verify.json", "resources.json", "bench.json",
                                             "step.json"};

/// A folder that `suite` wrote is a run. Files that follow one another are one run, as long as they
/// are from different commands.
std::vector<SavedRun> read_runs(const std::vector<std::string>& paths);

}  // namespace kassay
