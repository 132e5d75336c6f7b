// A command runs in a worker process, which supervisor.hpp watches and replaces if it dies. The new
// worker starts the command again, but is told the result of each task that has ended. So the code
// under test must run only inside tasks, and what lies between them must be cheap to repeat.
//
// With no supervisor, as in the tests, tasks just run.
#pragma once

#include <functional>

#include "harness/core/process/failure.hpp"
#include "harness/support/json.hpp"

namespace kassay {

/// Makes this process the worker of the supervisor that started it.
void join_supervisor();

/// Any other end of a worker is a death, even with status 0.
void report_status(int status);

/// Calls `work`. If an interruption or an error ends it early, and there are results to be saved,
/// that is held back until `rethrow_if_stopped`.
void until_stopped(const std::function<void()>& work);

/// Whether one is being held back, so that the results are partial.
bool was_stopped();

void rethrow_if_stopped();

/// Gives the result of `work`, which no worker runs twice. Throws Failure if it did, or if a worker
/// died in it. Tasks do not nest, and those of one name are told apart by their order. What the
/// work prints goes to standard error.
Json run_task(const std::string& name, const std::function<Json()>& work);

/// Fails the task, and has a new worker go on.
[[noreturn]] void abandon_process(Failure failure);

/// False if this or an earlier worker has asked, so that nothing is said or done twice.
bool is_first_time(const std::string& name);

enum class Blame { program, code_under_test, input_file };

/// For as long as it lives, says whom to blame if the worker dies, and when it counts as hung.
class Activity {
 public:
  /// `who` is a subject, such as "the reference", or the file. With no seconds there is no limit.
  Activity(Blame blame, std::string who, double seconds = 0);
  Activity(const Activity&) = delete;
  ~Activity();

 private:
  static void announce(const Activity* activity);

  Blame blame_;
  std::string who_;
  double seconds_;
  const Activity* outer_;
};

/// While it lives, what is printed goes to standard error, and so stays out of the results.
class OutputDiverted {
 public:
  OutputDiverted();
  OutputDiverted(const OutputDiverted&) = delete;
  ~OutputDiverted();

 private:
  int output_;
};

}  // namespace kassay
