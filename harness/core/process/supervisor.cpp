#include "harness/core/process/supervisor.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <system_error>
#include <vector>

#include "harness/core/process/channel.hpp"

namespace kassay {
namespace {

using enum Message::Type;

constexpr std::array interruptions{SIGINT, SIGTERM, SIGHUP, SIGPIPE};

/// What was known of a worker when it ended.
struct Ending {
  /// As from waitpid.
  int how = 0;
  std::optional<int> status;
  std::string task;
  Message activity{{Message::Type::activity}};
  std::optional<Message> finding;
  bool hung = false, gave_up = false;

  int signal() const { return WIFSIGNALED(how) ? WTERMSIG(how) : 0; }
};

Failure death_of(const Ending& end) {
  Cause cause = Cause::crash;
  std::string text = end.activity.name.empty() ? "the program" : end.activity.name;
  if (end.hung) {
    cause = Cause::hang;
    text += fmt::format(
        " did not return within its time limit of {:.0f} s. If it is only slow, raise "
        "KASSAY_CHECK_SECONDS",
        end.activity.head.seconds);
  } else if (end.signal() == 0) {
    if (WEXITSTATUS(end.how) != 0) cause = Cause::stop;
    text += fmt::format(" ended the process with exit status {}", WEXITSTATUS(end.how));
  } else if (end.signal() == SIGABRT) {
    cause = Cause::stop;
    text += " aborted (SIGABRT), as after a failed assertion; standard error may say why";
  } else if (end.signal() == SIGKILL) {
    text += " was killed (SIGKILL), as when the memory runs out";
  } else {
    const char* const name = sigabbrev_np(end.signal());
    text += fmt::format(" crashed: {} (SIG{})", strsignal(end.signal()), name ? name : "RT");
  }
  Symptom symptom = end.finding ? end.finding->head.symptom : Symptom{cause};
  symptom.is_fatal = true;
  return {symptom, end.finding ? end.finding->text + "\nThen " + text : text};
}

void require(bool succeeded, int error) {
  if (!succeeded) throw std::system_error(error, std::generic_category(), "cannot start a worker");
}

class Supervisor {
 public:
  explicit Supervisor(char** argv) : argv_(argv) {
    sigset_t watched;
    sigemptyset(&watched);
    std::signal(SIGCHLD, SIG_DFL);
    sigaddset(&watched, SIGCHLD);
    for (const int signal : interruptions) {
      // One that is ignored, as under nohup, stays so.
      struct sigaction now{};
      sigaction(signal, nullptr, &now);
      if (now.sa_handler != SIG_IGN) sigaddset(&watched, signal);
    }
    sigprocmask(SIG_BLOCK, &watched, &users_mask_);
    signals_ = signalfd(-1, &watched, SFD_CLOEXEC);
    require(signals_ >= 0, errno);
  }

  int run() {
    while (true) {
      const Ending end = run_worker(go_on);
      if (std::ranges::count(interruptions, end.signal()) > 0 && interruption_ == 0)
        interruption_ = end.signal();
      if (interruption_ != 0) return end_interrupted();
      if (end.status && (*end.status != 0 || end.how == 0)) return *end.status;
      if (end.gave_up) continue;

      const Failure death = death_of(end);
      const Blame blame =
          end.signal() == SIGKILL && !end.hung ? Blame::program : end.activity.head.blame;
      if (blame == Blame::input_file)
        throw InputError(end.activity.name + ": expected a whole HDF5 file, but it is damaged");
      if (end.task.empty() && blame == Blame::code_under_test) throw WrongResult(death.what());
      if (end.task.empty()) throw EnvironmentError(death.what());
      records_.push_back({{task_failed, death.symptom}, end.task, death.what()});
    }
  }

 private:
  pid_t spawn(int socket, Message::Type order) const {
    setenv(channel_variable, std::to_string(socket).c_str(), 1);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &users_mask_);
    // A worker that saves keeps the signals blocked, since they often come twice.
    posix_spawnattr_setflags(&attributes, order == go_on ? POSIX_SPAWN_SETSIGMASK : 0);
    // Not a mere fork, which profilers do not follow, and in which CUDA and OpenMP may not work.
    pid_t worker = 0;
    const int error = posix_spawn(&worker, "/proc/self/exe", nullptr, &attributes, argv_, environ);
    posix_spawnattr_destroy(&attributes);
    require(error == 0, error);
    return worker;
  }

  Ending run_worker(Message::Type order) {
    std::array<int, 2> ends{};
    const bool is_open = socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0;
    require(is_open, errno);
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    const pid_t worker = spawn(ends[1], order);
    close(ends[1]);
    for (const Message& record : records_) send_message(ends[0], record);
    send_message(ends[0], {{order}});
    Ending end = watch(worker, ends[0]);
    close(ends[0]);
    return end;
  }

  Ending watch(pid_t worker, int socket) {
    // Time is counted in waits, so that a job which was suspended has not hung.
    constexpr int wait_milliseconds = 100;
    double waited_seconds = 0;
    Ending end;
    std::array<pollfd, 2> sources{{{socket, POLLIN}, {signals_, POLLIN}}};
    for (bool has_ended = false;;) {
      const int ready = poll(sources.data(), sources.size(), has_ended ? 0 : wait_milliseconds);
      if (ready < 0) continue;
      if (sources[1].revents != 0) {
        pass_on_signal(worker);
        has_ended = has_ended || waitpid(worker, &end.how, WNOHANG) == worker;
      } else if (sources[0].revents != 0) {
        if (const std::optional<Message> message = receive_message(socket)) {
          note(*message, end);
        } else {
          sources[0].fd = -1;
        }
        waited_seconds = 0;
      } else if (has_ended) {
        return end;
      } else if (const double limit = end.activity.head.seconds; limit > 0) {
        waited_seconds += wait_milliseconds / 1000.0;
        end.hung = waited_seconds > limit;
        if (end.hung) kill(worker, SIGKILL);
      }
    }
  }

  void pass_on_signal(pid_t worker) {
    signalfd_siginfo info{};
    if (read(signals_, &info, sizeof info) < 0 || info.ssi_signo == SIGCHLD) return;
    if (interruption_ != 0) return;
    interruption_ = static_cast<int>(info.ssi_signo);
    // The code under test may have taken over the signal, and the records are safe here.
    kill(worker, SIGKILL);
  }

  void note(const Message& message, Ending& end) {
    switch (message.head.type) {
      case in_task:
        end.task = message.name;
        end.finding.reset();
        has_tasks_ = true;
        break;
      case activity:
        end.activity = message;
        // Code that has returned is no longer the cause of a death.
        if (message.name.empty()) end.finding.reset();
        break;
      case finding:
        if (!end.finding) end.finding = message;
        break;
      case finished:
        end.status = message.head.status;
        break;
      default:
        records_.push_back(message);
        end.gave_up = message.head.type == task_failed && message.head.symptom.is_fatal;
    }
  }

  int end_interrupted() {
    if (has_tasks_) run_worker(only_save);
    std::raise(interruption_);
    sigprocmask(SIG_SETMASK, &users_mask_, nullptr);
    return 128 + interruption_;
  }

  char** argv_;
  sigset_t users_mask_{};
  int signals_ = -1, interruption_ = 0;
  bool has_tasks_ = false;
  std::vector<Message> records_;
};

}  // namespace

int supervise(char** argv) { return Supervisor(argv).run(); }

bool has_supervisor() { return std::getenv(channel_variable) != nullptr; }

}  // namespace kassay
