// Tests find their files beside their program, so that they also run from a bundle.
#pragma once

#include <filesystem>

namespace kassay::testing {

inline std::filesystem::path program_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

/// In a build tree, share/tests is a link to the source's tests folder.
inline std::filesystem::path shared_file(const std::filesystem::path& relative) {
  return program_folder().parent_path() / "share" / relative;
}

inline std::filesystem::path case_file(const std::filesystem::path& relative) {
  return shared_file("tests/cases") / relative;
}

}  // namespace kassay::testing
