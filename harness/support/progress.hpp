#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace kassay {

/// Progress on standard error: a bar on a terminal, and elsewhere a line now and then.
class Progress {
 public:
  Progress(std::string title, std::int64_t total);
  Progress(const Progress&) = delete;
  ~Progress();

  /// Starts the next piece of work.
  void next(std::string_view name = {});

 private:
  std::string title_;
  std::int64_t total_, started_ = 0;
  bool on_terminal_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now(), shown_ = start_;
};

}  // namespace kassay
