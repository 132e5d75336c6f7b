#include "harness/verify/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace kassay {
namespace {

constexpr std::array outcome_names{"passed", "failed", "skipped", "repeated"};

/// A check as it passes between workers, less the names that each knows, and with what it has
/// reached.
Json pack(const Check& check) {
  const Symptom& symptom = check.symptom;
  Json launches = Json::array();
  for (const auto& [signature, block, bytes] : check.launches)
    launches.push_back(std::tuple(signature, block, bytes));
  const auto [regions, accepted_counts] = emulator::new_tracks();
  return Json::array({regions, accepted_counts, check.outcome, check.message, check.repeat,
                      symptom.cause, symptom.finding ? Json(*symptom.finding) : Json(),
                      symptom.output, symptom.was_noticed, check.contents, launches,
                      check.tallest_grid, check.processor_seconds, check.applies});
}

void unpack(const Json& packed, Check& check) {
  auto field = packed.begin();
  const auto take = [&](auto&... members) { ((field++)->get_to(members), ...); };
  Json finding, launches;
  emulator::Tracks tracks;
  take(tracks.regions, tracks.accepted_counts, check.outcome, check.message, check.repeat,
       check.symptom.cause, finding, check.symptom.output, check.symptom.was_noticed,
       check.contents, launches, check.tallest_grid, check.processor_seconds, check.applies);
  emulator::add_tracks(tracks);
  if (!finding.is_null()) check.symptom.finding = finding.get<emulator::Kind>();
  for (const Json& launch : launches) check.launches.insert({launch[0], launch[1], launch[2]});
}

}  // namespace

std::string name_of(Outcome outcome) { return outcome_names.at(static_cast<std::size_t>(outcome)); }

Outcome outcome_named(const std::string& name) {
  const auto* const found = std::ranges::find(outcome_names, name);
  if (found != outcome_names.end()) return static_cast<Outcome>(found - outcome_names.begin());
  throw InputError(
      fmt::format("an outcome is '{}'; expected passed, repeated, failed or skipped", name));
}

std::string Check::name() const {
  return fmt::format("{}/{}/{}{}{}", kernel, name_of(backend), variant, label.empty() ? "" : "/",
                     label);
}

Check& Check::fail(const Failure& failure) {
  outcome = Outcome::failed;
  message = failure.what();
  symptom = failure.symptom;
  return *this;
}

Check& Check::skip(const std::string& reason) {
  outcome = Outcome::skipped;
  message = reason;
  return *this;
}

Check& Check::drop() {
  applies = false;
  return skip("it does not apply to this kernel");
}

std::string check_label(const std::string& input, const Config& config) {
  const std::string settings = describe(config);
  return input + (input.empty() || settings.empty() ? "" : "/") + settings;
}

Check check_in_task(Check unchecked, const std::function<Check()>& work) {
  try {
    unpack(run_task(unchecked.name(), [&] { return pack(work()); }), unchecked);
  } catch (const Failure& failure) {
    unchecked.fail(failure);
  }
  return unchecked;
}

void Tally::add(Outcome outcome) {
  ++*std::array{&passed, &failed, &skipped, &repeated}.at(static_cast<std::size_t>(outcome));
}

std::string Tally::line() const {
  return fmt::format("{} passed, {} failed, {} skipped", passed, failed, skipped);
}

Tally tally(const std::vector<Check>& checks) {
  Tally counts;
  for (const Check& check : checks) counts.add(check.outcome);
  return counts;
}

}  // namespace kassay
