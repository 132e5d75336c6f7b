// Files and other programs.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace kassay::emulator {

using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view text);

/// A program has failed, and has said why.
struct ToolFailure {
  int status;
};

/// Sends standard output to `output`, if that is given. Throws ToolFailure.
void run(const Words& command, const std::filesystem::path& output = {});

/// A new folder, which goes with this object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  ~Scratch();

  std::string operator/(const std::string& name) const { return folder_ + '/' + name; }

 private:
  std::string folder_;
};

}  // namespace kassay::emulator
