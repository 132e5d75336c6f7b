// What a worker and its supervisor tell each other.
#pragma once

#include <string>

#include "harness/core/process/worker.hpp"

namespace kassay {

/// Tells a worker the descriptor of its socket.
inline constexpr auto channel_variable = "KASSAY_WORKER_SOCKET";

struct Message {
  enum class Type {
    // From the worker.
    in_task,   ///< It is in the task `name` or, if that is empty, in none.
    activity,  ///< `name`, `seconds` and `blame` are those of its innermost Activity.
    finding,   ///< The emulator has found `text`, with `symptom`.
    finished,  ///< The command has its `status`.
    // Records, which go from the worker, and back to each later one.
    task_done,    ///< `name` gave `text`.
    task_failed,  ///< `name` failed with `symptom` and `text`.
    marked,       ///< `is_first_time(name)` was asked.
    // To a new worker, after the records.
    go_on,
    only_save,
  };

  struct Head {
    Type type;
    Symptom symptom;
    Blame blame = Blame::program;
    double seconds = 0;
    int status = 0;
  } head;
  std::string name, text;
};

/// Does nothing if the other end has gone.
void send_message(int socket, const Message& message);

/// Waits for a message. There is none if the other end has gone.
std::optional<Message> receive_message(int socket);

}  // namespace kassay
