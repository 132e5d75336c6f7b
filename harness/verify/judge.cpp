#include "harness/verify/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <utility>

#include "harness/core/process/guard.hpp"
#include "harness/verify/undefined.hpp"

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
  // A reference that loops on such values only shows that they are outside its domain.
  constexpr double seconds_for_family = 3;
  if (problem_.family && variant.backend == Backend::reference) return seconds_for_family;
  const double slowdown = variant.backend == Backend::emulated ? 1000 : 10;
  return time_limit(problem_.bytes()) + slowdown * reference_seconds_;
}

void Judge::call(Trial& trial) const {
  guard(suspect_of(*problem_.kernel, trial.variant()), time_limit_of(trial.variant()),
        [&] { trial.run(); });
}

void Judge::require_right_call(const Variant& variant, const Config& config,
                               const std::shared_ptr<Context>& context) {
  find_expected();
  Trial trial(problem_, variant, config, context);
  call(trial);
  require_right(trial);
}

void Judge::call_again(Trial& trial, unsigned char poison, const std::string& circumstances) try {
  trial.restore_inputs();
  trial.poison_outputs(poison);
  trial.device().synchronize();
  call(trial);
  require_right(trial);
} catch (const Failure& failure) {
  throw Failure(failure.symptom, failure.what() + ("\n" + circumstances));
}

void Judge::call_several_times(Trial& trial, const std::set<Launched>& launches) {
  const std::string later =
      "The first call was right. This was a second call, on the same buffers and context";
  if (trial.variant().backend != Backend::emulated)
    return call_again(trial, poison_byte, later + ".");
  const std::size_t free = trial.device().free_bytes();
  // Fusing changes the last digits, which an exact tolerance does not allow.
  const bool may_fuse = sample_ || tolerance_.bound > 0;
  for (const unsigned variation : variations_for(launches, may_fuse)) {
    const Variation chosen(variation);
    call_again(trial, poison_byte,
               later + ", with other values for all that CUDA leaves undefined" +
                   (variation < first_fused_variation
                        ? "."
                        : ", and with multiplies and adds fused as nvcc may do."));
  }
  if (trial.device().free_bytes() < free) require_no_leak(trial);
}

void Judge::require_no_leak(Trial& trial) {
  // A cache or a pool may grow for a while.
  constexpr int most_calls = 16;
  std::size_t free = trial.device().free_bytes(), kept = 0;
  for (int count = 0; count < most_calls; ++count) {
    call_again(trial, poison_byte, "This was one of many calls on the same buffers and context.");
    const std::size_t before = std::exchange(free, trial.device().free_bytes());
    if (free >= before) return;
    kept = before - free;
  }
  throw Failure(
      {Cause::leak},
      fmt::format(
          "leak: each of {} calls on the same context kept more device memory, the last {} bytes",
          most_calls, kept));
}

void Judge::try_calls(const Check& check, const Variant& variant, const Config& config,
                      Calls calls) {
  Trial trial(problem_, variant, config);
  call(trial);
  require_right(trial);
  if (calls == Calls::several) call_several_times(trial, check.launches);
  if (!expects_poison_) return;
  call_again(trial, other_poison_byte,
             "This was a call with other bytes in the outputs at the start, so the element is "
             "probably left unwritten.");
}

std::optional<Arrays> Judge::reference_on(const Arrays& inputs) const try {
  const Case moved = make_case(*problem_.kernel, inputs);
  Trial reference(moved, *moved.kernel->find(Backend::reference), {});
  call(reference);
  return reference.outputs();
} catch (const InputError&) {
  return std::nullopt;
} catch (const Failure&) {
  return std::nullopt;
}

void Judge::run_reference() {
  const CatalogEntry& kernel = *problem_.kernel;
  Trial reference(problem_, *kernel.find(Backend::reference), {});
  const std::clock_t start = std::clock();
  call(reference);
  reference_seconds_ = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  const Arrays outputs = reference.outputs();
  const auto require_same_again = [&](unsigned char poison, const std::string& otherwise) {
    reference.restore_inputs();
    reference.poison_outputs(poison);
    call(reference);
    for (const auto& [name, again] : reference.outputs()) {
      if (compare(name, again, outputs.at(name), nullptr, identical()))
        throw Failure({Cause::nothing_compared}, fmt::format(fmt::runtime(otherwise), name));
    }
  };
  if (std::ranges::any_of(outputs, [](const auto& named) { return holds_poison(named.second); })) {
    require_same_again(
        other_poison_byte,
        "the reference leaves elements of {} unwritten, so there is nothing to compare them with");
  }
  if (problem_.family) {
    // A value that serves as an index may now lie beyond its array.
    reference.change_guard_bands();
    require_same_again(poison_byte, "the reference reads beyond an array to compute {}");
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
    if (problem_.family)
      conditioning_.emplace(problem_, *expected_, tolerance_,
                            [this](const Arrays& inputs) { return reference_on(inputs); });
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
    const auto mismatch = conditioning_
                              ? conditioning_->mismatch(name, output)
                              : compare(name, output, expected_->at(name), old, tolerance_);
    if (mismatch) throw Failure({.output = position}, *mismatch);
    ++position;
  }
}

Check Judge::check(const Variant& variant, const Config& config, Calls calls) {
  Check check{.kernel = problem_.kernel->name,
              .backend = variant.backend,
              .variant = variant.name,
              .label = check_label(problem_.label, config)};
  if (sample_ && problem_.family) return check.skip("a family needs the reference's whole output");
  const std::size_t out_of_range = emulator::count_reals_out_of_range();
  try {
    find_expected();
    if (conditioning_ && conditioning_->obstacle()) return check.skip(*conditioning_->obstacle());
    const LaunchLog log(check);
    check.message = excusing_harmless_findings(problem_.kernel->signature,
                                               [&] { try_calls(check, variant, config, calls); });
  } catch (const Failure& failure) {
    if (problem_.family && problem_.family->is_beyond_half &&
        failure.symptom.cause == Cause::wrong_value &&
        emulator::count_reals_out_of_range() > out_of_range) {
      return check.skip("the kernel rounds to a narrow type that cannot hold this family's values");
    }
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
  if (best == Content::nothing_finite && !conditioning_)
    return check.skip("the reference gives only NaN or infinity, so no number was compared");
  if (variant.backend == Backend::reference) check.outcome = Outcome::repeated;
  return check;
}

}  // namespace kassay
