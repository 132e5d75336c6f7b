#include "bench/tuning/tuned_point.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bench/report/verdict.hpp"

namespace kassay {

std::string TuningProblem::name() const {
  return fmt::format("{}/{}/{}{}", kernel, backend, input,
                     backend == name_of(Backend::cpu) ? fmt::format("/threads:{}", threads) : "");
}

std::string Candidate::name() const {
  std::string text = variant;
  for (const auto& [key, value] : tuning) text += fmt::format("/{}:{}", key, value);
  return text;
}

TuningChoice choose_among(std::vector<TunedPoint> timed) {
  std::ranges::stable_sort(timed, {}, &TunedPoint::seconds);
  const TunedPoint& fastest = timed.front();
  const auto ties = [&](const TunedPoint& other) {
    return Change::between(fastest.seconds, fastest.noise, other.seconds, other.noise)
               .against(least_gain) != Verdict::slower;
  };
  const auto standard = std::ranges::find_if(timed, &TunedPoint::is_default);
  const TunedPoint& chosen = standard != timed.end() && ties(*standard) ? *standard : fastest;

  TuningChoice choice{.variants = {chosen}};
  if (standard != timed.end()) choice.gain = standard->seconds / chosen.seconds;
  std::set<std::string> variants{chosen.candidate.variant};
  for (const TunedPoint& point : timed) {
    if (&point != &chosen && ties(point)) choice.ties.push_back(point.candidate);
    if (variants.insert(point.candidate.variant).second) choice.variants.push_back(point);
  }
  return choice;
}

}  // namespace kassay
