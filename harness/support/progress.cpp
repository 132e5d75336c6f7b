#include "harness/support/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "harness/support/files.hpp"

namespace kassay {

Progress::Progress(std::string title, std::int64_t total)
    : title_(std::move(title)), total_(total), on_terminal_(isatty(STDERR_FILENO) == 1) {}

Progress::~Progress() {
  if (on_terminal_) std::fputs("\r\033[K", stderr);
}

void Progress::next(std::string_view name) {
  using namespace std::chrono_literals;
  constexpr std::int64_t width = 24;
  const std::int64_t done = started_++;
  const auto now = std::chrono::steady_clock::now();
  // Ever more seldom, so that a log stays short, but not so seldom that a CI job counts as hung.
  const auto between_lines = std::clamp<std::chrono::nanoseconds>(shown_ - start_, 15s, 5min);
  if (now - shown_ < (on_terminal_ ? 50ms : between_lines)) return;
  shown_ = now;
  if (on_terminal_) {
    print_text(stderr,
               fmt::format("\r\033[K{} [{:<{}}] {}/{} {:.32}", title_,
                           std::string(width * done / total_, '#'), width, done, total_, name));
  } else {
    print_text(stderr, fmt::format("{} {}/{} {:.72}\n", title_, done, total_, name));
  }
}

}  // namespace kassay
