// A program's findings, as the files that CI systems read.
#pragma once

#include <deque>
#include <filesystem>
#include <string>

#include "kassay/emulator.hpp"

namespace kassay::emulator {

bool is_known_format(const std::filesystem::path& file);

/// JSON, JUnit XML or SARIF, by the file's ending.
std::string findings_for(const std::filesystem::path& file, const std::string& program,
                         const std::deque<Finding>& findings);

}  // namespace kassay::emulator
