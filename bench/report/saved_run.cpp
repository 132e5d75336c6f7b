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
  const Outcome outcome = outcome_named(row.at("outcome"));
  return outcome == Outcome::repeated ? Outcome::passed : outcome;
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

/// Google Benchmark's own files have it only in a row's name, after the kernel's.
std::string backend_in(const Json& row) {
  const std::string name = row.at("name");
  const std::size_t start = name.find('/') + 1;
  return row.value("backend", name.substr(start, name.find('/', start) - start));
}

void add_unpassed(SavedRun& run, Outcome outcome, const Unpassed& added) {
  if (outcome != Outcome::passed)
    (outcome == Outcome::failed ? run.failures : run.skips).push_back(added);
}

/// A suite has its rows among its checks too. Only those have the commands that repeat them.
void drop_rows_that_are_checks(std::vector<Unpassed>& all) {
  std::set<std::string> checks;
  for (const Unpassed& each : all) {
    if (!each.is_row) checks.insert(each.name);
  }
  std::erase_if(all,
                [&](const Unpassed& each) { return each.is_row && checks.contains(each.name); });
}

void add_check(SavedRun& run, const Json& check) {
  const SavedCheck& saved = run.checks.emplace_back(saved_check(check));
  if (check["outcome"] == "passed") ++run.passed_checks[check["backend"]];
  add_unpassed(run, saved.outcome,
               {.name = saved.variant + (saved.point.empty() ? "" : "/") + saved.point,
                .backend = check.at("backend"),
                .message = check.value("message", ""),
                .repeat = check.value("repeat", "")});
}

void add_row(SavedRun& run, Json& row) {
  const Figure& figure = run.rows.emplace_back(benchmark_figure(row));
  if (figure.time) ++run.passed_timings[backend_in(row)];
  add_unpassed(run, outcome_in(row),
               {.name = figure.name,
                .backend = backend_in(row),
                .message = row.value("error_message", ""),
                .is_row = true});
  // With only a warm time, 0.1.0 set that against the memory's speed, which caches beat.
  if (row.value("cache", "") != "cold" && !row.contains("cold_seconds"))
    row.erase("share_of_limit");
  if (!figure.time || !row.contains("share_of_limit") || !row.contains("kernel")) return;
  run.cold_times.push_back({.kernel = row.at("kernel"),
                            .variant = row.at("variant"),
                            .input = row.at("input"),
                            .tuning = row.at("tuning"),
                            .threads = row.at("threads"),
                            .array_bytes = row.at("array_bytes"),
                            .seconds = row.value("cold_seconds", figure.time->seconds),
                            .share_of_limit = row.at("share_of_limit"),
                            .limit = row.at("limit")});
}

void add_step(SavedRun& run, const Json& step) {
  const Figure& figure = run.steps.emplace_back(step_figure(step));
  if (!step.value("error_against_reference", Json()).is_null())
    ++run.passed_timings[step.at("backend")];
  const Json phases = step.value("phases", Json());
  // A CUDA graph is one launch, so it has no stages.
  if (!figure.time || phases.empty() || step.value("graph", false)) return;
  StagedStep staged{.deck = step.at("deck"),
                    .backend = step.at("backend"),
                    .variant = step.at("variant"),
                    .threads = step.at("threads"),
                    .particles = step.at("particles"),
                    .seconds = figure.time->seconds};
  for (const auto& [name, share] : phases.items()) staged.stages.push_back({name, share});
  std::ranges::stable_sort(staged.stages, std::greater(), &StageShare::share);
  run.staged_steps.push_back(staged);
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
  if (json.contains("kernels") && (json.contains("checks") || json.contains("findings")))
    return &Files::counts;
  if (json.contains("checks")) return &Files::verify;
  if (json.contains("runs") || json.contains("seconds_per_step")) return &Files::steps;
  if (json.contains("resources")) return &Files::resources;
  throw InputError("expected the JSON of bench, step, verify, resources or count");
}

void add(SavedRun& run, const Json& json) {
  const auto part = part_for(json);
  Files& files = run.files;
  if (json.contains("build")) files.context.update(json["build"]);
  run.is_partial |= json.value("partial", false);
  if (part == &Files::verify) {
    files.verify = json;
    for (const Json& check : json["checks"]) add_check(run, check);
  } else if (part == &Files::counts) {
    files.counts = json["kernels"];
    run.counts = emulator::counts_from_json(files.counts.dump());
    for (const Json& check : json.value("checks", Json::array())) add_check(run, check);
    if (json.contains("seed")) files.context["seed"] = json["seed"];
    // A whole program is one check.
    if (json.value("findings", 0) > 0) {
      add_check(run, {{"kernel", "program"},
                      {"backend", "emulated"},
                      {"variant", "whole"},
                      {"point", ""},
                      {"outcome", "failed"},
                      {"message", "the program had findings"}});
    }
  } else if (part == &Files::bench) {
    files.bench = json;
    files.context.update(json["context"]);
    run.is_partial |= json["context"].value("partial", false);
    add_outcomes(files.bench["benchmarks"]);
    for (Json& row : files.bench["benchmarks"]) add_row(run, row);
  } else if (part == &Files::steps) {
    files.steps = json.contains("runs") ? json["runs"] : Json::array({json});
    if (json.contains("without_graph")) files.steps.push_back(json["without_graph"]);
    for (const Json& step : files.steps) {
      files.context.update(step.at("context"));
      add_step(run, step);
    }
  } else {
    files.resources = json["resources"];
    for (const Json& row : files.resources) add_kernel(run, row);
  }
  drop_rows_that_are_checks(run.failures);
  drop_rows_that_are_checks(run.skips);
  run.facts = facts_in(files.context,
                       {"backend", "device", "driver", "seed", "build_type", "compiler", "flags",
                        "cuda_compiler", "cuda_architectures", "simd", "openblas", "fftw"});
}

SavedRun read_folder(const fs::path& folder) {
  SavedRun run{.name = folder.string()};
  for (const char* name : suite_json_files) {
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
