#include "harness/verify/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "harness/core/process/guard.hpp"

namespace kassay {
namespace {

/// For where the usual poison is a value in its own right, as it is in an integer: -1.
constexpr unsigned char other_poison_byte = 0x5A;

/// Notes the emulator's launches for as long as it lives.
struct LaunchLog {
  explicit LaunchLog(Check& check) {
    emulator::observe_launches([&check](const emulator::Launch& launch) {
      check.tallest_grid = std::max(check.tallest_grid, launch.grid_height);
      check.launches.insert({std::string(launch.signature),
                             static_cast<int>(launch.threads_per_block), launch.shared_bytes});
    });
  }
  LaunchLog(const LaunchLog&) = delete;
  ~LaunchLog() { emulator::observe_launches({}); }
};

bool holds_poison(const Array& array) {
  const std::size_t width = size_of(array.type());
  for (const std::byte *element = array.data(), *end = element + array.bytes(); element != end;
       element += width) {
    if (std::all_of(element, element + width, [](auto b) { return b == std::byte{poison_byte}; }))
      return true;
  }
  return false;
}

Content content_of(const Array& array) {
  const Index size = array.size();
  for (Index i = 0; i < size; ++i) {
    const auto [re, im] = array.number(i);
    if (std::isfinite(re) && std::isfinite(im)) return Content::numbers;
  }
  return size == 0 ? Content::empty : Content::nothing_finite;
}

}  // namespace

Judge::Judge(const Case& problem, std::uint64_t seed) : problem_(problem) {
  if (problem.expected.empty() && problem.kernel->is_sampled(problem.arguments().data())) {
    sample_.emplace(problem, seed);
  }
}

double Judge::time_limit_of(const Variant& variant) const {
  const double slowdown = variant.backend == Backend::emulated ? 1000 : 10;
  return time_limit(problem_.bytes()) + slowdown * reference_seconds_;
}

void Judge::call(Trial& trial) const {
  guard(suspect_of(*problem_.kernel, trial.variant()), time_limit_of(trial.variant()),
        [&] { trial.run(); });
}

void Judge::call_again(Trial& trial, unsigned char poison) try {
  trial.restore_inputs();
  trial.poison_outputs(poison);
  trial.device().synchronize();
  call(trial);
  require_right(trial);
} catch (const Failure& failure) {
  throw Failure(
      failure.symptom,
      failure.what() +
          std::string(poison == poison_byte
                          ? "\nThis was a second call, on the same buffers and context. The first "
                            "was right."
                          : "\nThis was a call with other bytes in the outputs at the start, so "
                            "the element is probably left unwritten."));
}

void Judge::run_reference() {
  const CatalogEntry& kernel = *problem_.kernel;
  Trial reference(problem_, *kernel.find(Backend::reference), {});
  const std::clock_t start = std::clock();
  call(reference);
  reference_seconds_ = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  const Arrays outputs = reference.outputs();
  if (std::ranges::any_of(outputs, [](const auto& named) { return holds_poison(named.second); })) {
    reference.restore_inputs();
    reference.poison_outputs(other_poison_byte);
    call(reference);
    for (const auto& [name, again] : reference.outputs()) {
      if (!compare(name, again, outputs.at(name), nullptr, identical())) continue;
      throw Failure(
          {Cause::nothing_compared},
          fmt::format("the reference leaves elements of {} unwritten, so there is nothing "
                      "to compare them with",
                      name));
    }
  }
  expected_ = outputs;
}

void Judge::find_expected() {
  if (expected_ || sample_) return;
  const CatalogEntry& kernel = *problem_.kernel;
  const bool is_stated = !problem_.expected.empty();
  guard_entry("tolerance", time_limit(problem_.bytes()), [&] {
    tolerance_ =
        (is_stated ? kernel.case_tolerance : kernel.tolerance)(problem_.arguments().data());
  });
  if (is_stated) {
    expected_ = problem_.expected;
  } else {
    run_reference();
  }
  expects_poison_ = std::ranges::any_of(*expected_, [&](const auto& named) {
    return !problem_.inputs.contains(named.first) && holds_poison(named.second);
  });
}

void Judge::require_right(const Trial& trial) {
  const Arrays outputs = trial.outputs();
  if (const auto damage = trial.damage()) throw Failure({Cause::damage}, *damage);
  if (sample_) return sample_->require_right(outputs.begin()->second, trial.variant());
  find_expected();
  for (int position = 0; const auto& [name, output] : outputs) {
    const auto input = problem_.inputs.find(name);
    const Array* old = input == problem_.inputs.end() ? nullptr : &input->second;
    if (const auto mismatch = compare(name, output, expected_->at(name), old, tolerance_))
      throw Failure({.output = position}, *mismatch);
    ++position;
  }
}

Check Judge::check(const Variant& variant, const Config& config, Calls calls) {
  Check check{problem_.kernel->name, variant.backend, variant.name,
              check_label(problem_.label, config)};
  try {
    find_expected();
    const LaunchLog log(check);
    Trial trial(problem_, variant, config);
    call(trial);
    require_right(trial);
    if (calls == Calls::two) call_again(trial, poison_byte);
    if (expects_poison_) call_again(trial, other_poison_byte);
  } catch (const Failure& failure) {
    return check.fail(failure);
  } catch (const std::invalid_argument& error) {
    throw InputError(
        fmt::format("{}: {}", problem_.path.empty() ? check.name() : problem_.path, error.what()));
  }

  if (sample_) {
    check.contents[problem_.outputs.begin()->first] = Content::numbers;
    check.message = sample_->describe(variant);
    return check;
  }
  Content best = Content::empty;
  for (const auto& [name, array] : *expected_)
    best = std::max(best, check.contents[name] = content_of(array));
  if (!problem_.expected.empty()) return check;
  if (best == Content::nothing_finite)
    return check.skip("the reference gives only NaN or infinity, so no number was compared");
  if (variant.backend == Backend::reference) check.outcome = Outcome::repeated;
  return check;
}

}  // namespace kassay
