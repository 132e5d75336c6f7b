#include "bench/turns/pairs.hpp"
#include <boost/math/distributions/students_t.hpp>
#include "bench/timing/sampler.hpp"

namespace kassay {

Pair typical(const std::vector<Pair>& turns) {
  std::vector<double> seconds, ratios;
  for (const auto [old_seconds, new_seconds] : turns) {
    seconds.push_back(old_seconds);
    ratios.push_back(new_seconds / old_seconds);
  }
  const double median = summarise(seconds).median;
  return {median, median * summarise(ratios).median};
}

std::optional<Pair> Evidence::mean() const {
  if (pairs_.empty()) return std::nullopt;
  Pair mean{};
  for (const auto [old_seconds, new_seconds] : pairs_) {
    mean.old_seconds += old_seconds / pairs_.size();
    mean.new_seconds += new_seconds / pairs_.size();
  }
  return mean;
}

Change Evidence::change() const {
  constexpr std::size_t fewest = 6;
  // Far below the usual 5%, since the interval is looked at again after each pair.
  constexpr double chance_of_error = 1e-3;
  const Pair usual = mean().value_or(Pair{1, 1});
  const double size = std::log(usual.new_seconds / usual.old_seconds);
  if (pairs_.size() < fewest) return {size, HUGE_VAL};
  double squares = 0;
  for (const auto [old_seconds, new_seconds] : pairs_)
    squares += std::pow(new_seconds / usual.new_seconds - old_seconds / usual.old_seconds, 2);
  const double count = pairs_.size();
  return {size, quantile(boost::math::students_t(count - 1), 1 - chance_of_error / 2) *
                    std::sqrt(squares / (count * (count - 1)))};
}

Verdict Evidence::verdict(double threshold) const {
  const auto [size, doubt] = change();
  const double least = std::log1p(threshold);
  if (std::abs(size) - doubt > least) return size > 0 ? Verdict::slower : Verdict::faster;
  if (size + doubt > least) return Verdict::cannot_tell;
  return size - doubt < -least ? Verdict::noisy : Verdict::same;
}

}  // namespace kassay
