// A program that `compare --run` has started, and that waits for its turns.
#pragma once

#include <sys/types.h>
#include <stdexcept>
#include "bench/turns/protocol.hpp"

namespace kassay {

/// It ended before it answered.
struct ProgramEnded : std::runtime_error {
  ProgramEnded(const std::string& message, int status)
      : std::runtime_error(message), status(status) {}

  /// As a shell gives it.
  int status;
};

class RunningProgram {
 public:
  /// What it prints goes to standard error. Throws InputError if it cannot be started.
  RunningProgram(std::string program, const std::vector<std::string>& arguments);
  RunningProgram(const RunningProgram&) = delete;
  ~RunningProgram() { end(); }

  // These two throw ProgramEnded.
  Offer offer() { return answer(); }
  TurnResult take(const Turn& turn) {
    send_line(socket_, turn);
    return answer();
  }

 private:
  nlohmann::json answer();
  /// Waits for it, and gives its status.
  int end();

  std::string name_;
  int socket_ = -1;
  pid_t process_ = 0;
};

}  // namespace kassay
