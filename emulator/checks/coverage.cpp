// Which lines and branches of device code have been reached.
#include <algorithm>
#include <set>
#include <string_view>
#include <vector>

#include "emulator/checks/acceptance.hpp"
#include "emulator/include/emulated/coverage.hpp"

namespace kassay::emulator {
namespace {

struct Unit {
  const Landmark* landmarks;
  const char* flags;
};

struct Region {
  char* flag;
  bool was_told = false;
};

struct Registry {
  std::vector<Unit> units;
  std::vector<Region> regions;
};

/// Never destroyed, since static objects may launch kernels.
Registry& registry() {
  static Registry& only = *new Registry;
  return only;
}

template <class Action>
void for_each_landmark(Action action) {
  for (const auto& [landmarks, flags] : registry().units) {
    for (const Landmark* each = landmarks; each->file != nullptr; ++each) action(*each, flags);
  }
}

}  // namespace

void register_landmarks(const Landmark* landmarks, const char* flags, int regions) {
  registry().units.push_back({landmarks, flags});
  for (int i = 0; i < regions; ++i) registry().regions.push_back({const_cast<char*>(flags + i)});
}

std::map<std::string, Coverage> coverage() {
  std::set<std::string_view> files_reached;
  for_each_landmark([&](const Landmark& each, const char* flags) {
    if (each.gate < 0 && flags[each.region] != 0) files_reached.insert(each.file);
  });
  std::map<std::string, Coverage> files;
  for_each_landmark([&](const Landmark& each, const char* flags) {
    Coverage& file = files[each.file];
    if (each.gate < 0 ? !files_reached.contains(each.file) : flags[each.gate] == 0) return;
    (each.branch < 0 ? file.lines[each.line] : file.branches[{each.line, each.branch}]) |=
        flags[each.region] != 0;
  });
  return files;
}

Tracks new_tracks() {
  Tracks tracks;
  for (int number = 0; auto& [flag, was_told] : registry().regions) {
    if (*flag != 0 && !std::exchange(was_told, true)) tracks.regions.push_back(number);
    ++number;
  }
  for (const Acceptance& each : accepted()) tracks.accepted_counts.push_back(each.count);
  return tracks;
}

void add_tracks(const Tracks& tracks) {
  for (const int number : tracks.regions) *registry().regions.at(number).flag = 1;
  for (std::size_t i = 0; i < std::min(tracks.accepted_counts.size(), accepted().size()); ++i) {
    accepted()[i].count = std::max(accepted()[i].count, tracks.accepted_counts[i]);
  }
}

}  // namespace kassay::emulator
