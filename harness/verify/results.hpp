// Checks as JSON, JUnit XML and text.
#pragma once

#include "harness/verify/check.hpp"

namespace kassay {

/// Results are partial if their run has not ended, or never will.
Json checks_json(const std::vector<Check>& checks, std::uint64_t seed, bool is_partial);

std::string junit_xml(const std::vector<Check>& checks, bool is_partial);

/// Each recorded failure with the command that repeats it, and each reason for a skip.
std::string describe_problems(const std::vector<Check>& checks);

/// A line of counts for each back end.
std::string describe_counts(const std::vector<Check>& checks);

}  // namespace kassay
