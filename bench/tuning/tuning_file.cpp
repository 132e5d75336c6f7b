#include "bench/tuning/tuning_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace kassay {
namespace {

std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json problem_json(const TuningProblem& problem) {
  return {{"kernel", problem.kernel},
          {"backend", problem.backend},
          {"device", problem.device},
          {"threads", problem.threads},
          {"input", problem.input}};
}

Json candidate_json(const Candidate& candidate) {
  Json tuning = Json::object();
  for (const auto& [name, value] : candidate.tuning) tuning[name] = value;
  return {{"variant", candidate.variant}, {"tuning", tuning}};
}

Json point_json(const TunedPoint& point) {
  const auto& [program, commit, data, cache] = point.setup;
  Json json = problem_json(point.problem);
  json.update(candidate_json(point.candidate));
  json.update(
      {{"is_default", point.is_default},
       {"setup", {{"program", program}, {"commit", commit}, {"data", data}, {"cache", cache}}},
       {"bytes", point.bytes},
       {"outcome", name_of(point.outcome)}});
  if (!point.message.empty()) json["message"] = point.message;
  if (!point.repeat.empty()) json["repeat"] = point.repeat;
  if (point.outcome == Outcome::passed)
    json.update({{"seconds", point.seconds}, {"noise", point.noise}, {"samples", point.samples}});
  return json;
}

TunedPoint point_in(const Json& json) {
  const Json& setup = json.at("setup");
  TunedPoint point{.problem = {.kernel = json.at("kernel"),
                               .backend = json.at("backend"),
                               .device = json.at("device"),
                               .threads = json.at("threads"),
                               .input = json.at("input")},
                   .candidate = {.variant = json.at("variant")},
                   .is_default = json.at("is_default"),
                   .setup = {.program = setup.at("program"),
                             .commit = setup.value("commit", ""),
                             .data = setup.value("data", ""),
                             .cache = setup.value("cache", "")},
                   .bytes = json.at("bytes"),
                   .outcome = outcome_named(json.at("outcome")),
                   .message = json.value("message", ""),
                   .repeat = json.value("repeat", ""),
                   .samples = json.value("samples", Index{0})};
  for (const auto& [name, value] : json.at("tuning").items())
    point.candidate.tuning.emplace_back(name, value.get<Index>());
  if (point.outcome != Outcome::passed) return point;
  point.seconds = json.at("seconds");
  point.noise = json.at("noise");
  if (point.seconds <= 0 || point.noise < 0)
    throw InputError("a point of " + point.problem.kernel + " has no valid time");
  return point;
}

std::vector<std::string> names_of(const std::vector<Candidate>& candidates) {
  std::vector<std::string> names(candidates.size());
  std::ranges::transform(candidates, names.begin(), &Candidate::name);
  return names;
}

Json choices_json(const std::vector<TuningChoice>& choices) {
  Json rows = Json::array();
  for (const auto& [variants, gain, ties] : choices) {
    Json& row = rows.emplace_back(problem_json(variants.front().problem));
    row.update({{"bytes", variants.front().bytes},
                {"gain", gain ? Json(*gain) : Json()},
                {"ties", names_of(ties)}});
    for (const TunedPoint& point : variants)
      row["variants"].emplace_back(candidate_json(point.candidate))["seconds"] = point.seconds;
  }
  return rows;
}

std::string describe_choice(const TuningChoice& choice) {
  const TunedPoint& winner = choice.variants.front();
  std::string text = fmt::format("{}\n  {} in {}", wrapped(winner.problem.name(), 4),
                                 winner.candidate.name(), with_prefix(winner.seconds, "s"));
  if (winner.is_default) {
    text += ", the default";
  } else if (choice.gain) {
    text += fmt::format(", {:.2f} times as fast as the default", *choice.gain);
  }
  if (choice.ties.empty()) return text + '\n';
  return text + '\n' +
         wrapped(fmt::format("  ties with {}", fmt::join(names_of(choice.ties), ", ")), 4) + '\n';
}

}  // namespace

void TuningFile::read(const std::filesystem::path& path) {
  read_json(path, [&](const Json& table) {
    for (const Json& point : table.at("points")) add(point_in(point));
  });
  earlier_choices_ = text_of(choices_json(choices()));
}

void TuningFile::add(const TunedPoint& point) {
  problems_[point.problem][point.candidate] = {point, text_of(point_json(point))};
}

bool TuningFile::has(const TunedPoint& point) const {
  const auto known = problems_.find(point.problem);
  return known != problems_.end() && known->second.contains(point.candidate) &&
         known->second.at(point.candidate).point.setup == point.setup;
}

Index TuningFile::forget_stale(const TunedPoint& point) {
  return static_cast<Index>(std::erase_if(problems_[point.problem], [&](const auto& known) {
    return known.second.point.setup != point.setup;
  }));
}

std::vector<const TuningFile::Saved*> TuningFile::all() const {
  std::vector<const Saved*> points;
  for (const auto& [problem, candidates] : problems_) {
    for (const auto& [candidate, saved] : candidates) points.push_back(&saved);
  }
  return points;
}

bool TuningFile::mixes_programs() const {
  std::set<std::string> programs;
  for (const Saved* saved : all()) programs.insert(saved->point.setup.program);
  return programs.size() > 1;
}

std::vector<TuningChoice> TuningFile::choices() const {
  std::vector<TuningChoice> choices;
  for (const auto& [problem, candidates] : problems_) {
    std::vector<TunedPoint> timed;
    for (const auto& [candidate, saved] : candidates) {
      if (saved.point.outcome == Outcome::passed) timed.push_back(saved.point);
    }
    if (!timed.empty()) choices.push_back(choose_among(timed));
  }
  return choices;
}

Tally TuningFile::tally() const {
  Tally counts;
  for (const Saved* saved : all()) counts.add(saved->point.outcome);
  return counts;
}

Json TuningFile::json() const {
  Json points = Json::array();
  for (const Saved* saved : all()) points.push_back(point_json(saved->point));
  return {
      {"format_version", format_version}, {"best", choices_json(choices())}, {"points", points}};
}

std::string TuningFile::unfinished_text() const {
  std::string text = fmt::format(R"({{"format_version": {}, "best": {}, "points": [)",
                                 format_version, earlier_choices_);
  const char* separator = "\n";
  for (const Saved* saved : all()) text.append(std::exchange(separator, ",\n")).append(saved->text);
  return text + "]}\n";
}

std::string TuningFile::describe() const {
  std::string text;
  for (const TuningChoice& choice : choices()) text += describe_choice(choice);
  for (const Saved* saved : all()) {
    const TunedPoint& point = saved->point;
    if (point.outcome == Outcome::passed) continue;
    text += fmt::format("{} {}, {}: {}\n", point.outcome == Outcome::failed ? "FAILED" : "Skipped",
                        point.problem.name(), point.candidate.name(), point.message);
    if (!point.repeat.empty()) text += "To repeat it: " + point.repeat + "\n";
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
