// The order between pieces of device work. Each runs as soon as it is queued, but stays unfinished,
// and so able to race with later work, until the host has waited for it.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "emulator/memory/buffer.hpp"

namespace kassay::emulator {

/// A sequence of work: a stream, or one branch of the graphs that are launched in it.
struct Timeline {
  std::intptr_t stream = 0;
  int branch = 0;

  auto operator<=>(const Timeline&) const = default;
};

/// What is ordered before some point: for each timeline, the number of the latest such work.
class Clock {
 public:
  std::uint64_t at(Timeline timeline) const;
  void advance(Timeline timeline, std::uint64_t number);
  void join(const Clock& other);

 private:
  std::vector<std::pair<Timeline, std::uint64_t>> entries_;
};

/// What findings call a piece of work.
struct Label {
  const char* name;
  bool is_kernel = false;
  CallStack origin = {};  ///< Not needed for a kernel, whose accesses have their own lines.
  bool is_quiet_host_code = false;

  std::string title() const { return (is_kernel ? "kernel " : "") + std::string(name); }
};

/// While it lives, accesses belong to one piece of work, which follows `clock` and advances it.
class CurrentWork {
 public:
  CurrentWork(Timeline timeline, Clock& clock, const Label& label);
  CurrentWork(const CurrentWork&) = delete;
  ~CurrentWork();
};

/// For what device code has queued: which earlier times of the current work it follows. Null is
/// all.
void follow_only(std::function<bool(Epoch)> is_followed);

/// Whether that leaves this time out.
bool is_in_related_grid(Epoch epoch);

/// Notes that the current work, a copy or library call, uses this range.
void touch(Buffer& buffer, std::size_t offset, std::size_t bytes, Use use, std::string_view role);

/// Reports a fault of the current work, which goes on.
void report_in_work(Fault fault);

/// May be read with no lock.
inline constinit std::atomic<bool> has_unfinished_work = false;

/// Drops what `touch` has noted of a buffer that is about to be freed.
void forget(const Buffer& buffer);

/// The host has waited for everything that this clock follows.
void finish(const Clock& clock);
void finish_all();

/// The host asks whether that work has finished. The first time, it has not, so that only code
/// which heeds the answer counts as having waited.
bool poll(const Clock& clock);

/// Makes the running order the host's, which follows only finished work. False if that is all.
/// A quiet host function keeps the order of its stream.
bool take_host_view();

/// The lines of a race's message about its earlier access.
std::string describe_rival(const Access& rival);

}  // namespace kassay::emulator
