// The folder of a suite's results. At any moment its files are all of one run.
#pragma once

#include <nlohmann/json.hpp>

#include "bench/report/saved_run.hpp"
#include "harness/verify/results.hpp"

namespace kassay::cli {

/// All that a suite has found so far. A part that it has not reached, or does not have, is null.
struct SuiteResults {
  std::uint64_t seed = 1;
  /// Those of the step and of the sweep too.
  std::vector<Check> checks;
  Json resources, step, bench;
  std::string summary;
};

class SuiteFolder {
 public:
  /// Moves the files of an earlier run to `previous`, inside the folder.
  explicit SuiteFolder(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path failures() const { return path_ / "failures"; }

  /// The last whole run before this one, if its files can be read.
  const std::optional<SavedRun>& previous() const { return previous_; }

  /// Gives the run as it was saved.
  SavedRun save(const SuiteResults& results, bool is_partial) const;

 private:
  std::filesystem::path path_;
  std::optional<SavedRun> previous_;
};

}  // namespace kassay::cli
