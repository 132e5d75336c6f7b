#include "bench/harness/check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bench/harness/errors.hpp"
#include "kernels/emulator/emulator.hpp"
#include "kernels/runtime/errors.hpp"

namespace kassay {
namespace {

/// Notes the emulator's launches for as long as it lives.
struct LaunchLog {
  explicit LaunchLog(std::set<Launched>& launches) {
    emulator::observe_launches([&launches](const emulator::Launch& launch) {
      launches.insert(
          {launch.signature, static_cast<int>(launch.threads_per_block), launch.shared_bytes});
    });
  }
  LaunchLog(const LaunchLog&) = delete;
  ~LaunchLog() { emulator::observe_launches({}); }
};

}  // namespace

std::string name_of(Outcome outcome) {
  constexpr std::array names{"passed", "failed", "skipped"};
  return names.at(static_cast<std::size_t>(outcome));
}

std::string Check::name() const {
  return fmt::format("{}/{}/{}{}{}", kernel, name_of(backend), variant, label.empty() ? "" : "/",
                     label);
}

std::string check_label(const std::string& input, const Point& tuning) {
  return input + (input.empty() || tuning.empty() ? "" : "/") + describe(tuning);
}

Judge::Judge(const Case& problem, std::uint64_t seed) : problem_(problem) {
  if (problem.expected.empty() && problem.kernel->is_sampled(problem.arguments().data())) {
    sample_.emplace(problem, seed);
  }
}

std::optional<std::string> Judge::fault_in(const Trial& trial) {
  const CatalogEntry& kernel = *problem_.kernel;
  const Arrays outputs = trial.outputs();
  if (auto damage = trial.damage()) return damage;
  if (sample_) return sample_->fault_in(outputs.begin()->second);
  if (expected_.empty() && !problem_.expected.empty()) {
    expected_ = problem_.expected;
    tolerance_ = kernel.case_tolerance(problem_.arguments().data());
  } else if (expected_.empty()) {
    Trial reference(problem_, *kernel.find(Backend::reference), {});
    reference.run();
    expected_ = reference.outputs();
    tolerance_ = kernel.tolerance(problem_.arguments().data());
  }
  for (const auto& [name, output] : outputs) {
    const auto input = problem_.inputs.find(name);
    const Array* old = input == problem_.inputs.end() ? nullptr : &input->second;
    if (auto mismatch = compare(name, output, expected_.at(name), old, tolerance_)) return mismatch;
  }
  return std::nullopt;
}

Check Judge::check(const Variant& variant, const Point& tuning,
                   const std::function<void(Trial&)>& then) {
  Check check{problem_.kernel->name, variant.backend, variant.name,
              check_label(problem_.label, tuning)};
  const auto conclude = [&](Outcome outcome, const std::string& message) {
    check.outcome = outcome;
    check.message = message;
  };
  // A sweep passes over a value that cannot launch, but a variant's own defaults must work.
  const auto refuse = [&](const std::string& why) {
    const bool is_tuned =
        std::ranges::any_of(tuning, [](const Setting& s) { return s.name != "threads"; });
    conclude(is_tuned ? Outcome::skipped : Outcome::failed, "cannot launch: " + why);
  };
  try {
    const LaunchLog log(check.launches);
    Trial trial(problem_, variant, tuning);
    trial.run();
    if (const auto fault = fault_in(trial)) throw WrongResult(*fault);
    if (then) then(trial);
    if (sample_) conclude(Outcome::passed, sample_->describe());
  } catch (const WrongResult& error) {
    conclude(Outcome::failed, error.what());
  } catch (const Unlaunchable& error) {
    refuse(error.what());
  } catch (const CudaError& error) {
    // On a real device the error is permanent, so nothing more can run in this process.
    if (variant.backend != Backend::emulated) throw CudaError(check.name() + ": " + error.what());
    const std::string finding = take_finding().value_or(error.what());
    if (finding.find("; this kernel's limit is ") == std::string::npos) {
      conclude(Outcome::failed, finding);
    } else {
      refuse(finding);
    }
  } catch (const std::invalid_argument& error) {
    throw InputError(
        fmt::format("{}: {}", problem_.path.empty() ? check.name() : problem_.path, error.what()));
  }
  return check;
}

void Tally::add(Outcome outcome) {
  ++(outcome == Outcome::passed ? passed : outcome == Outcome::failed ? failed : skipped);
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
