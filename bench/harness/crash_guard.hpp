// HDF5 trusts the sizes and offsets in a file, and so can crash on a damaged one.
#pragma once

#include <unistd.h>

#include <array>
#include <csignal>
#include <string>

namespace kassay::hdf5 {

/// While it lives, a crash ends the program as bad input does, with a message that names the file.
class CrashGuard {
 public:
  explicit CrashGuard(const std::string& file) {
    message_ = "kassay: " + file + ": expected a whole HDF5 file, but it is damaged\n";
    struct sigaction action{};
    action.sa_handler = [](int /*signal*/) {
      [[maybe_unused]] const auto written =
          ::write(STDERR_FILENO, message_.data(), message_.size());
      _exit(2);
    };
    for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &action, &earlier_[i]);
  }
  CrashGuard(const CrashGuard&) = delete;
  ~CrashGuard() {
    for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &earlier_[i], nullptr);
  }

 private:
  static constexpr std::array signals{SIGSEGV, SIGBUS, SIGFPE, SIGABRT};
  static inline std::string message_;
  std::array<struct sigaction, signals.size()> earlier_{};
};

}  // namespace kassay::hdf5
