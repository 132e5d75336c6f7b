// What can end a command, by the exit status that it gives.
#pragma once

#include <stdexcept>

namespace kassay {

/// 1: a wrong result, or a finding of the emulator.
struct WrongResult : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// 2: bad usage or input.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// 3: the back end that was named cannot run here.
struct Unavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// 4, like any other exception: the disk, MPI or the system failed.
struct EnvironmentError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace kassay
