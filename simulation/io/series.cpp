#include "simulation/io/series.hpp"

#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>

#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"

namespace kassay::simulation {
namespace {

namespace fs = std::filesystem;

constexpr std::array series_folders{"", lab_frame_folder, unfinished_folder};

/// Whether it fits the series' iterationFormat, data%T.h5.
bool has_snapshot_name(const fs::path& file) {
  const std::string stem = file.stem();
  return file.extension() == ".h5" && stem.starts_with("data") && stem.size() > 4 &&
         stem.find_first_not_of("0123456789", 4) == std::string::npos;
}

/// Relative to the directory.
std::vector<fs::path> snapshots_in(const fs::path& directory) {
  std::vector<fs::path> snapshots;
  for (const fs::path folder : series_folders) {
    if (!fs::is_directory(directory / folder)) continue;
    for (const fs::path& file : fs::directory_iterator(directory / folder)) {
      if (has_snapshot_name(file)) snapshots.push_back(folder / file.filename());
    }
  }
  return snapshots;
}

fs::path unused_folder_in(const fs::path& directory) {
  for (Index number = 1;; ++number) {
    fs::path folder = directory / fmt::format("earlier-{}", number);
    if (!fs::exists(fs::symlink_status(folder))) return folder;
  }
}

}  // namespace

std::string snapshot_name(Index iteration) { return fmt::format("data{:08}.h5", iteration); }

bool is_in_series(const Diagnostics& diagnostics, const fs::path& file) {
  std::error_code absent;
  // It may be a link in the series, or a link to a file there.
  for (const fs::path& spelling : {fs::absolute(file), fs::weakly_canonical(file, absent)}) {
    const auto holds = [&](const char* folder) {
      return fs::equivalent(diagnostics.directory / folder, "." / spelling.parent_path(), absent);
    };
    if (has_snapshot_name(spelling) && std::ranges::any_of(series_folders, holds)) return true;
  }
  return false;
}

void prepare_folders(const Diagnostics& diagnostics) {
  const auto prepare = [](const fs::path& folder) {
    make_folder(folder);
    require_writable(folder / snapshot_name(0));
  };
  prepare(diagnostics.directory);
  if (diagnostics.lab_frame) prepare(diagnostics.directory / lab_frame_folder);
}

Series::Series(const Diagnostics& diagnostics) {
  const fs::path& directory = diagnostics.directory;
  prepare_folders(diagnostics);
  lock_.reset(opendir(directory.c_str()));
  // Any other error is from a file system that has no locks.
  if (lock_ && flock(dirfd(lock_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw EnvironmentError(
        fmt::format("cannot write {}: another run is writing its snapshots there; give each run "
                    "its own diagnostics.directory",
                    directory.string()));
  }
  for (const fs::path& snapshot : snapshots_in(directory)) {
    if (!earlier_) earlier_ = unused_folder_in(directory);
    make_folder((*earlier_ / snapshot).parent_path());
    fs::rename(directory / snapshot, *earlier_ / snapshot);
  }
}

}  // namespace kassay::simulation
