#include "bench/harness/sampler.hpp"

#include <algorithm>
#include <chrono>

namespace kassay {

Summary summarise(std::vector<double> seconds) {
  std::ranges::sort(seconds);
  const auto quantile = [&](double share) {
    const double position = share * static_cast<double>(seconds.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    const std::size_t above = std::min(below + 1, seconds.size() - 1);
    return std::lerp(seconds.at(below), seconds.at(above), position - static_cast<double>(below));
  };
  return {quantile(0.5), quantile(0.25), quantile(0.75), std::ssize(seconds)};
}

Summary sample(Trial& trial, double budget_seconds) {
  constexpr std::size_t fewest = 5, most = 1000;
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::duration<double>(budget_seconds);
  Device& device = trial.device();
  std::vector<double> seconds;
  while (seconds.size() < fewest || (seconds.size() < most && Clock::now() < deadline)) {
    trial.restore_inputs();
    device.mark();
    trial.run();
    device.mark();
    seconds.push_back(device.take_intervals().back());
  }
  return summarise(seconds);
}

}  // namespace kassay
