// The folder of a run's snapshots or checkpoints, which only ever holds those of one run.
#pragma once

#include <dirent.h>

#include <functional>
#include <memory>

#include "simulation/io/deck.hpp"

namespace kassay::simulation {

/// Within the diagnostics' directory.
inline constexpr const char *lab_frame_folder = "lab_frame",
                            *unfinished_folder = "lab_frame/unfinished";

std::string snapshot_name(Index iteration);

/// That in the name of a snapshot or checkpoint, and none for any other file.
std::optional<Index> number_in_series(const std::filesystem::path& file);

/// Whether a run would write this file in the directory, or move it aside as an earlier one.
bool is_in_series(const std::filesystem::path& directory, const std::filesystem::path& file);

/// Makes the folders of the deck's files. Throws EnvironmentError if they could not be written.
void prepare_folders(const Deck& deck);

class Series {
 public:
  /// Whether the file of this number, in this folder of the directory, is of the run's own past.
  using IsOwn = std::function<bool(const std::filesystem::path& folder, Index number)>;

  /// Takes the directory for as long as it lives, and moves the files of other runs to a new
  /// folder within it. Throws EnvironmentError if another run has it.
  Series(const std::filesystem::path& directory, const IsOwn& is_own);

  /// That new folder, if there was anything to move.
  const std::optional<std::filesystem::path>& earlier() const { return earlier_; }

 private:
  std::unique_ptr<DIR, int (*)(DIR*)> lock_{nullptr, closedir};
  std::optional<std::filesystem::path> earlier_;
};

}  // namespace kassay::simulation
