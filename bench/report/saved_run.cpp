#include "bench/report/saved_run.hpp"

#include <fmt/format.h>

#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"

namespace kassay {
namespace {

namespace fs = std::filesystem;

/// Those of the keys that an object has.
Facts facts_in(const Json& object, std::initializer_list<const char*> keys) {
  Facts facts;
  for (const char* key : keys) {
    if (object.contains(key)) facts[key] = object[key].dump();
  }
  return facts;
}

Outcome outcome_in(const Json& row) {
  const std::string name = row.at("outcome");
  if (name == "passed" || name == "repeated") return Outcome::passed;
  if (name == "failed") return Outcome::failed;
  if (name == "skipped") return Outcome::skipped;
  throw InputError(
      fmt::format("an outcome is '{}'; expected passed, repeated, failed or skipped", name));
}

/// In the files of 0.1.0, and those of Google Benchmark itself, only a row's message tells a
/// failure from a skip.
void add_outcomes(Json& rows) {
  for (Json& row : rows) {
    if (row.value("outcome", "passed") != "passed") continue;
    const bool is_skip = row.value("error_message", "").starts_with("skipped");
    row["outcome"] = !row.value("error_occurred", false) ? "passed"
                     : is_skip                           ? "skipped"
                                                         : "failed";
  }
}

SavedTime time_of(const std::string& name, const Json& count, double unit, const Json& noise) {
  // A step of one window shows no noise. Its time is trusted to a half.
  constexpr double unseen_noise = 0.5;
  if (!count.is_number() || count.get<double>() * unit <= 0) {
    throw InputError(
        fmt::format("the time of {} is {}; expected a number above 0", name, count.dump()));
  }
  if (!noise.is_null() && !(noise.is_number() && noise >= 0)) {
    throw InputError(
        fmt::format("the noise of {} is {}; expected a number from 0 up", name, noise.dump()));
  }
  return {count.get<double>() * unit, noise.is_null() ? unseen_noise : noise.get<double>()};
}

Figure benchmark_figure(const Json& row) {
  const Outcome outcome = outcome_in(row);
  Figure figure{.name = row.at("name"), .failed = outcome == Outcome::failed};
  if (outcome != Outcome::passed) return figure;
  const Json seconds_in{{"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"ns", 1e-9}};
  figure.problem = facts_in(row, {"cache", "array_bytes"});
  figure.time =
      time_of(figure.name, row.at("real_time"),
              seconds_in.at(row.at("time_unit").get<std::string>()), row.value("noise", Json()));
  figure.time->pace_seconds = row.value("pace_seconds", 0.0);
  return figure;
}

Figure step_figure(const Json& run) {
  const auto text = [&](const char* key) { return run.at(key).get<std::string>(); };
  Figure figure{
      .name = fmt::format("step/{}/{}/deck:{}/threads:{}/ranks:{}{}", text("backend"),
                          text("variant"), text("deck"), run.at("threads").get<int>(),
                          run.at("ranks").get<int>(), run.value("graph", false) ? "/graph" : ""),
      .problem =
          facts_in(run, {"deck", "deck_digest", "steps", "variant", "threads", "ranks", "graph"}),
      .particles = run.at("particles").get<Index>()};
  // The windows of one run follow one another, and so understate how two runs differ.
  if (!run.at("seconds_per_step").is_null())
    figure.time = time_of(figure.name, run["seconds_per_step"], 1, run.at("spread"));
  return figure;
}

SavedCheck saved_check(const Json& check) {
  const auto text = [&](const char* key) { return check.at(key).get<std::string>(); };
  return {.variant = fmt::format("{}/{}/{}", text("kernel"), text("backend"), text("variant")),
          .point = text("point"),
          .outcome = outcome_in(check)};
}

void add_kernel(SavedRun& run, const Json& row) {
  const KernelResources used{.registers = row.at("registers"),
                             .spilled_bytes = row.at("spill_store_bytes"),
                             .shared_bytes = row.at("shared_bytes"),
                             .most_threads = row.at("most_threads")};
  const std::string name = fmt::format("{} on sm_{}", row.at("name").get<std::string>(),
                                       row.at("architecture").get<int>());
  KernelResources& worst = run.kernels.emplace(name, used).first->second;
  worst = {.registers = std::max(worst.registers, used.registers),
           .spilled_bytes = std::max(worst.spilled_bytes, used.spilled_bytes),
           .shared_bytes = std::max(worst.shared_bytes, used.shared_bytes),
           .most_threads = std::min(worst.most_threads, used.most_threads)};
}

using Files = SavedRun::Files;

/// The place in a run of a file like this one.
Json Files::* part_for(const Json& json) {
  if (json.contains("benchmarks")) return &Files::bench;
  if (json.contains("checks")) return &Files::verify;
  if (json.contains("runs") || json.contains("seconds_per_step")) return &Files::steps;
  if (json.contains("resources")) return &Files::resources;
  throw InputError("expected the JSON of bench, step, verify or resources");
}

void add(SavedRun& run, const Json& json) {
  const auto part = part_for(json);
  Files& files = run.files;
  if (json.contains("build")) files.context.update(json["build"]);
  run.is_partial |= json.value("partial", false);
  if (part == &Files::verify) {
    files.verify = json;
    for (const Json& check : json["checks"]) run.checks.push_back(saved_check(check));
  } else if (part == &Files::bench) {
    files.bench = json;
    files.context.update(json["context"]);
    run.is_partial |= json["context"].value("partial", false);
    add_outcomes(files.bench["benchmarks"]);
    for (const Json& row : files.bench["benchmarks"]) run.rows.push_back(benchmark_figure(row));
  } else if (part == &Files::steps) {
    files.steps = json.contains("runs") ? json["runs"] : Json::array({json});
    if (json.contains("without_graph")) files.steps.push_back(json["without_graph"]);
    for (const Json& step : files.steps) {
      files.context.update(step.at("context"));
      run.steps.push_back(step_figure(step));
    }
  } else {
    files.resources = json["resources"];
    for (const Json& row : files.resources) add_kernel(run, row);
  }
  run.facts = facts_in(files.context,
                       {"backend", "device", "driver", "seed", "build_type", "compiler", "flags",
                        "cuda_compiler", "cuda_architectures", "simd", "openblas", "fftw"});
}

SavedRun read_folder(const fs::path& folder) {
  SavedRun run{.name = folder.string()};
  for (const char* name : {"verify.json", "resources.json", "bench.json", "step.json"}) {
    if (!fs::exists(folder / name)) continue;
    read_json(folder / name, [&](const Json& json) {
      const Json earlier = run.files.context.value("commit", Json());
      add(run, json);
      if (earlier.is_null() || earlier == run.files.context["commit"]) return;
      throw InputError(fmt::format("it is of commit {}, but other files in its folder are of {}",
                                   run.files.context["commit"].dump(), earlier.dump()));
    });
  }
  if (run.files.context.empty())
    throw InputError(run.name + ": expected the files of `kassay suite` in this folder");
  return run;
}

}  // namespace

std::vector<SavedRun> read_runs(const std::vector<std::string>& paths) {
  std::vector<SavedRun> runs;
  bool last_is_open = false;
  for (const std::string& path : paths) {
    if (fs::is_directory(path)) {
      runs.push_back(read_folder(path));
      last_is_open = false;
      continue;
    }
    read_json(path, [&](const Json& json) {
      if (!last_is_open || !(runs.back().files.*part_for(json)).is_null())
        runs.push_back({.name = path});
      add(runs.back(), json);
    });
    last_is_open = true;
  }
  return runs;
}

}  // namespace kassay
