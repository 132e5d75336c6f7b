// The folder of a run's snapshots, which only ever holds those of one run.
#pragma once

#include <dirent.h>

#include <memory>

#include "simulation/io/deck.hpp"

namespace kassay::simulation {

/// Within the diagnostics' directory.
inline constexpr const char *lab_frame_folder = "lab_frame",
                            *unfinished_folder = "lab_frame/unfinished";

std::string snapshot_name(Index iteration);

/// Whether a run would write this file as a snapshot, or move it aside as an earlier one.
bool is_in_series(const Diagnostics& diagnostics, const std::filesystem::path& file);

/// Makes the folders. Throws EnvironmentError if snapshots could not be written there.
void prepare_folders(const Diagnostics& diagnostics);

class Series {
 public:
  /// Takes the directory for as long as it lives, and moves the snapshots that are there to a new
  /// folder within it. Throws EnvironmentError if another run has it.
  explicit Series(const Diagnostics& diagnostics);

  /// That new folder, if there was anything to move.
  const std::optional<std::filesystem::path>& earlier() const { return earlier_; }

 private:
  std::unique_ptr<DIR, int (*)(DIR*)> lock_{nullptr, closedir};
  std::optional<std::filesystem::path> earlier_;
};

}  // namespace kassay::simulation
