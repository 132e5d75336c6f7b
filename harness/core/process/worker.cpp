#include "harness/core/process/worker.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "harness/core/process/channel.hpp"

namespace kassay {
namespace {

using enum Message::Type;

struct Worker {
  /// Negative with no supervisor.
  int socket = -1;
  /// What earlier workers did, and this one has not yet been through. Equal names keep their order.
  std::multimap<std::string, Message> records;
  std::set<std::string> marks;
  bool only_saves = false, has_results = false;
  std::exception_ptr stop;
  std::string task;
  const Activity* activity = nullptr;
} worker;

void tell(const Message& message) {
  if (worker.socket >= 0) send_message(worker.socket, message);
}

void tell_failure(const Failure& failure) {
  tell({{task_failed, failure.symptom}, worker.task, failure.what()});
}

/// The part of a task during which a death is that task's failure.
struct InTask {
  explicit InTask(const std::string& name) { tell({{in_task}, worker.task = name}); }
  InTask(const InTask&) = delete;
  ~InTask() { tell({{in_task}}); }

  OutputDiverted diverted;
};

void flush_output() {
  std::cout.flush();
  std::fflush(stdout);
}

}  // namespace

void join_supervisor() {
  worker.socket = std::stoi(std::getenv(channel_variable));
  // A kassay that this one starts, as under a profiler, has its own supervisor.
  unsetenv(channel_variable);
  fcntl(worker.socket, F_SETFD, FD_CLOEXEC);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, program_invocation_short_name);
  // The usual CHECK macro exits before kassay can ask what the emulator found.
  emulator::observe_findings([](const emulator::Finding& found) {
    tell({{finding, Failure(found).symptom}, {}, found.message});
  });
  while (const std::optional<Message> message = receive_message(worker.socket)) {
    const Message::Type type = message->head.type;
    worker.only_saves = type == only_save;
    worker.has_results = worker.only_saves || !worker.records.empty();
    if (type == go_on || type == only_save) return;
    if (type == marked) {
      worker.marks.insert(message->name);
    } else {
      worker.records.emplace(message->name, *message);
    }
  }
  throw EnvironmentError("the supervising process has gone");
}

void report_status(int status) { tell({{.type = finished, .status = status}}); }

void until_stopped(const std::function<void()>& work) try {
  work();
} catch (const std::exception&) {
  if (!worker.has_results) throw;
  worker.stop = std::current_exception();
}

bool was_stopped() { return worker.stop != nullptr; }

void rethrow_if_stopped() {
  if (was_stopped()) std::rethrow_exception(worker.stop);
}

Json run_task(const std::string& name, const std::function<Json()>& work) {
  const auto earliest = worker.records.lower_bound(name);
  if (earliest != worker.records.end() && earliest->first == name) {
    const Message record = std::move(worker.records.extract(earliest).mapped());
    if (record.head.type == task_failed) throw Failure(record.head.symptom, record.text);
    return Json::from_msgpack(record.text);
  }
  if (worker.only_saves) throw EnvironmentError("interrupted");

  const InTask task(name);
  try {
    Json result = work();
    Message record{{task_done}, name};
    Json::to_msgpack(result, record.text);
    tell(record);
    worker.has_results = worker.socket >= 0;
    return result;
  } catch (const Failure& failure) {
    tell_failure(failure);
    throw;
  }
}

void abandon_process(Failure failure) {
  if (worker.socket < 0) throw std::move(failure);
  failure.symptom.is_fatal = true;
  flush_output();
  tell_failure(failure);
  _exit(EXIT_FAILURE);
}

bool is_first_time(const std::string& name) {
  const bool is_first = worker.marks.insert(name).second;
  if (is_first) tell({{marked}, name});
  return is_first;
}

Activity::Activity(Blame blame, std::string who, double seconds)
    : blame_(blame),
      who_(std::move(who)),
      seconds_(seconds),
      outer_(std::exchange(worker.activity, this)) {
  announce(this);
}

Activity::~Activity() { announce(worker.activity = outer_); }

void Activity::announce(const Activity* now) {
  if (now == nullptr) return tell({{activity}});
  tell({{.type = activity, .blame = now->blame_, .seconds = now->seconds_}, now->who_});
}

OutputDiverted::OutputDiverted() : output_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)) {
  flush_output();
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

OutputDiverted::~OutputDiverted() {
  flush_output();
  dup2(output_, STDOUT_FILENO);
  close(output_);
}

}  // namespace kassay
