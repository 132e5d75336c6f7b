#include "bench/tuning/tuning_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include <set>
#include "bench/report/verdict.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace kassay {
namespace {

std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json pick(const Json& point, std::initializer_list<const char*> keys) {
  Json picked = Json::object();
  for (const char* key : keys) picked[key] = point.at(key);
  return picked;
}

Json problem_of(const Json& point) {
  return pick(point, {"kernel", "backend", "device", "threads", "input"});
}

/// It starts with the problem's, so that a problem's points are neighbours.
std::string key_of(const Json& point) {
  return text_of(problem_of(point)) + text_of(pick(point, {"variant", "tuning"}));
}

/// Such as "shared_tile/block:48".
std::string candidate_name(const Json& point) {
  std::string name = point.at("variant");
  for (const auto& [key, value] : point.at("tuning").items())
    name += "/" + key + ":" + value.dump();
  return name;
}

bool ties(const Json& fastest, const Json& other) {
  return Change::between(fastest["seconds"], fastest["noise"], other["seconds"], other["noise"])
             .against(least_gain) != Verdict::slower;
}

/// `timed` has one problem's points, the fastest first. A default that ties is kept, since leaving
/// it would only follow the noise.
Json choose(const std::vector<Json>& timed) {
  Json row = problem_of(timed.front());
  row["bytes"] = timed.front().at("bytes");
  const auto standard =
      std::ranges::find_if(timed, [](const Json& p) { return p.at("is_default"); });
  const bool has_standard = standard != timed.end();
  std::vector<Json> ranked = timed;
  if (has_standard && ties(timed.front(), *standard)) ranked.insert(ranked.begin(), *standard);
  row["gain"] =
      has_standard
          ? Json((*standard)["seconds"].get<double>() / ranked.front()["seconds"].get<double>())
          : Json();
  row["ties"] = Json::array();
  for (const Json& point : timed) {
    if (point != ranked.front() && ties(timed.front(), point))
      row["ties"].push_back(candidate_name(point));
  }
  std::set<std::string> variants;
  for (const Json& point : ranked) {
    if (variants.insert(point["variant"]).second)
      row["variants"].push_back(pick(point, {"variant", "tuning", "seconds"}));
  }
  return row;
}

}  // namespace

void TuningFile::read(const std::filesystem::path& path) {
  read_json(path, [&](const Json& table) {
    for (const Json& point : table.at("points")) add(point);
    // Whatever a point lacks is reported now, with this file's name.
    const Json whole = json();
    describe_tuning(whole);
    earlier_best_ = whole["best"].dump();
  });
}

void TuningFile::add(const Json& point) { points_[key_of(point)] = {point, text_of(point)}; }

std::string TuningFile::unfinished_text() const {
  std::string text = fmt::format(R"({{"format_version": {}, "best": {}, "points": [)",
                                 format_version, earlier_best_);
  const char* separator = "\n";
  for (const auto& [key, point] : points_)
    text.append(std::exchange(separator, ",\n")).append(point.text);
  return text + "]}\n";
}

bool TuningFile::has(const Json& point) const {
  const auto known = points_.find(key_of(point));
  return known != points_.end() && known->second.json.at("setup") == point.at("setup");
}

Index TuningFile::forget_stale(const Json& point) {
  const std::string problem = text_of(problem_of(point));
  Index forgotten = 0;
  for (auto known = points_.lower_bound(problem);
       known != points_.end() && known->first.starts_with(problem);) {
    const bool is_stale = known->second.json.value("setup", Json()) != point.at("setup");
    known = is_stale ? points_.erase(known) : std::next(known);
    forgotten += is_stale;
  }
  return forgotten;
}

bool TuningFile::mixes_programs() const {
  std::set<Json> programs;
  for (const auto& [key, point] : points_) programs.insert(point.json.at("setup").at("program"));
  return programs.size() > 1;
}

Json TuningFile::json() const {
  Json table{
      {"format_version", format_version}, {"best", Json::array()}, {"points", Json::array()}};
  std::map<std::string, std::vector<Json>> timed_by_problem;
  for (const auto& [key, saved] : points_) {
    const Json& point = saved.json;
    table["points"].push_back(point);
    if (point.at("outcome") != "passed") continue;
    if (point.at("seconds").get<double>() <= 0 || point.at("noise").get<double>() < 0)
      throw InputError("a point of " + point["kernel"].dump() + " has no valid time");
    timed_by_problem[key.substr(0, key.rfind("{\"variant\""))].push_back(point);
  }
  for (auto& [problem, timed] : timed_by_problem) {
    std::ranges::stable_sort(timed, {},
                             [](const Json& point) { return point["seconds"].get<double>(); });
    table["best"].push_back(choose(timed));
  }
  return table;
}

std::string describe_tuning(const Json& table) {
  const auto title = [](const Json& row) {
    const std::string backend = row["backend"];
    return fmt::format("{}/{}/{}{}", row["kernel"].get<std::string>(), backend,
                       row["input"].get<std::string>(),
                       backend == "cpu" ? "/threads:" + row["threads"].dump() : "");
  };
  std::string text;
  for (const Json& row : table["best"]) {
    const Json& winner = row["variants"][0];
    text += fmt::format("{}\n  {} in {}", title(row), candidate_name(winner),
                        with_prefix(winner["seconds"], "s"));
    if (row["gain"] == 1) {
      text += ", the default";
    } else if (!row["gain"].is_null()) {
      text += fmt::format(", {:.2f} times as fast as the default", row["gain"].get<double>());
    }
    const std::vector<std::string> tied = row["ties"];
    text += tied.empty() ? "\n" : fmt::format("\n  ties with {}\n", fmt::join(tied, ", "));
  }
  for (const Json& point : table["points"]) {
    if (point["outcome"] == "passed") continue;
    text +=
        fmt::format("{} {}, {}: {}\n", point["outcome"] == "failed" ? "FAILED" : "Skipped",
                    title(point), candidate_name(point), point.at("message").get<std::string>());
    if (point.contains("repeat"))
      text += "To repeat it: " + point["repeat"].get<std::string>() + "\n";
  }
  return text;
}

std::shared_ptr<const TuningTable> read_tuning_table(const std::filesystem::path& path,
                                                     Backend backend) {
  if (backend != Backend::cuda && backend != Backend::cpu)
    throw InputError("--table is for the cuda and cpu back ends");
  std::shared_ptr<const TuningTable> table;
  read_json(path, [&](const Json& json) {
    try {
      table = std::make_shared<TuningTable>(json.dump(), device_of(backend).describe().name);
    } catch (const std::invalid_argument& error) {
      throw InputError(error.what());
    }
  });
  return table;
}

}  // namespace kassay
