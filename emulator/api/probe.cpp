#include "emulator/api/probe.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <set>
#include <system_error>

#include "emulator/memory/heap.hpp"
#include "emulator/runtime/scheduler.hpp"

namespace kassay::emulator {
namespace {

constinit int pipe_to_parent = -1;

/// Where a block first reaches. The buffers are small, so a right index lies far above them.
enum class Reach { nowhere, above, below, overflow, unknown };

constexpr std::size_t index_limit = std::size_t{1} << 31;

using enum IndexProbe::Result;

/// Whether a late block of some grid has been seen to reach where it should.
constinit bool has_reached_far = false;

/// Blocks from all through a grid, in order. The very last may have no work.
std::set<std::size_t> samples_of(std::size_t blocks) {
  std::set<std::size_t> samples{blocks - 2, blocks - 1};
  for (std::size_t part = 1; part < 8; ++part) samples.insert(blocks / 8 * part);
  return samples;
}

/// Where a block left its buffer, in elements from address 0.
struct Stray {
  std::size_t block, element;
};

/// The buffer is unknown, so this follows the line through both back to block 0.
double index_of(const Stray& late, const Stray& early) {
  const double elements = static_cast<double>(late.element) - static_cast<double>(early.element);
  return elements * static_cast<double>(late.block) / static_cast<double>(late.block - early.block);
}

[[noreturn]] void end_probe(IndexProbe::Result result, const std::string& message) {
  const std::string bytes = static_cast<char>(result) + message;
  _exit(write(pipe_to_parent, bytes.data(), bytes.size()) < 0);
}

}  // namespace

bool is_probing() { return pipe_to_parent >= 0; }

void probe_grid(const Grid& launched) {
  const dim3 grid = launched.shape, block = launched.block_shape;
  const std::size_t blocks = std::size_t{grid.x} * grid.y * grid.z;
  const auto reach_of = [&](std::size_t number) {
    running.is_silent = true;
    running.stray = 0;
    if (run_grid(launched, {number, 1})) return Reach::nowhere;
    if (running.last_fault == Kind::signed_overflow) return Reach::overflow;
    if (running.stray == 0) return Reach::unknown;
    return running.stray < heap.start() ? Reach::below : Reach::above;
  };
  const auto conclude = [&](std::size_t shown, const std::string& symptom) {
    running.is_silent = false;
    run_grid(launched, {shown, 1});
    const Finding access = take_finding().value_or(Finding{});
    if (access.kind == Kind::signed_overflow) end_probe(wraps, access.message);
    end_probe(wraps, fmt::format("index overflow in kernel {}, in a grid of {} blocks of {} "
                                 "threads:\n  {}\n    at {}:{}",
                                 launched.kernel->name, blocks, block.x, symptom, access.file,
                                 access.line));
  };
  if (blocks < 4) return;
  // A product of sizes may wrap anywhere in the grid, and again further on.
  std::optional<Stray> first;
  for (const std::size_t number : samples_of(blocks)) {
    const Reach reach = reach_of(number);
    if (reach == Reach::overflow || (reach == Reach::below && first)) {
      conclude(number, fmt::format("block {} uses a negative index", number));
    }
    if (reach != Reach::above) continue;
    const Stray stray{.block = number, .element = running.stray / running.stray_size};
    if (first) has_reached_far |= index_of(stray, *first) > index_limit;
    first = first.value_or(stray);
  }
  if (grid.x < 4) return;
  const std::size_t late = grid.x - 2, edge = index_limit / block.x;
  // Against an unsigned size, a negative index fails the guard.
  if (edge + 2 < grid.x && reach_of(edge - 2) == Reach::above &&
      reach_of(edge - 1) == Reach::above && reach_of(edge + 1) == Reach::nowhere &&
      reach_of(edge + 2) == Reach::nowhere) {
    conclude(edge - 1, "the threads from 2^31 on do nothing, while those before them reach");
  }
  // An earlier block may be the last with any work, but must lie beyond the wrap.
  has_reached_far |=
      late > edge && (reach_of(late) == Reach::above || reach_of(edge + 1) == Reach::above);
}

IndexProbe probe_index_width(const std::function<void()>& queue_work) {
  int ends[2];
  const pid_t child = pipe(ends) == 0 ? fork() : -1;
  if (child < 0) throw std::system_error(errno, std::generic_category(), "probing a huge grid");
  if (child == 0) {
    // Host code may loop over the size, or crash on it.
    constexpr rlimit seconds{3, 3}, no_core{0, 0};
    setrlimit(RLIMIT_CPU, &seconds);
    setrlimit(RLIMIT_CORE, &no_core);
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    pipe_to_parent = ends[1];
    observe_findings({});
    try {
      queue_work();
    } catch (...) {
      end_probe(undecided, "the launcher refuses such a size");
    }
    if (has_reached_far) end_probe(sound, "");
    end_probe(undecided, "no grid has a thread beyond 2^31 whose index can be followed");
  }
  close(ends[1]);
  std::string message;
  char part[512];
  for (ssize_t count = 0; (count = read(ends[0], part, sizeof part)) > 0;)
    message.append(part, count);
  close(ends[0]);
  waitpid(child, nullptr, 0);
  if (message.empty()) return {undecided, "the launcher does not return at such a size"};
  return {static_cast<IndexProbe::Result>(message[0]), message.substr(1)};
}

}  // namespace kassay::emulator
