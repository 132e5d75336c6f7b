// Temporary files, and running programs.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "tests/support/paths.hpp"

namespace kassay::testing {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

std::string read_file(const std::filesystem::path& path);

struct Finished {
  int status;
  std::string out, err;
};

/// A test that has a folder of its own.
class InScratch : public ::testing::Test {
 protected:
  InScratch();
  ~InScratch() override;

  std::filesystem::path write(const std::string& name, const std::string& text) const;

  /// Runs a shell command in the folder, with the programs under test first on its PATH.
  Finished shell(const std::string& command) const;

  const std::filesystem::path folder;
};

/// The message of the Error that `work` throws, or a note that it threw none.
template <class Error, class Work>
std::string message_of(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

}  // namespace kassay::testing
