// Results as they were saved.
#pragma once

#include <nlohmann/json.hpp>

#include "bench/harness/results.hpp"

namespace kassay {

/// Reads one of kassay's JSON files, and passes it to `body`. If the file is not one, or lacks what
/// that asks of it, this throws InputError with the file's name.
void read_json(const std::filesystem::path& path, const std::function<void(const Json&)>& body);

/// A row of `bench`, or a run of `step`.
struct Figure {
  std::string name;
  std::optional<double> seconds;
  /// As a share of the time. A single window of steps has none.
  std::optional<double> noise;
  /// The time of the probe's fixed work just then, or 0 if that is unknown.
  double pace_seconds = 0;
  bool failed = false;
};

struct SavedRun {
  std::string name;
  /// The device and the build.
  Json context = Json::object();
  /// What each command wrote, or null. The last two are lists.
  Json verify, bench, steps, resources;
  std::vector<Figure> figures;
};

/// A folder that `suite` wrote is a run. Files that follow one another are one run, as long as they
/// are from different commands.
std::vector<SavedRun> read_runs(const std::vector<std::string>& paths);

}  // namespace kassay
