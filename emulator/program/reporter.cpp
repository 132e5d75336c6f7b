#include "emulator/program/reporter.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <system_error>

#include "emulator/checks/findings.hpp"
#include "emulator/checks/foreign.hpp"
#include "emulator/program/formats.hpp"
#include "emulator/runtime/scheduler.hpp"
#include "kassay/counts.hpp"

namespace kassay::emulator {
namespace {

constexpr int status_of_findings = 1, status_of_bad_input = 2;

/// With no file, only forked processes share it.
bool* shared_flag(int file) {
  void* const page = mmap(nullptr, sizeof(bool), PROT_READ | PROT_WRITE,
                          MAP_SHARED | (file < 0 ? MAP_ANONYMOUS : 0), file, 0);
  if (page == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  return static_cast<bool*>(page);
}

/// Never destroyed, since the verdict comes after all destructors.
struct Reporter {
  std::filesystem::path file, counts_file;
  pid_t process = getpid();
  bool has_lost_file = false, gives_verdict = true;
  /// Shared with its children, whose status the program may never look at.
  bool* child_has_found = shared_flag(-1);
  bool was_spawned = false;

  bool is_child() const { return was_spawned || getpid() != process; }
};

constinit Reporter* reporter = nullptr;

std::string setting(const char* name) {
  const char* const text = std::getenv(name);
  return text != nullptr ? text : "";
}

void say(const std::string& text) {
  if (text.empty()) return;
  std::fflush(stdout);
  std::fputs(text.c_str(), stderr);
}

std::string place_of(const Finding& finding) {
  return finding.line == 0 ? "kassay" : fmt::format("{}:{}", finding.file, finding.line);
}

void write(const std::filesystem::path& path, const std::string& text) {
  if (std::ofstream(path) << text << std::flush || std::exchange(reporter->has_lost_file, true))
    return;
  say(fmt::format("kassay: cannot write {}: {}\n", path.string(), std::strerror(errno)));
}

/// After each new finding too, in case the program is killed.
void write_findings() {
  if (reporter->file.empty()) return;
  write(reporter->file, findings_for(reporter->file, program_invocation_short_name, findings()));
}

void report_counts() {
  if (reporter->counts_file.empty()) return;
  const CountsByKernel kernels = stop_counting();
  say(describe(kernels));
  write(reporter->counts_file,
        fmt::format("{{\"format_version\": 1, \"findings\": {}, \"kernels\": {}}}\n",
                    findings().size(), counts_to_json(kernels)));
}

std::string times(std::int64_t count) {
  return count == 1 ? "once" : fmt::format("{} times", count);
}

std::string summary() {
  std::string text;
  for (const auto& [kind, file, line, count] : acceptances()) {
    text += fmt::format("kassay: accepted{}: {} at {}:{}\n",
                        count > 0 ? " " + times(count) : ", but not found", to_string(kind), file,
                        line);
  }
  if (sampling.unchecked_blocks != 0) {
    text += fmt::format("kassay: KASSAY_SAMPLE left {} of {} blocks unchecked\n",
                        sampling.unchecked_blocks, sampling.blocks);
  }
  if (findings().empty()) return text;
  text +=
      fmt::format("kassay: {} finding{}\n", findings().size(), findings().size() == 1 ? "" : "s");
  for (const Finding& each : findings()) {
    text +=
        fmt::format("  {} at {}, {}\n", to_string(each.kind), place_of(each), times(each.count));
  }
  return text;
}

/// The status that the program must end with.
int conclude(int status) {
  if (reporter == nullptr || (getpid() != reporter->process && findings().empty())) return status;
  if (getpid() == reporter->process) report_counts();
  if (reporter->gives_verdict) say(summary());
  write_findings();
  if (status % 256 != 0) return status;
  if (reporter->gives_verdict && !findings().empty()) return status_of_findings;
  if (*reporter->child_has_found && !reporter->is_child()) {
    say("kassay: a child process had findings\n");
    return status_of_findings;
  }
  return reporter->has_lost_file ? status_of_bad_input : 0;
}

[[noreturn]] void leave(int status) {
  while (true) syscall(SYS_exit_group, status);
}

[[noreturn]] void end_with(int status) {
  std::cout.flush();
  std::fflush(nullptr);
  leave(status);
}

void announce(const Finding& finding) {
  write_findings();
  if (reporter->is_child()) *reporter->child_has_found = true;
  if (!reporter->gives_verdict && !reporter->is_child()) return;
  say(fmt::format("{}: {}\n", place_of(finding), finding.message));
  // Another language raises an exception of its own.
  if (finding.kind == Kind::unsupported && foreign_caller == nullptr) end_with(conclude(0));
}

/// Empty if the variable is not set.
std::filesystem::path file_named_by(const char* variable) {
  std::string file = setting(variable);
  if (const std::size_t mark = file.find("%p"); mark != file.npos) {
    file.replace(mark, 2, std::to_string(getpid()));
  }
  return file.empty() ? "" : std::filesystem::absolute(file);
}

void read_settings() {
  reporter->file = file_named_by("KASSAY_FINDINGS");
  if (!reporter->file.empty() && !is_known_format(reporter->file)) {
    throw std::runtime_error("KASSAY_FINDINGS is '" + setting("KASSAY_FINDINGS") +
                             "'; expected a name that ends in .json, .xml or .sarif");
  }
  reporter->counts_file = file_named_by("KASSAY_COUNTS");
  if (!reporter->counts_file.empty()) {
    if (reporter->counts_file == reporter->file)
      throw std::runtime_error("KASSAY_COUNTS and KASSAY_FINDINGS name one file");
    if (!setting("KASSAY_SAMPLE").empty())
      throw std::runtime_error(
          "KASSAY_COUNTS needs every block, so it cannot go with KASSAY_SAMPLE");
    start_counting();
  }
  if (const std::string most = setting("KASSAY_SAMPLE"); !most.empty()) {
    const auto [end, error] =
        std::from_chars(most.data(), most.data() + most.size(), sampling.most);
    if (*end != 0 || error != std::errc() || sampling.most == 0) {
      throw std::runtime_error("KASSAY_SAMPLE is '" + most +
                               "'; expected a positive number of blocks");
    }
  }
  if (const std::string path = setting("KASSAY_ACCEPT"); !path.empty()) accept_findings_in(path);
}

/// The library starts before the program, so its exit handler runs after all of the program's.
[[gnu::constructor]] void start() try {
  reporter = new Reporter;
  goes_on_after_findings = true;
  read_settings();
  observe_findings(announce);
  on_exit(
      [](int status, void*) {
        if (const int verdict = conclude(status); verdict != status) end_with(verdict);
      },
      nullptr);
  std::at_quick_exit([] {
    if (const int verdict = conclude(0); verdict != 0) leave(verdict);
  });
} catch (const std::exception& error) {
  say(fmt::format("kassay: {}\n", error.what()));
  leave(status_of_bad_input);
}

}  // namespace

void leave_verdict_to_program() { reporter->gives_verdict = false; }

void share_verdict(int file, bool is_child) {
  reporter->child_has_found = shared_flag(file);
  reporter->was_spawned = is_child;
}

}  // namespace kassay::emulator

// These run no exit handlers, so they take the place of the C library's.
void _exit(int status) { kassay::emulator::leave(kassay::emulator::conclude(status)); }
void _Exit(int status) noexcept { _exit(status); }
