#include "bench/report/overview.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>
#include <span>

#include "bench/report/comparison.hpp"
#include "bench/report/conclusions.hpp"
#include "harness/support/table.hpp"
#include "harness/support/text.hpp"

namespace kassay {
namespace {

std::string paragraph(const std::string& text) { return wrapped(text) + '\n'; }

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

/// One for each of the first few variants, with the command that repeats it where there is one.
std::string describe_failures(std::vector<Unpassed> failures) {
  constexpr std::size_t most_shown = 3;
  const auto with_command = std::ranges::stable_partition(
      failures, [](const Unpassed& failure) { return !failure.repeat.empty(); });
  const std::size_t recorded = failures.size() - with_command.size();
  const std::size_t shown = std::min(most_shown, recorded > 0 ? recorded : failures.size());
  std::string text;
  for (const Unpassed& failure : std::span(failures).first(shown)) {
    text += paragraph("FAILED " + failure.name) + paragraph("  " + first_line(failure.message));
    if (!failure.repeat.empty()) text += "  To repeat it: " + failure.repeat + '\n';
  }
  return failures.size() > shown ? fmt::format("{}And {} more.\n", text, failures.size() - shown)
                                 : text;
}

std::string describe_verdict(const SavedRun& run) {
  const Correctness correctness = correctness_of(run);
  std::vector<std::string> passes;
  passes.reserve(correctness.passed.size());
  for (const auto& [backend, count] : correctness.passed)
    passes.push_back(fmt::format("{} on {}", count, backend));
  using enum Correctness::Answer;
  std::string text = correctness.answer == wrong
                         ? "Wrong: " + counted(std::ssize(run.failures), "check") + " failed."
                     : correctness.answer == interrupted
                         ? "Unfinished: the run was stopped, and nothing had failed."
                     : correctness.answer == unchecked ? "Nothing was compared."
                                                       : "Right: no check failed.";
  if (!passes.empty()) text += fmt::format(" Passed: {}.", fmt::join(passes, ", "));
  text = paragraph(text + (correctness.ran_on_gpu ? "" : " Nothing ran on a GPU.")) +
         describe_failures(run.failures);
  if (correctness.skips.empty()) return text;
  const SkipGroup& most = correctness.skips.front();
  const Index others = std::ssize(run.skips) - most.count;
  return text + paragraph(fmt::format(
                    "Skipped {} on {}: {}{}.", most.count, most.backend, first_line(most.reason),
                    others == 0 ? "" : fmt::format("; and {} for other reasons", others)));
}

std::string describe_changes(const SavedRun& before, const SavedRun& run) try {
  std::vector<std::string> counts;
  for (const auto& [verdict, count] : compare_runs(before, run, {}).counts())
    counts.push_back(fmt::format("{} {}", count, name_of(verdict)));
  return paragraph(
      fmt::format("Against the run before: {}.",
                  counts.empty() ? "no change" : fmt::format("{}", fmt::join(counts, ", "))));
} catch (const Incomparable& refusal) {
  return paragraph(refusal.what());
}

std::string describe_step(const StagedStep& step) {
  constexpr std::size_t most_stages = 6;
  Table table({{}, {.kind = Table::figures}, {}});
  for (const StageShare& stage : step.stages | std::views::take(most_stages))
    table.add({stage.name, percent(stage.share), std::string(std::lround(40 * stage.share), '#')});
  return paragraph(fmt::format("The PIC step takes {} on the deck {}: {} particles, {}/{}, {}.",
                               with_prefix(step.seconds, "s"), step.deck, step.particles,
                               step.backend, step.variant, counted(step.threads, "thread"))) +
         table.text(2);
}

std::string describe_most_to_gain(const std::vector<Gain>& gains) {
  constexpr auto figures = Table::figures;
  Table table({{"kernel"},
               {"variant"},
               {"cold time", figures},
               {"of limit", figures},
               {"limit"},
               {"of step", figures},
               {"saving", figures}});
  for (const Gain& gain : gains) {
    const ColdTime& best = gain.best;
    table.add({best.kernel, best.variant, with_prefix(best.seconds, "s"),
               percent(best.share_of_limit), best.limit,
               gain.stage ? percent(gain.stage->share) : "",
               gain.stage ? percent(gain.saving()) : ""});
  }
  return paragraph("Most to gain. " + ranking_rule(gains)) + table.text(2);
}

}  // namespace

std::string overview(const SavedRun& run, const std::optional<SavedRun>& before) {
  std::string text = describe_verdict(run);
  if (before) text += describe_changes(*before, run);
  if (const std::optional<StagedStep> step = fastest_step(run)) text += '\n' + describe_step(*step);
  if (const std::vector<Gain> gains = most_to_gain(run); !gains.empty())
    text += '\n' + describe_most_to_gain(gains);
  return text;
}

}  // namespace kassay
