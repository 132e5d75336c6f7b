#include "bench/turns/match.hpp"
#include <fmt/format.h>
#include <sched.h>
#include <chrono>
#include <map>
#include "bench/turns/pairs.hpp"
#include "bench/turns/program.hpp"
#include "harness/support/progress.hpp"

namespace kassay {
namespace {

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::vector<std::string> arguments_for(const Match& match, std::vector<std::string> first) {
  first.insert(first.end(), match.selection.begin(), match.selection.end());
  return first;
}

Offer offer_of(const std::string& program, const Match& match) try {
  const Offer offer = RunningProgram(program, arguments_for(match, {"turns", "--check"})).offer();
  if (offer.protocol == turns_protocol) return offer;
  throw InputError(program + " takes its turns in another way; expected one of a nearer release");
} catch (const ProgramEnded& ended) {
  if (ended.status == 3) throw Unavailable(ended.what());
  throw InputError(
      fmt::format("{} before it was timed. It must be kassay, or a program from "
                  "kassay_add_program, of a release that has compare --run",
                  ended.what()));
}

/// Both programs, newly started. Where their code and data lie in memory, and which plans their
/// libraries choose, changes their times for as long as they run. So evidence takes many rounds.
class Round {
 public:
  explicit Round(const Match& match)
      : arguments_(arguments_for(match, {"turns", "--core", std::to_string(sched_getcpu())})),
        old_(match.old_program, arguments_),
        new_(match.new_program, arguments_) {}

  /// Each goes first in half of the turns, so that a steady drift favours neither.
  Pair take(const Turn& turn) {
    std::optional<TurnResult> after;
    new_is_first_ = !new_is_first_;
    if (new_is_first_) after = new_.take(turn);
    const TurnResult before = take_old(turn);
    if (!after) after = new_.take(turn);
    if (before.problem == after->problem) return {before.seconds, after->seconds};
    throw Incomparable(
        fmt::format("the programs cannot be compared: {} is {} in the old, and {} in the new",
                    turn.row, before.problem, after->problem));
  }

 private:
  /// Only the new program's end is a regression.
  TurnResult take_old(const Turn& turn) try {
    return old_.take(turn);
  } catch (const ProgramEnded& ended) {
    throw Incomparable(fmt::format("{} while it timed {}", ended.what(), turn.row));
  }

  std::vector<std::string> arguments_;
  RunningProgram old_, new_;
  /// It carries over, so that neither always makes its arrays first.
  static inline bool new_is_first_ = false;
};

/// A row that both programs have passed.
class Contest {
 public:
  Contest(OfferedRow row, double threshold) : row_(std::move(row)), threshold_(threshold) {}

  const OfferedRow& row() const { return row_; }

  bool is_open() const { return verdict() == Verdict::cannot_tell || verdict() == Verdict::noisy; }

  /// Returns false if the new program has ended.
  bool add_round(Round& round, double deadline) try {
    // It sets the row up, so its two halves are far apart.
    const Pair first = round.take({row_.name, 1});
    row_.steps > 0 ? run_deck(round, first, deadline) : sample_kernel(round);
    return true;
  } catch (const ProgramEnded& ended) {
    if (ended.status != 1) throw EnvironmentError(ended.what());
    has_failed_ = true;
    return false;
  }

  TimeRow result() const {
    TimeRow result{.name = row_.name, .verdict = verdict()};
    const std::optional<Pair> mean = evidence_.mean();
    if (has_failed_ || !mean) return result;
    result.old_seconds = mean->old_seconds;
    result.new_seconds = mean->new_seconds;
    if (std::isfinite(evidence_.change().doubt)) result.change = evidence_.change();
    return result;
  }

 private:
  Verdict verdict() const {
    if (has_failed_) return Verdict::failed;
    // A deck's late steps may be unlike its first.
    return rounds_ == 0 ? Verdict::cannot_tell : evidence_.verdict(threshold_);
  }

