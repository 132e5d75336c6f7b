#include "bench/turns/player.hpp"
#include <fmt/format.h>
#include <numeric>
#include <set>
#include "harness/core/process/guard.hpp"
#include "harness/support/files.hpp"
#include "harness/verify/results.hpp"

namespace kassay {
namespace {

class KernelPlayer : public Player {
 public:
  KernelPlayer(const Selection& selection, FailureRecords failures)
      : plan_(plan_sweep(selection, true)), seed_(selection.seed), failures_(std::move(failures)) {
    for (Row& row : plan_.rows)
      row.asked_tuning = row.config.tuning = selection.asked_part(row.config.tuning);
    std::set<std::string> names;
    std::erase_if(plan_.rows, [&](const Row& row) { return !names.insert(row.name()).second; });
  }

  std::vector<OfferedRow> offer() override {
    Checker checker(seed_, failures_);
    std::vector<Check> checks = plan_.skipped;
    std::set<const Variant*> failed;
    for (const Row& row : plan_.rows) {
      // A kernel can be right only on its first call.
      Check& check = checks.emplace_back(checker.check(row, Calls::several));
      if (check.has_failed() && failed.insert(row.variant).second)
        checker.record_failure(check, row);
    }
    print_text(stderr, describe_problems(checks));
    std::vector<OfferedRow> rows;
    rows.reserve(checks.size());
    for (const Check& check : checks)
      rows.push_back({check.name(), check.kernel, name_of(check.outcome), 0});
    return rows;
  }

  TurnResult take(const Turn& turn) override {
    constexpr double seconds_per_turn = 0.004;
    if (!open_ || open_->row.name() != turn.row) {
      open_.reset();
      const auto row = std::ranges::find(plan_.rows, turn.row, &Row::name);
      if (row == plan_.rows.end()) throw InputError("it has no row " + turn.row);
      open_.emplace(*row, seed_);
    }
    Samples samples;
    open_->call([&] { samples = open_->sampler->take(Cache::warm, seconds_per_turn, 1); });
    return {summarise(samples.seconds).median, fmt::format("arrays of {} bytes", open_->bytes)};
  }

 private:
  struct OpenRow {
    OpenRow(const Row& row, std::uint64_t seed)
        : row(row),
          problem(row.load(seed)),
          bytes(array_bytes(row.kernel->signature, problem.arguments().data())),
          trial(problem, *row.variant, row.config) {
      call(
          [&] { sampler.emplace(trial.device(), probe_of(row.variant->backend), work_of(trial)); });
    }

    void call(const std::function<void()>& code) const {
      guard(suspect_of(*row.kernel, *row.variant), time_limit(bytes), code);
    }

    const Row& row;
    Case problem;
    double bytes;
    Trial trial;
    std::optional<Sampler> sampler;
  };

  SweepPlan plan_;
  std::uint64_t seed_;
  FailureRecords failures_;
  std::optional<OpenRow> open_;
};

class DeckPlayer : public Player {
 public:
  DeckPlayer(simulation::Deck deck, simulation::RunSettings settings)
      : deck_(std::move(deck)), settings_(std::move(settings)) {
    deck_.require(deck_.steps >= 2, "the first step is not timed; expected 2 steps or more");
    deck_.write_no_files();
    settings_.times_stages = false;
    digest_ = digest_of(deck_);
  }

  std::vector<OfferedRow> offer() override {
    const std::string deck = deck_.path.stem();
    const std::string name =
        fmt::format("step/{}/{}/deck:{}/threads:{}", name_of(settings_.backend), settings_.variant,
                    deck, settings_.threads);
    return {{name, deck, name_of(Outcome::passed), deck_.steps}};
  }

  TurnResult take(const Turn& turn) override {
    const Activity activity(Blame::code_under_test, "the step");
    if (!simulation_) simulation_.emplace(deck_, settings_);
    for (Index step = 0; step < turn.steps; ++step) simulation_->step();
    const simulation::StageSeconds seconds = simulation_->domain().stages.take();
    simulation_->require_finite_fields();
    return {std::accumulate(seconds.begin(), seconds.end(), 0.0),
            fmt::format("{} steps of the deck with digest {}", deck_.steps, digest_)};
  }

 private:
  simulation::Deck deck_;
  simulation::RunSettings settings_;
  std::string digest_;
  std::optional<simulation::Simulation> simulation_;
};

}  // namespace

std::unique_ptr<Player> kernel_player(const Selection& selection, const FailureRecords& failures) {
  return std::make_unique<KernelPlayer>(selection, failures);
}

std::unique_ptr<Player> deck_player(simulation::Deck deck,
                                    const simulation::RunSettings& settings) {
  return std::make_unique<DeckPlayer>(std::move(deck), settings);
}

}  // namespace kassay
