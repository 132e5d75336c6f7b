#include "harness/support/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <fstream>

#include "harness/support/errors.hpp"

namespace kassay {

namespace fs = std::filesystem;

namespace {

EnvironmentError cannot_write(const fs::path& path, std::string_view why) {
  return EnvironmentError{fmt::format("cannot write {}: {}", path.string(), why)};
}

}  // namespace

void replace_file(const fs::path& path, const std::function<void(const fs::path&)>& write) {
  fs::path temporary;
  try {
    // A device or a pipe must not be replaced.
    if (fs::is_other(path)) return write(path);
    const fs::path target = fs::weakly_canonical(path);
    temporary = fmt::format("{}.{}{}", target.string(), getpid(), temporary_extension);
    write(temporary);
    fs::rename(temporary, target);
  } catch (const std::runtime_error& error) {
    std::error_code ignored;
    fs::remove(temporary, ignored);
    throw cannot_write(path, error.what());
  }
}

std::string read_text(const fs::path& path, std::size_t most_bytes) {
  std::ifstream file(path);
  std::string text;
  for (std::array<char, 1 << 16> part; file && text.size() <= most_bytes;) {
    text.append(part.data(), file.read(part.data(), part.size()).gcount());
  }
  if (text.size() > most_bytes) {
    throw InputError(
        fmt::format("{}: it is over the limit of {} MiB", path.string(), most_bytes >> 20));
  }
  if (!file.eof()) throw InputError(fmt::format("{}: {}", path.string(), std::strerror(errno)));
  return text;
}

std::size_t hash_file(const fs::path& path) {
  std::ifstream file(path);
  std::size_t hash = 0;
  for (std::string part(1 << 20, 0); file;) {
    part.resize(file.read(part.data(), std::ssize(part)).gcount());
    hash = 31 * hash + std::hash<std::string>()(part);
  }
  return hash;
}

void print_text(std::FILE* stream, const std::string& text) {
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

void write_text(const fs::path& path, const std::string& text) {
  if (path == "-") return print_text(stdout, text);
  replace_file(path, [&](const fs::path& temporary) {
    std::ofstream file(temporary);
    file << text;
    file.close();
    if (!file) throw EnvironmentError(std::strerror(errno));
  });
}

void set_aside(const fs::path& path) {
  if (path == "-" || !fs::is_regular_file(path)) return;
  const fs::path file = fs::canonical(path);
  fs::path aside = file.string() + ".earlier";
  for (int count = 2; fs::exists(aside); ++count)
    aside = fmt::format("{}.earlier{}", file.string(), count);
  fs::rename(file, aside);
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw cannot_write(path, error.message());
}

void require_writable(const fs::path& path) {
  if (path.empty() || path == "-" || fs::is_other(path)) return;
  if (fs::is_directory(path)) throw cannot_write(path, "it is a folder");
  const fs::path folder = fs::absolute(path).parent_path() / ".";
  if (access(folder.c_str(), W_OK) != 0) throw cannot_write(path, std::strerror(errno));
}

}  // namespace kassay
