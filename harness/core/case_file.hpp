// Cases as HDF5 files. docs/formats.md defines them.
#pragma once

#include <filesystem>

#include "harness/core/case.hpp"

namespace kassay {

/// What a file's attributes say.
struct CaseFile {
  std::filesystem::path path;
  /// "case:" and its name, with as much of its path as tells it from the others.
  std::string label;
  const CatalogEntry* kernel = nullptr;
  /// The values with which it was saved, as text.
  Point tuning;
};

/// The files themselves, and the HDF5 files in and below the folders in order of name, each once.
std::vector<std::filesystem::path> find_case_files(const std::vector<std::string>& paths);

/// The paths must be of different files.
std::vector<CaseFile> open_case_files(const std::vector<std::filesystem::path>& paths);

enum class Expected { read, ignore };

Case read_case(const std::filesystem::path& file, Expected expected = Expected::read);

/// How a case's file came to be written.
struct Provenance {
  std::string source, variant;
  Point tuning;
  std::optional<std::uint64_t> seed;
};

/// With no outputs, the file has no /out.
void write_case(const std::filesystem::path& file, const Case& problem, const Arrays& outputs,
                const Provenance& provenance);

}  // namespace kassay
