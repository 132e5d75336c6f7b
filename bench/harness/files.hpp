// Writing files so that a failure never damages an earlier result.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace kassay {

/// The version of every format that kassay writes, and the newest that it reads.
inline constexpr int format_version = 1;

/// Has `write` fill a temporary file, which then takes the place of `path`. Throws
/// EnvironmentError, naming the path, if that fails.
void replace_file(const std::filesystem::path& path,
                  const std::function<void(const std::filesystem::path&)>& write);

/// "-" is standard output.
void write_text(const std::filesystem::path& path, const std::string& text);

/// Makes a folder, with its parents, unless it is there already.
void make_folder(const std::filesystem::path& path);

/// Fails now, not after a long run, if a result could not be written there. An empty path and "-"
/// are accepted.
void require_writable(const std::filesystem::path& path);

}  // namespace kassay