  void sample_kernel(Round& round) {
    constexpr double seconds = 0.06;
    std::vector<Pair> turns;
    for (const double end = now() + seconds; turns.size() % 2 == 1 || turns.empty() || now() < end;)
      turns.push_back(round.take({row_.name, 1}));
    evidence_.add(typical(turns));
    ++rounds_;
  }

  /// Each part of the run gives a pair, of its times for a step. The parts are of one length, and
  /// the steps that are left over come before them.
  void run_deck(Round& round, Pair last, double deadline) {
    constexpr Index parts_wanted = 8;
    constexpr double seconds_per_turn = 0.02;
    const Index parts = std::min(parts_wanted, row_.steps - 1), length = (row_.steps - 1) / parts;
    if (const Index spare = row_.steps - 1 - parts * length; spare > 0)
      round.take({row_.name, spare});
    double seconds_per_step = last.old_seconds;
    for (Index part = 0; part < parts; ++part) {
      Pair sum{};
      for (Index left = length; left > 0;) {
        if (now() > deadline) return;
        const auto steps =
            static_cast<Index>(std::clamp<double>(seconds_per_turn / seconds_per_step, 1, left));
        last = round.take({row_.name, steps});
        seconds_per_step = last.old_seconds / steps;
        sum = {sum.old_seconds + last.old_seconds / length,
               sum.new_seconds + last.new_seconds / length};
        left -= steps;
      }
      evidence_.add(sum);
    }
    ++rounds_;
  }

  OfferedRow row_;
  double threshold_;
  Evidence evidence_;
  Index rounds_ = 0;
  bool has_failed_ = false;
};

void decide(std::vector<Contest>& contests, const Match& match) {
  const double deadline = now() + match.seconds;
  while (std::ranges::any_of(contests, &Contest::is_open) && now() < deadline) {
    Round round(match);
    for (Contest& contest : contests) {
      if (contest.is_open() && now() < deadline && !contest.add_round(round, deadline)) break;
    }
  }
}

/// For a row that is not in both programs, or that one has not passed. An absent one is skipped.
Verdict verdict_without_times(Outcome before, Outcome after) {
  if (after == Outcome::failed) return Verdict::failed;
  if (after != Outcome::skipped) return Verdict::added;
  return before == Outcome::skipped ? Verdict::not_timed : Verdict::gone;
}

}  // namespace

Comparison play(const Match& match) {
  const Offer before = offer_of(match.old_program, match),
              after = offer_of(match.new_program, match);
  if (before.backend != after.backend || before.device != after.device) {
    throw Incomparable(fmt::format(
        "the programs cannot be compared: the old runs on {} ({}), and the new on {} ({})",
        before.backend, before.device, after.backend, after.device));
  }
  Comparison comparison{
      .old_name = match.old_program, .new_name = match.new_program, .rules = match.rules};
  std::map<std::string, Outcome> unmatched;
  for (const OfferedRow& row : before.rows) unmatched[row.name] = outcome_named(row.outcome);
  std::map<std::string, std::vector<Contest>> by_group;
  const auto is_right = [](Outcome outcome) {
    return outcome == Outcome::passed || outcome == Outcome::repeated;
  };
  for (const OfferedRow& row : after.rows) {
    const auto old_row = unmatched.extract(row.name);
    const Outcome was = old_row ? old_row.mapped() : Outcome::skipped,
                  is = outcome_named(row.outcome);
    if (is_right(was) && is_right(is)) {
      by_group[row.group].emplace_back(row, match.rules.threshold);
    } else {
      comparison.rows.push_back({row.name, verdict_without_times(was, is)});
    }
  }
  for (const auto& [name, was] : unmatched)
    comparison.rows.push_back({name, verdict_without_times(was, Outcome::skipped)});

  Progress progress("compare", std::ssize(by_group));
  for (auto& [group, contests] : by_group) {
    progress.next(group);
    decide(contests, match);
    for (const Contest& contest : contests) comparison.rows.push_back(contest.result());
    comparison.compared += std::ssize(contests);
  }
  if (comparison.compared == 0 && comparison.conclusion() == Conclusion::passed)
    throw Incomparable("the programs cannot be compared: they have no row in common");
  return comparison;
}

}  // namespace kassay
