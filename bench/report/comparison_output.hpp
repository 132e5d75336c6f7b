// A comparison for people and for programs.
#pragma once

#include "bench/report/comparison.hpp"

namespace kassay {

std::string comparison_text(const Comparison& comparison);

/// For a pull request. Rows that did not change are folded away.
std::string comparison_markdown(const Comparison& comparison);

Json comparison_json(const Comparison& comparison);

}  // namespace kassay
