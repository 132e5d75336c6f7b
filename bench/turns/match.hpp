// Times two programs in short alternating turns, until each row is decided or its time is up.
#pragma once

#include "bench/report/comparison.hpp"

namespace kassay {

struct Match {
  std::string old_program, new_program;
  /// What both are to time, as options of `kassay turns`.
  std::vector<std::string> selection;
  ComparisonRules rules;
  /// The most for each kernel or deck.
  double seconds = 45;
};

Comparison play(const Match& match);

}  // namespace kassay
