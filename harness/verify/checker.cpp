#include "harness/verify/checker.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ctime>
#include <nlohmann/json.hpp>

#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/verify/undefined.hpp"

namespace kassay {
namespace {

/// Each costs a new process, and on a GPU a new context.
constexpr int most_deaths = 3;

bool cannot_launch(const Check& check) {
  return check.has_failed() && (check.symptom.cause == Cause::over_limit ||
                                check.symptom.finding == emulator::Kind::illegal_launch);
}

}  // namespace

Check Row::unchecked() const {
  return {.kernel = kernel->name,
          .backend = variant->backend,
          .variant = variant->name,
          .label = check_label(input(), config)};
}

Case Row::load(std::uint64_t seed) const {
  return file ? read_case(file->path) : generate_case(*kernel, point, seed, family);
}

Check probe_in_task(Check unchecked, const std::function<Check()>& work) {
  return check_in_task(unchecked, [&] {
    try {
      return work();
    } catch (const InputError& refusal) {
      return unchecked.skip(std::string("the entry refuses this input: ") + refusal.what());
    }
  });
}

Judge& Checker::judge_of(const Row& row) {
  if (!judge_ || loaded_->kernel != row.kernel || loaded_->input() != row.input()) {
    judge_.reset();
    problem_ = {};
    problem_ = row.load(seed_);
    loaded_ = row;
    judge_.emplace(problem_, seed_);
  }
  return *judge_;
}

Check Checker::run(const Row& row, Calls calls) {
  const std::clock_t start = std::clock();
  Judge& judge = judge_of(row);
  if (row.family && !judge.problem().family) return row.unchecked().drop();
  Check check = judge.check(*row.variant, row.config, calls);
  check.processor_seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  return check;
}

Check Checker::check(const Row& row, Calls calls) {
  if (has_given_up(*row.variant))
    return row.unchecked().skip("not run, since the variant hung or crashed in earlier checks");
  Check check = check_in_task(row.unchecked(), [&] { return run(row, calls); });
  if (excuse_proposed_tuning(check, row).has_failed()) count_failure(*row.variant, check.symptom);
  return check;
}

Check& Checker::excuse_proposed_tuning(Check& check, const Row& row) {
  if (!check.has_failed() || check.symptom.cause != Cause::over_limit ||
      row.asked_tuning.value_or(row.config.tuning) == row.config.tuning)
    return check;
  // The proposed values are to blame only if the same input launches without them.
  Row without = row;
  without.config.tuning = *row.asked_tuning;
  return cannot_launch(probe(without, Calls::one)) ? check : check.skip(check.message);
}

Check Checker::probe(const Row& row, Calls calls) {
  Check check = probe_in_task(row.unchecked(), [&] { return run(row, calls); });
  return excuse_proposed_tuning(check, row);
}

std::size_t Checker::call_in_turn(const std::vector<Row>& rows) {
  const auto context = std::make_shared<Context>();
  std::vector<std::string> earlier;
  for (const Row& row : rows) {
    try {
      judge_of(row).require_right_call(*row.variant, row.config, context);
      earlier.push_back(row.input());
    } catch (const InputError&) {
      continue;
    } catch (const Failure& failure) {
      throw Failure(failure.symptom,
                    fmt::format("{}\nThis was a call on {}{}{}", failure.what(), row.input(),
                                earlier.empty() ? "" : ", with the context of earlier calls on ",
                                fmt::join(earlier, " and ")));
    }
  }
  return earlier.size();
}

Check Checker::check_in_one_context(Check unchecked, const std::vector<Row>& rows) {
  return check_in_task(unchecked, [&] {
    std::size_t calls = 0;
    unchecked.message = excusing_harmless_findings(rows.front().kernel->signature,
                                                   [&] { calls = call_in_turn(rows); });
    return calls > 1 ? unchecked : unchecked.skip("the entry refuses these inputs");
  });
}

void Checker::count_failure(const Variant& variant, const Symptom& symptom) {
  const bool hung =
      symptom.cause == Cause::hang || symptom.finding == emulator::Kind::endless_block;
  deaths_[&variant] += hung ? most_deaths : static_cast<int>(symptom.is_fatal);
}

bool Checker::has_given_up(const Variant& variant) const {
  return deaths_.contains(&variant) && deaths_.at(&variant) >= most_deaths;
}

void Checker::record_failure(Check& check, const Row& row) {
  std::filesystem::path file = row.file ? row.file->path : "";
  if (!row.file) {
    std::string name =
        fmt::format("{}.{}_{}.h5", check.kernel, name_of(check.backend), check.variant);
    std::ranges::replace(name, '/', '_');
    file = std::filesystem::path(failures_.folder) / name;
    try {
      run_task("save " + name, [&]() -> Json {
        try {
          const Case problem = row.load(seed_);
          make_folder(failures_.folder);
          write_case(file, problem, {},
                     {.source = "a failed check: " + check.name(),
                      .variant = check.variant,
                      .tuning = row.config.settings(),
                      .seed = seed_});
          return {};
        } catch (const std::exception& error) {
          throw Failure({Cause::exception}, error.what());
        }
      });
    } catch (const std::runtime_error& error) {
      // The failure itself matters more than its file.
      check.message += fmt::format("\nThe case could not be saved: {}", error.what());
      return;
    }
  }
  check.case_file = file;
  check.repeat =
      fmt::format("{} verify --case {} --backend {} --variant {}", shell_quoted(failures_.program),
                  shell_quoted(file.string()), name_of(check.backend), shell_quoted(check.variant));
  for (const auto& [name, value] : row.config.settings())
    check.repeat += " --axis " + shell_quoted(name + "=" + describe(value));
}

std::string Checker::command_for_variant(const Check& check) const {
  return fmt::format("{} verify {} --backend {} --variant {} --seed {}",
                     shell_quoted(failures_.program), shell_quoted(check.kernel),
                     name_of(check.backend), shell_quoted(check.variant), seed_);
}

}  // namespace kassay
