#include "bench/results/saved_run.hpp"

#include <fmt/format.h>

#include "bench/harness/errors.hpp"
#include "bench/harness/files.hpp"

namespace kassay {
namespace {

namespace fs = std::filesystem;

void require_version(const Json& json) {
  const Json& version = json.contains("benchmarks") ? json.at("context").at("format_version")
                                                    : json.at("format_version");
  // Google Benchmark's own context holds only text.
  if (version == format_version || version == std::to_string(format_version)) return;
  throw InputError(
      fmt::format("format_version is {}; expected {}{}", version.dump(), format_version,
                  version > format_version ? ", so this file needs a newer kassay" : ""));
}

double positive(const Json& number, const std::string& name) {
  if (number.is_number() && number > 0) return number;
  throw InputError(
      fmt::format("the time of {} is {}; expected a number above 0", name, number.dump()));
}

Figure benchmark_figure(const Json& row) {
  Figure figure{row.at("name")};
  if (row.value("error_occurred", false)) {
    figure.failed = row.value("error_message", "").starts_with("failed");
    return figure;
  }
  const Json seconds_in{{"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"ns", 1e-9}};
  figure.seconds = positive(row.at("real_time"), figure.name) *
                   seconds_in.at(row.at("time_unit").get<std::string>()).get<double>();
  if (row.contains("noise")) figure.noise = row["noise"].get<double>();
  figure.pace_seconds = row.value("pace_seconds", 0.0);
  return figure;
}

Figure step_figure(const Json& run) {
  const auto text = [&](const char* key) { return run.at(key).get<std::string>(); };
  Figure figure{fmt::format("step/{}/{}/deck:{}/threads:{}/ranks:{}{}", text("backend"),
                            text("variant"), text("deck"), run.at("threads").get<int>(),
                            run.at("ranks").get<int>(), run.value("graph", false) ? "/graph" : "")};
  if (!run.at("seconds_per_step").is_null())
    figure.seconds = positive(run["seconds_per_step"], figure.name);
  // The windows of one run follow one another, and so understate how two runs differ.
  if (!run.at("spread").is_null()) figure.noise = run["spread"].get<double>();
  return figure;
}

/// The place in a run of a file like this one.
Json SavedRun::* part_for(const Json& json) {
  if (json.contains("benchmarks")) return &SavedRun::bench;
  if (json.contains("checks")) return &SavedRun::verify;
  if (json.contains("runs") || json.contains("seconds_per_step")) return &SavedRun::steps;
  if (json.contains("resources")) return &SavedRun::resources;
  throw InputError("expected the JSON of bench, step, verify or resources");
}

void add(SavedRun& run, const Json& json) {
  const auto part = part_for(json);
  if (json.contains("build")) run.context.update(json["build"]);
  if (part == &SavedRun::verify) {
    run.verify = json;
    for (const Json& check : json["checks"]) {
      if (check.at("outcome") != "failed") continue;
      const auto text = [&](const char* key) { return check.at(key).get<std::string>(); };
      run.figures.push_back({.name = fmt::format("{}/{}/{}/{}", text("kernel"), text("backend"),
                                                 text("variant"), text("point")),
                             .failed = true});
    }
  } else if (part == &SavedRun::bench) {
    run.bench = json;
    run.context.update(json["context"]);
    for (const Json& row : json["benchmarks"]) run.figures.push_back(benchmark_figure(row));
  } else if (part == &SavedRun::steps) {
    run.steps = json.contains("runs") ? json["runs"] : Json::array({json});
    if (json.contains("without_graph")) run.steps.push_back(json["without_graph"]);
    for (const Json& step : run.steps) {
      run.context.update(step.at("context"));
      run.figures.push_back(step_figure(step));
    }
  } else {
    run.resources = json["resources"];
  }
}

SavedRun read_folder(const fs::path& folder) {
  SavedRun run{folder.string()};
  for (const char* name : {"verify.json", "resources.json", "bench.json", "step.json"}) {
    if (fs::exists(folder / name))
      read_json(folder / name, [&](const Json& json) { add(run, json); });
  }
  if (run.context.empty())
    throw InputError(run.name + ": expected the files of `kassay suite` in this folder");
  return run;
}

}  // namespace

void read_json(const fs::path& path, const std::function<void(const Json&)>& body) {
  const std::string text = read_text(path);
  // Copying and writing JSON are recursive.
  const auto refuse_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > 32) throw InputError("it is nested more than 32 deep");
    return true;
  };
  try {
    const Json json = Json::parse(text, refuse_depth);
    require_version(json);
    body(json);
  } catch (const Json::exception& error) {
    const std::string_view why = error.what();
    throw InputError(fmt::format("{}: expected JSON that kassay wrote: {}", path.string(),
                                 why.substr(why.find(' ') + 1)));
  } catch (const InputError& error) {
    throw InputError(path.string() + ": " + error.what());
  }
}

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
      if (!last_is_open || !(runs.back().*part_for(json)).is_null()) runs.push_back({path});
      add(runs.back(), json);
    });
    last_is_open = true;
  }
  return runs;
}

}  // namespace kassay
