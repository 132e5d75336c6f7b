#include "simulation/io/series.hpp"

#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <regex>

#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"

namespace kassay::simulation {
namespace {

namespace fs = std::filesystem;

constexpr std::array series_folders{"", lab_frame_folder, unfinished_folder};

/// Relative to the directory.
std::vector<fs::path> snapshots_in(const fs::path& directory) {
  std::vector<fs::path> snapshots;
  for (const fs::path folder : series_folders) {
    if (!fs::is_directory(directory / folder)) continue;
    for (const fs::path& file : fs::directory_iterator(directory / folder)) {
      if (number_in_series(file)) snapshots.push_back(folder / file.filename());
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

std::optional<Index> number_in_series(const fs::path& file) {
  static const std::regex pattern(R"(data(\d+)(\.rank\d+)?\.h5)");
  const std::string name = file.filename();
  std::smatch parts;
  if (!std::regex_match(name, parts, pattern)) return std::nullopt;
  return std::strtoll(parts.str(1).c_str(), nullptr, 10);
}

bool is_in_series(const fs::path& directory, const fs::path& file) {
  std::error_code absent;
  // It may be a link in the series, or a link to a file there.
  for (const fs::path& spelling : {fs::absolute(file), fs::weakly_canonical(file, absent)}) {
    const auto holds = [&](const char* folder) {
      return fs::equivalent(directory / folder, "." / spelling.parent_path(), absent);
    };
    if (number_in_series(spelling) && std::ranges::any_of(series_folders, holds)) return true;
  }
  return false;
}

void prepare_folders(const Deck& deck) {
  const auto prepare = [](const fs::path& folder) {
    make_folder(folder);
    require_writable(folder / snapshot_name(0));
  };
  if (deck.checkpoints) prepare(deck.checkpoints->directory);
  if (!deck.diagnostics) return;
  prepare(deck.diagnostics->directory);
  if (deck.diagnostics->lab_frame) prepare(deck.diagnostics->directory / lab_frame_folder);
}

Series::Series(const fs::path& directory, const IsOwn& is_own) {
  lock_.reset(opendir(directory.c_str()));
  // Any other error is from a file system that has no locks.
  if (lock_ && flock(dirfd(lock_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw EnvironmentError(
        fmt::format("cannot write {}: another run is writing its snapshots there; give each run "
                    "its own directory",
                    directory.string()));
  }
  for (const fs::path& snapshot : snapshots_in(directory)) {
    if (is_own(snapshot.parent_path(), *number_in_series(snapshot))) continue;
    if (!earlier_) earlier_ = unused_folder_in(directory);
    make_folder((*earlier_ / snapshot).parent_path());
    fs::rename(directory / snapshot, *earlier_ / snapshot);
  }
}

}  // namespace kassay::simulation
