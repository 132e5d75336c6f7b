#include "bench/tuning/search.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "bench/timing/sweep.hpp"
#include "harness/core/build_info.hpp"
#include "harness/support/files.hpp"
#include "harness/support/progress.hpp"

namespace kassay {
namespace {

/// The sweep's rows, and each variant with its own defaults.
std::vector<Row> candidates(const Selection& selection, const Shard& shard) {
  std::vector<Row> rows;
  std::set<std::string> names;
  std::map<std::string, Index> problems;
  const SweepPlan plan = plan_sweep(selection);
  if (plan.rows.empty()) throw InputError("nothing in the selection could run");
  for (const Row& row : plan.rows) {
    const std::string problem = row.kernel->name + "/" + row.input();
    if (!shard.has(problems.emplace(problem, std::ssize(problems)).first->second)) continue;
    Row untuned = row;
    untuned.asked_tuning.reset();
    untuned.config.tuning.clear();
    for (const Row& candidate : {untuned, row}) {
      if (names.insert(candidate.name()).second) rows.push_back(candidate);
    }
  }
  return rows;
}

std::string fingerprint(const std::filesystem::path& file) {
  static std::map<std::filesystem::path, std::string> known;
  if (!known.contains(file)) known[file] = fmt::format("{:016x}", hash_file(file));
  return known.at(file);
}

TunedPoint unmeasured(const Row& row, const MeterSettings& settings, std::uint64_t seed) {
  const Backend backend = row.variant->backend;
  static const std::string device = device_of(backend).describe().name;
  TunedPoint point{
      .problem = {.kernel = row.kernel->name,
                  .backend = name_of(backend),
                  .device = device,
                  .threads = row.threads(),
                  .input = row.input()},
      .candidate = {.variant = row.variant->name},
      .is_default = row.config.tuning.empty() && row.variant == row.kernel->find(backend),
      .setup = {.program = fingerprint("/proc/self/exe"),
                .commit = build_info.commit,
                .data = row.file ? fingerprint(row.file->path) : "seed " + std::to_string(seed),
                .cache = name_of(settings.caches.back())}};
  for (const auto& [name, value] : row.config.tuning)
    point.candidate.tuning.emplace_back(name, std::get<Index>(value));
  return point;
}

void add_result(TunedPoint& point, const Measurement& measured) {
  point.bytes = measured.bytes;
  point.outcome = measured.check.outcome;
  point.message = measured.check.message;
  point.repeat = measured.check.repeat;
  if (!measured.is_timed()) return;
  const Estimate time = measured.time();
  point.seconds = time.time.median;
  point.noise = time.noise;
  point.samples = time.time.count;
}

}  // namespace

Shard::Shard(const std::string& text) {
  char rest = 0;
  if (text.empty()) return;
  if (std::sscanf(text.c_str(), "%9d/%9d%c", &index_, &count_, &rest) != 2 || count_ < 1 ||
      index_ < 0 || index_ > count_) {
    throw InputError("--shard " + text + " is not valid; expected I/N, with I from 1 to N");
  }
}

std::string Shard::suffix() const {
  return count_ == 1 ? "" : fmt::format(".{}-of-{}", index_ == 0 ? count_ : index_, count_);
}

void search(const Selection& selection, const Shard& shard, const MeterSettings& settings,
            TuningFile& file, const std::filesystem::path& path) {
  const std::vector<Row> rows = candidates(selection, shard);
  Index stale = 0;
  std::vector<std::pair<const Row*, TunedPoint>> missing;
  for (const Row& row : rows) {
    TunedPoint point = unmeasured(row, settings, selection.seed);
    stale += file.forget_stale(point);
    if (!file.has(point)) missing.emplace_back(&row, std::move(point));
  }
  if (is_first_time("points")) {
    fmt::print(stderr, "{} of {} points are in {} already{}.\n", rows.size() - missing.size(),
               rows.size(), path.string(),
               stale == 0 ? "" : fmt::format("; {} are from another build or other data", stale));
  }

  Meter meter(settings, selection.seed);
  Progress progress("tune", std::ssize(missing));
  for (auto& [row, point] : missing) {
    progress.next(row->name());
    add_result(point, meter.measure(*row));
    file.add(point);
    write_text(path, file.unfinished_text());
  }
}

}  // namespace kassay
