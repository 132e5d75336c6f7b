#include "harness/verify/extremes.hpp"

#include <algorithm>

#include "harness/verify/index_width.hpp"

namespace kassay {
namespace {

/// The largest of these values, if they are sizes, and not a count of a few or a kind of input.
std::optional<Index> largest_size(const std::vector<Value>& values) {
  const Index* const largest = std::get_if<Index>(&*std::ranges::max_element(values));
  return largest != nullptr && *largest >= 32 ? std::optional(*largest) : std::nullopt;
}

Value thinnest(const Axis& axis) {
  Value least = axis.checked.front();
  for (const Value& value : axis.checked) {
    const Index* const size = std::get_if<Index>(&value);
    if (size != nullptr && *size > 0 && (value < least || std::get<Index>(least) < 1))
      least = value;
  }
  return least;
}

/// A launcher refuses by throwing, by an assertion, or by an exit with a status of failure.
Check& skip_if_refused(Check& check) {
  const Symptom& symptom = check.symptom;
  const bool is_refusal = symptom.finding
                              ? symptom.finding == emulator::Kind::failed_assertion
                              : symptom.cause == Cause::exception || symptom.cause == Cause::stop ||
                                    symptom.cause == Cause::over_limit;
  return check.has_failed() && is_refusal ? check.skip("refused: " + check.message) : check;
}

}  // namespace

Row Extremes::thin_row(const Axis* sized, const Value& size, const Config& config) const {
  Row row{.kernel = &kernel_, .variant = &variant_, .config = config};
  for (Axis axis : kernel_.axes) {
    axis.checked = selection_.values_of(axis, axis.checked);
    row.point.push_back({axis.name, sized && axis.name == sized->name ? size : thinnest(axis)});
  }
  return row;
}

std::optional<Tried> Extremes::larger_sizes() const {
  // Each size is twice the last, so the time that this takes in all is a small multiple of it.
  constexpr double most_seconds = 0.05;
  if (kernel_.axes.empty() || is_pinned(kernel_.axes.front())) return std::nullopt;
  const Axis& axis = kernel_.axes.front();
  const Index* const checked = std::get_if<Index>(&*std::ranges::max_element(axis.checked));
  const std::optional<Index> timed = largest_size(axis.timed);
  if (!checked || !timed || *timed <= *checked) return std::nullopt;

  std::vector<Axis> pinned = selection_.tuning_axes(variant_);
  std::erase_if(pinned, [&](const Axis& tuning) { return !is_pinned(tuning); });
  const Config config = selection_.configs(variant_, pinned, {1}).front();
  std::optional<Tried> largest;
  for (Index size = std::max<Index>(*checked, 1); size < *timed;) {
    size = std::min(2 * size, *timed);
    const Row row = thin_row(&axis, size, config);
    const Check check = checker_.probe(row, Calls::one);
    if (check.has_failed()) return Tried{row, check};
    if (check.is_right() || !largest) largest = {row, check};
    if (check.processor_seconds > most_seconds) break;
  }
  // How far it got depends on the machine, and a check's name must not.
  if (largest) largest->check.label = check_label(axis.name + ":larger", config);
  return largest;
}

std::vector<Tried> Extremes::long_axes(const Config& config) const {
  constexpr Index trial_size = 256, long_size = 1 << 17, most_blocks = 65535;
  std::vector<Tried> tried;
  for (const Axis& axis : kernel_.axes) {
    if (is_pinned(axis) || (!largest_size(axis.timed) && !largest_size(axis.checked))) continue;
    const Row trial_row = thin_row(&axis, trial_size, config),
              row = thin_row(&axis, long_size, config);
    Check trial = checker_.probe(trial_row, Calls::one);
    if (!skip_if_refused(trial).is_right()) {
      tried.push_back({trial_row, trial});
      continue;
    }
    if (trial.tallest_grid * (long_size / trial_size) <= most_blocks) continue;
    const Check fits = check_in_task(row.unchecked(), [&] {
      const auto bytes_at = [&](Index size) {
        return thin_row(&axis, size, config).load(checker_.seed()).bytes();
      };
      try {
        if (bytes_at(2 * trial_size) <= 2.5 * bytes_at(trial_size)) return row.unchecked();
        return row.unchecked().skip("the arrays grow faster than this axis, and would not fit");
      } catch (const InputError& refusal) {
        return row.unchecked().skip(std::string("the entry refuses this input: ") + refusal.what());
      }
    });
    Check check = fits.is_right() ? checker_.probe(row, Calls::one) : fits;
    tried.push_back({row, skip_if_refused(check)});
  }
  return tried;
}

std::vector<Check> Extremes::unaligned_arrays() const {
  if (!selection_.pins.empty()) return {};
  const Axis* const axis = kernel_.axes.empty() ? nullptr : kernel_.axes.data();
  std::vector<Check> checks;
  for (const Value& size : axis ? axis->checked : std::vector<Value>(1)) {
    Check& check = checks.emplace_back(
        checker_.probe(thin_row(axis, size, {.is_unaligned = true}), Calls::one));
    if (!check.has_failed()) continue;
    if (check.symptom.finding == emulator::Kind::misaligned_access) {
      check.skip("the variant relies on the alignment that cudaMalloc gives");
    } else if (skip_if_refused(check).has_failed()) {
      return checks;
    }
    return {check};
  }
  return checks;
}

std::optional<Check> Extremes::index_width() const {
  if (kernel_.axes.empty() || is_pinned(kernel_.axes.front())) return std::nullopt;
  const Axis& axis = kernel_.axes.front();
  if (!std::holds_alternative<Index>(axis.checked.front())) return std::nullopt;
  Check unchecked = thin_row(&axis, size_beyond_32_bits, {}).unchecked();
  const std::optional<Index> size = largest_size(axis.checked);
  if (!size) return unchecked.skip("the first axis has no size of 32 or more to be stretched");
  return check_in_task(unchecked, [&] {
    try {
      const Case problem = thin_row(&axis, *size, {}).load(checker_.seed());
      return check_index_width(unchecked, problem, variant_, *size);
    } catch (const InputError& refusal) {
      return unchecked.skip(std::string("the entry refuses this input: ") + refusal.what());
    }
  });
}

}  // namespace kassay
