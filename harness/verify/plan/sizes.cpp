#include "harness/verify/plan/sizes.hpp"

#include <algorithm>

namespace kassay {
namespace {

/// Sizes grow, so the time that a series takes in all is a small multiple of this.
constexpr double most_seconds = 0.05;

bool is_for_gpu(const Variant& variant) {
  return variant.backend == Backend::cuda || variant.backend == Backend::emulated;
}

/// A launcher that looks for the error of a launch has refused the size.
Check& skip_if_refused_or_noticed(Check& check) {
  const Symptom& symptom = check.symptom;
  if (symptom.cause != Cause::over_limit && symptom.finding != emulator::Kind::illegal_launch)
    return skip_if_refused(check);
  return check.has_failed() && (symptom.was_noticed || symptom.is_fatal)
             ? check.skip("refused: " + check.message)
             : check;
}

class SizeSeries {
 public:
  SizeSeries(const Explorer& explorer, std::string label)
      : explorer_(explorer), label_(std::move(label)) {}

  /// Says whether to go on.
  bool add(const Row& row, bool may_be_refused) {
    Check check = explorer_.checker.probe(row, Calls::one);
    if (may_be_refused) skip_if_refused_or_noticed(check);
    if (!result_ || check.outcome != Outcome::skipped) {
      result_ = {row, check};
      if (!check.has_failed()) result_->check.label = label_;
    }
    return !check.has_failed() && !check.symptom.is_fatal && check.processor_seconds < most_seconds;
  }

  /// The failure, or else a pass, or else the first refusal.
  const std::optional<Tried>& result() const { return result_; }

 private:
  const Explorer& explorer_;
  std::string label_;
  std::optional<Tried> result_;
};

}  // namespace

std::optional<Tried> larger_sizes(const Explorer& explorer, const Axis& axis) {
  if (explorer.is_pinned(axis) || !is_size(axis)) return std::nullopt;
  constexpr Index beyond_shared_memory = 1 << 14;
  const Index timed = std::get<Index>(std::ranges::max(axis.timed));
  const Index last = is_for_gpu(explorer.variant) ? std::max(timed, beyond_shared_memory) : timed;
  const Config config = explorer.default_config(1);
  SizeSeries series(explorer, check_label(axis.name + ":larger", config));
  for (Index size = std::max<Index>(std::get<Index>(std::ranges::max(axis.checked)), 1);
       size < last;) {
    size = size_like(axis, std::min(2 * size, size < timed ? timed : last));
    // What the entry would time is no extreme.
    const bool is_promised = &axis == explorer.kernel.axes.data() && size <= timed;
    if (!series.add(explorer.thin_row(&axis, size, config), !is_promised)) break;
  }
  return series.result();
}

std::optional<Tried> block_edges(const Explorer& explorer, const Axis& axis) {
  if (explorer.is_pinned(axis) || !is_size(axis) || !is_for_gpu(explorer.variant))
    return std::nullopt;
  const Config defaults = explorer.default_config(1);
  std::multimap<Index, Config> configs;
  const std::vector<Axis> tunings = explorer.selection.tuning_axes(explorer.variant);
  for (std::size_t t = 0; t < tunings.size(); ++t) {
    const std::string& planned = explorer.variant.tunings[t].axis;
    if (axis.name == (planned.empty() ? explorer.kernel.axes.front().name : planned)) continue;
    for (const Value& value : tunings[t].checked) {
      Config config = defaults;
      std::erase_if(config.tuning,
                    [&](const Setting& each) { return each.name == tunings[t].name; });
      config.tuning.push_back({tunings[t].name, value});
      configs.emplace(std::get<Index>(value), config);
    }
  }
  // Where the blocks are the launcher's secret, these are the likely ones.
  if (tunings.empty()) configs = {{32, defaults}, {128, defaults}, {256, defaults}};

  SizeSeries series(explorer, axis.name + ":edges");
  for (const auto& [block, config] : configs) {
    for (const Index size : {block - 1, block + 1}) {
      Row row = explorer.thin_row(&axis, size_like(axis, size), config);
      row.asked_tuning = explorer.selection.asked_part(config.tuning);
      if (!series.add(row, true)) return series.result();
    }
  }
  return series.result();
}

}  // namespace kassay
