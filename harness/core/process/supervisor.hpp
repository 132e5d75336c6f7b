// The process that the user started. It runs none of the code under test, so that it outlives any
// crash, exit or hang there. worker.hpp is the other side.
#pragma once

namespace kassay {

/// Runs this command line in workers until one finishes, and gives the exit status. After an
/// interruption, a last worker saves the finished tasks, and this process ends by the same signal.
int supervise(char** argv);

/// Whether a supervisor started this process, and waits for it to join.
bool has_supervisor();

}  // namespace kassay
