// Random numbers that are the same on any rank, and after a restart.
#pragma once

#include <random>
#include "simulation/io/deck.hpp"

namespace kassay::simulation {

class Random {
 public:
  /// A sequence of its own for each row of each of the deck's species.
  Random(const Deck& deck, const Species& species, Index row = 0) {
    std::seed_seq seeds{deck.seed, Index{&species - deck.species.data()}, row, row >> 32};
    bits_.seed(seeds);
  }

  double uniform(double low, double high) {
    return std::uniform_real_distribution(low, high)(bits_);
  }
  double normal(double mean, double deviation) { return mean + deviation * standard_(bits_); }

 private:
  std::mt19937_64 bits_;  // NOLINT(cert-msc51-cpp): it is seeded above.
  std::normal_distribution<double> standard_;
};

}  // namespace kassay::simulation
