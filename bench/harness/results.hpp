// Results as JSON, JUnit XML and text.
#pragma once

#include <filesystem>

#include "bench/harness/case.hpp"
#include "bench/harness/check.hpp"

namespace kassay {

struct Measurement;

/// The build and its libraries.
Json build_json();

/// What a figure from this back end must carry: the build, the device and its driver.
Json context_json(Backend backend);

/// Results are partial if their run has not ended, or never will.
Json checks_json(const std::vector<Check>& checks, std::uint64_t seed, bool is_partial);

/// Google Benchmark's JSON, with kassay's context added and no time on a row that did not pass.
Json sweep_json(const std::vector<Measurement>& measurements, Backend backend, std::uint64_t seed,
                bool is_partial);

/// Does nothing if `path` is empty. "-" is standard output.
void write_json(const std::filesystem::path& path, const Json& json);

std::string junit_xml(const std::vector<Check>& checks, bool is_partial);

/// Each recorded failure with the command that repeats it, and each reason for a skip.
std::string describe_problems(const std::vector<Check>& checks);

/// A line of counts for each back end.
std::string describe_counts(const std::vector<Check>& checks);

}  // namespace kassay
