// How a check can fail.
#pragma once

#include "harness/support/errors.hpp"
#include "kassay/emulator.hpp"

namespace kassay {

enum class Cause {
  wrong_value,
  damage,  ///< An input or a guard band was written.
  nothing_compared,
  finding,
  over_limit,  ///< A block was too large for its kernel, in threads or in shared memory.
  leak,
  exception,
  stop,  ///< The code ended the process to report an error: `abort`, or `exit` with a status.
  crash,
  hang,
};

/// Two failures with equal symptoms count as the same fault.
struct Symptom {
  Cause cause = Cause::wrong_value;
  std::optional<emulator::Kind> finding;
  /// Of a wrong value, the position of its output.
  int output = 0;
  /// Whether the code threw, and did not return as if all were well.
  bool was_noticed = false;
  /// Whether it cost a process.
  bool is_fatal = false;

  bool operator==(const Symptom&) const = default;
};

struct Failure : WrongResult {
  Failure(Symptom symptom, const std::string& message) : WrongResult(message), symptom(symptom) {}

  explicit Failure(const emulator::Finding& finding)
      : Failure({finding.exceeds_kernel_limit ? Cause::over_limit : Cause::finding, finding.kind},
                describe(finding)) {}

  Symptom symptom;
};

}  // namespace kassay
