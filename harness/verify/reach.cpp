#include "harness/verify/reach.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "kassay/emulator.hpp"

namespace kassay {
namespace {

using Files = std::map<std::string, emulator::Coverage>;

struct Share {
  std::int64_t all = 0, reached = 0;

  template <class Marks>
  Share& add(const Marks& marks) {
    all += std::ssize(marks);
    reached += std::ranges::count(marks, true, &Marks::value_type::second);
    return *this;
  }
};

std::pair<Share, Share> lines_and_branches(const Files& files) {
  Share lines, branches;
  for (const auto& [path, file] : files) {
    lines.add(file.lines);
    branches.add(file.branches);
  }
  return {lines, branches};
}

std::string short_path(const std::string& path) {
  const std::string here = std::filesystem::current_path().string() + '/';
  return path.starts_with(here) ? path.substr(here.size()) : path;
}

/// Such as "lines 4-6, 9; a branch at 12".
std::string unreached_in(const emulator::Coverage& file) {
  std::vector<std::string> ranges, parts;
  for (auto line = file.lines.begin(); line != file.lines.end();) {
    const auto end =
        std::find_if(line, file.lines.end(), [](const auto& each) { return each.second; });
    if (end != line) {
      const int first = line->first, last = std::prev(end)->first;
      ranges.push_back(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last));
    }
    line = end == line ? std::next(line) : end;
  }
  std::vector<int> forks;
  for (const auto& [place, is_reached] : file.branches) {
    const auto line = file.lines.find(place.first);
    const bool is_listed = line != file.lines.end() && !line->second;
    if (!is_reached && !is_listed && (forks.empty() || forks.back() != place.first))
      forks.push_back(place.first);
  }
  if (!ranges.empty()) parts.push_back(fmt::format("lines {}", fmt::join(ranges, ", ")));
  if (!forks.empty()) parts.push_back(fmt::format("branches at {}", fmt::join(forks, ", ")));
  return fmt::to_string(fmt::join(parts, "; "));
}

/// Those of files whose device code has not run at all say nothing.
std::vector<emulator::Acceptance> telling_acceptances(const Files& files) {
  std::vector<emulator::Acceptance> all = emulator::acceptances();
  const bool has_any_run = lines_and_branches(files).first.all != 0;
  std::erase_if(all, [&](const emulator::Acceptance& each) {
    const auto is_idle = [&](const Files::value_type& file) {
      return file.second.lines.empty() &&
             (file.first == each.file || file.first.ends_with('/' + each.file));
    };
    return each.count == 0 && (!has_any_run || std::ranges::any_of(files, is_idle));
  });
  return all;
}

}  // namespace

void accept_findings(const std::string& path) try {
  if (!path.empty()) emulator::accept_findings_in(path);
} catch (const std::runtime_error& error) {
  throw InputError(error.what());
}

std::string describe_acceptances() {
  std::string text;
  for (const auto& [kind, file, line, count] : telling_acceptances(emulator::coverage())) {
    const std::string how =
        count > 0 ? "Accepted " + counted(count, "time") : "Accepted, but no longer found";
    text += wrapped(fmt::format("{}: {} at {}:{}", how, to_string(kind), short_path(file), line)) +
            '\n';
  }
  return text;
}

std::string describe_unreached() {
  constexpr int most_files = 4;
  const Files files = emulator::coverage();
  const auto [lines, branches] = lines_and_branches(files);
  if (lines.all == 0) return "";
  std::string text = fmt::format(
      "Device code that no check reached: {} of {} lines, {} of {} branches\n",
      lines.all - lines.reached, lines.all, branches.all - branches.reached, branches.all);
  int count = 0;
  for (const auto& [path, file] : files) {
    const std::string unreached = unreached_in(file);
    if (unreached.empty() || ++count > most_files) continue;
    text += wrapped(fmt::format("  {}: {}", short_path(path), unreached), 4) + '\n';
  }
  if (count <= most_files) return text;
  return text + fmt::format("  and {}, which verify --lcov lists\n",
                            counted(count - most_files, "more file"));
}

std::string lcov_text() {
  std::string text;
  for (const auto& [path, file] : emulator::coverage()) {
    if (file.lines.empty()) continue;
    text += fmt::format("SF:{}\n", path);
    for (const auto& [place, is_reached] : file.branches) {
      text += fmt::format("BRDA:{},0,{},{:d}\n", place.first, place.second, is_reached);
    }
    for (const auto& [line, is_reached] : file.lines)
      text += fmt::format("DA:{},{:d}\n", line, is_reached);
    const Share lines = Share().add(file.lines), branches = Share().add(file.branches);
    text += fmt::format("BRF:{}\nBRH:{}\nLF:{}\nLH:{}\nend_of_record\n", branches.all,
                        branches.reached, lines.all, lines.reached);
  }
  return text;
}

Json reach_json() {
  const Files files = emulator::coverage();
  const auto [lines, branches] = lines_and_branches(files);
  Json json{{"coverage",
             {{"lines", lines.all},
              {"lines_reached", lines.reached},
              {"branches", branches.all},
              {"branches_reached", branches.reached}}},
            {"accepted", Json::array()}};
  for (const auto& [kind, file, line, count] : telling_acceptances(files)) {
    json["accepted"].push_back(
        {{"kind", to_string(kind)}, {"file", file}, {"line", line}, {"count", count}});
  }
  return json;
}

}  // namespace kassay
