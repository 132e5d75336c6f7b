#include "cli/suite_folder.hpp"

#include <fmt/format.h>

#include "bench/report/exports.hpp"
#include "harness/support/files.hpp"

namespace kassay::cli {
namespace {

namespace fs = std::filesystem;

/// Those of a run that are in a folder, relative to it. Whatever else is there is the user's.
std::vector<fs::path> files_of_run(const fs::path& folder) {
  std::vector<fs::path> files;
  if (fs::exists(folder / "verify.json") && fs::is_directory(folder / "failures")) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / "failures")) {
      const fs::path& file = entry.path();
      if (file.extension() == ".h5") files.push_back("failures" / file.filename());
    }
  }
  for (const char* name : {"report.html", "summary.txt", "bench.json", "step.json",
                           "resources.json", "verify.xml", "verify.json"}) {
    if (fs::exists(folder / name)) files.emplace_back(name);
  }
  return files;
}

bool holds_whole_run(const fs::path& folder) {
  if (!fs::exists(folder / "verify.json")) return false;
  const Json verify = Json::parse(read_text(folder / "verify.json"), nullptr, false);
  return verify.is_object() && verify.value("partial", Json()) != true;
}

/// An earlier run that is missing or damaged must not stop this one.
std::optional<SavedRun> readable_run(const fs::path& folder) try {
  return read_runs({folder}).front();
} catch (const InputError&) {
  return std::nullopt;
}

void move_run(const fs::path& from, const fs::path& to) {
  const std::vector<fs::path> files = files_of_run(from);
  if (files.empty()) return;
  for (const fs::path& file : files_of_run(to)) fs::remove(to / file);
  for (const fs::path& file : files) {
    make_folder((to / file).parent_path());
    fs::rename(from / file, to / file);
  }
}

}  // namespace

SuiteFolder::SuiteFolder(fs::path path) : path_(std::move(path)) {
  make_folder(path_);
  require_writable(path_ / "verify.json");
  // Part of a run must not take the place of a whole one.
  if (is_first_time("make room"))
    move_run(path_, path_ / (holds_whole_run(path_) ? "previous" : "previous-partial"));
  previous_ = readable_run(path_ / "previous");
}

SavedRun SuiteFolder::save(const SuiteResults& results, bool is_partial) const {
  write_json(path_ / "verify.json", checks_json(results.checks, results.seed, is_partial));
  write_text(path_ / "verify.xml", junit_xml(results.checks, is_partial));
  for (const auto& [name, json] : {std::pair{"resources.json", &results.resources},
                                   {"step.json", &results.step},
                                   {"bench.json", &results.bench}}) {
    if (!json->is_null()) write_json(path_ / name, *json);
  }
  write_text(
      path_ / "summary.txt",
      fmt::format("kassay suite, format_version {}\n\n{}{}", format_version, results.summary,
                  is_partial ? "\nThe run did not end, so these results are partial.\n" : ""));
  std::vector<SavedRun> runs = read_runs({path_});
  if (previous_) runs.insert(runs.begin(), *previous_);
  write_text(path_ / "report.html", report_page(runs));
  return runs.back();
}

}  // namespace kassay::cli
