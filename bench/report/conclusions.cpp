#include "bench/report/conclusions.hpp"

#include <algorithm>
#include <tuple>

namespace kassay {

const std::vector<MainKernel> main_kernels{
    {"fused", "advance_particles", "fused.advance_particles"},
    {"fused", "field_solve", "fused.solve_fields"},
    {"fused", "transforms", "fused.hankel"},
    {"fused", "deposit", "fused.deposit_charge"},
    {"fused", "sort", "particles.permute"},
    {"fused", "boundaries", "boundary.damp_z"},
    {"baseline", "gather", "particles.gather"},
    {"baseline", "deposit", "particles.deposit_current"},
    {"baseline", "push_momentum", "particles.push_momentum"},
    {"baseline", "push_position", "particles.push_position"},
    {"baseline", "transforms", "transform.hankel"},
    {"baseline", "field_solve", "fields.push_eb"},
    {"baseline", "sort", "particles.permute"},
};

namespace {

std::vector<SkipGroup> grouped(const std::vector<Unpassed>& skips) {
  std::map<std::pair<std::string, std::string>, Index> counts;
  for (const Unpassed& skip : skips) ++counts[{skip.backend, skip.message}];
  std::vector<SkipGroup> groups;
  groups.reserve(counts.size());
  for (const auto& [key, count] : counts)
    groups.push_back({.backend = key.first, .reason = key.second, .count = count});
  std::ranges::stable_sort(groups, std::greater(), &SkipGroup::count);
  return groups;
}

std::optional<StageShare> stage_of(const std::string& kernel, const StagedStep& step) {
  for (const MainKernel& main : main_kernels) {
    if (main.step_variant != step.variant || main.kernel != kernel) continue;
    const auto stage = std::ranges::find(step.stages, main.stage, &StageShare::name);
    if (stage != step.stages.end()) return *stage;
  }
  return std::nullopt;
}

std::map<std::string, ColdTime> best_by_kernel(const SavedRun& run) {
  const auto merit = [](const ColdTime& time) {
    return std::pair(time.array_bytes, -time.seconds);
  };
  std::map<std::string, ColdTime> best;
  for (const ColdTime& time : run.cold_times) {
    ColdTime& kept = best.try_emplace(time.kernel, time).first->second;
    if (merit(time) > merit(kept)) kept = time;
  }
  return best;
}

}  // namespace

Correctness correctness_of(const SavedRun& run) {
  using enum Correctness::Answer;
  const auto is_on_gpu = [](const Figure& step) { return step.name.starts_with("step/cuda/"); };
  // A suite's checks include those of what it timed.
  const auto& passed = run.passed_checks.empty() ? run.passed_timings : run.passed_checks;
  return {.answer = !run.failures.empty() ? wrong
                    : run.is_partial      ? interrupted
                    : passed.empty()      ? unchecked
                                          : right,
          .passed = passed,
          .ran_on_gpu = passed.contains("cuda") || run.passed_timings.contains("cuda") ||
                        std::ranges::count(run.failures, "cuda", &Unpassed::backend) > 0 ||
                        std::ranges::any_of(run.steps, is_on_gpu),
          .skips = grouped(run.skips)};
}

std::optional<StagedStep> fastest_step(const SavedRun& run) {
  std::optional<StagedStep> fastest;
  for (const StagedStep& step : run.staged_steps) {
    if (!fastest || (step.deck == fastest->deck && step.seconds < fastest->seconds)) fastest = step;
  }
  return fastest;
}

std::vector<Gain> most_to_gain(const SavedRun& run, std::size_t count) {
  const std::optional<StagedStep> step = fastest_step(run);
  std::vector<Gain> gains;
  for (const auto& [kernel, best] : best_by_kernel(run))
    gains.push_back({.best = best, .stage = step ? stage_of(kernel, *step) : std::nullopt});
  std::ranges::stable_sort(gains, {}, [](const Gain& gain) {
    return std::tuple(-gain.saving(), gain.best.kernel.starts_with("setup."),
                      gain.best.share_of_limit);
  });
  gains.resize(std::min(count, gains.size()));
  return gains;
}

std::string ranking_rule(const std::vector<Gain>& gains) {
  const bool has_step = !gains.empty() && gains.front().stage;
  return has_step ? "Ranked by the share of the step's time saved if the kernel ran at the "
                    "machine's limit."
                  : "Ranked by distance from the machine's limit, with set-up tables last.";
}

}  // namespace kassay
