// What the emulated checks so far have reached, and which findings they let pass as accepted.
#pragma once

#include <string>

#include "harness/support/json.hpp"

namespace kassay {

/// Accepts the findings that a file lists, if it is named. Throws InputError.
void accept_findings(const std::string& path);

/// A line for each accepted finding, and for each that no longer occurs.
std::string describe_acceptances();

/// How much device code no check has reached, with the first few files. Empty if none has run.
std::string describe_unreached();

/// The same in full, in lcov's format.
std::string lcov_text();

/// The keys `coverage` and `accepted`.
Json reach_json();

}  // namespace kassay
