// Writing files so that a failure never damages an earlier result.
#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <string>

namespace kassay {

/// The version of every format that kassay writes, and the newest that it reads.
inline constexpr int format_version = 1;

inline constexpr std::string_view temporary_extension = ".partial";

/// Has `write` fill a temporary file, which then takes the place of `path`. Throws
/// EnvironmentError, naming the path, if that fails.
void replace_file(const std::filesystem::path& path,
                  const std::function<void(const std::filesystem::path&)>& write);

/// Throws InputError, naming the path, if it cannot be read or has more than `most_bytes`.
std::string read_text(const std::filesystem::path& path, std::size_t most_bytes = 1 << 28);

/// Tells apart files of any size that differ by accident.
std::size_t hash_file(const std::filesystem::path& path);

/// Never throws, so that a closed pipe costs no file. The stream remembers an error.
void print_text(std::FILE* stream, const std::string& text);

/// "-" is standard output.
void write_text(const std::filesystem::path& path, const std::string& text);

/// Renames the file, if there is one, to PATH.earlier or the first free name like it.
void set_aside(const std::filesystem::path& path);

/// Makes a folder, with its parents, unless it is there already.
void make_folder(const std::filesystem::path& path);

/// Fails now, not after a long run, if a result could not be written there. An empty path and "-"
/// are accepted.
void require_writable(const std::filesystem::path& path);

}  // namespace kassay
