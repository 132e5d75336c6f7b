// Cases as HDF5 files. docs/formats.md defines them.
#pragma once

#include <filesystem>

#include "bench/harness/case.hpp"

namespace kassay {

/// The files themselves, and the .h5 files in and below the folders, in order of name.
std::vector<std::filesystem::path> find_case_files(const std::vector<std::string>& paths);

const CatalogEntry& kernel_of_case(const std::filesystem::path& file);

std::string case_label(const std::filesystem::path& file);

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
