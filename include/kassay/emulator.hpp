// What ordinary code sees of the emulator, which runs CUDA source on a CPU and checks it.
// Unlike CUDA's calls, these are for one thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kassay::emulator {

/// The emulated copy of a host function that is neither inline nor a template, by a name such as
/// "kassay::cuda::push_position". Throws std::runtime_error if there is none, or more than one.
void* find_function(std::string_view qualified_name);

enum class Kind {
  overrun,
  use_after_free,
  race,
  uninitialised_read,
  misaligned_access,
  barrier_misuse,
  illegal_launch,
  host_pointer,  ///< Device code, or a library, was given host memory.
  host_access,   ///< Host code dereferenced device memory.
  invalid_call,  ///< Such as a copy in the wrong direction.
  failed_assertion,
  capture_misuse,  ///< A call broke the rules of stream capture.
  endless_block,
  unsupported,  ///< It may be correct CUDA, but the emulator cannot run it.
  signed_overflow,
  deadlock,
  division_by_zero,  ///< Of integers.
};

/// The words with which a finding's message starts, such as "use after free".
std::string_view to_string(Kind kind);

struct Finding {
  Kind kind;
  std::string message;  ///< Complete, over several lines.
  std::string file;     ///< With `line`, the innermost place in the user's own code.
  int line;
  /// Of an illegal launch: the block has more threads or shared memory than this kernel can have.
  bool exceeds_kernel_limit = false;
  std::int64_t count = 1;           ///< How often it was made at this place.
  std::vector<Finding> later = {};  ///< Those at other places, in the rest of the same launch.
};

/// Hands over the first finding, if any, and makes the device usable again. Until then CUDA calls
/// fail and launches do nothing, though memory and handles can be released.
std::optional<Finding> take_finding();

/// The messages of a finding and of the later ones, with their counts.
std::string describe(const Finding& finding);

/// Calls `observer` as each finding is first made. An empty function ends that.
void observe_findings(std::function<void(const Finding&)> observer);

/// A finding that its user has accepted, by a comment on its line or in a file. It is only counted.
struct Acceptance {
  Kind kind;
  std::string file;  ///< The end of its path.
  int line;
  std::int64_t count = 0;  ///< How often it has been made so far.
};

/// Accepts what a file lists, in lines such as "src/scan.cu:12: race". Throws std::runtime_error.
void accept_findings_in(const std::string& path);

/// Those of comments first, in an order that is the same in each run.
std::vector<Acceptance> acceptances();

/// Whether each line and branch of a file's device code has been reached.
struct Coverage {
  std::map<int, bool> lines;
  std::map<std::pair<int, int>, bool> branches;  ///< By line, and then from 0.
};

/// By path. A file of which nothing was reached has no lines, and an unused function has none.
std::map<std::string, Coverage> coverage();

/// What `coverage` and `acceptances` have gained, so that another run of the program can take it
/// on.
struct Tracks {
  std::vector<int> regions;
  std::vector<std::int64_t> accepted_counts;
};

/// The regions are those since the last call.
Tracks new_tracks();
void add_tracks(const Tracks& tracks);

/// Names, in findings, the allocation that holds this address. Other addresses are ignored.
void name_buffer(const void* device_pointer, std::string name);

/// Chooses what CUDA leaves undefined: a shuffle from an absent lane, and
/// the first contents of local variables, shared memory and later allocations. Variation 0, the
/// default, sets all their bits, and 1 clears them. 2 makes them large, finite and positive in any
/// type. Each of the rest gives its own pseudo-random bytes, which start again at this call.
///
/// It also chooses which kernels fuse multiplies and adds: none up to variation 3, and all in 4.
/// Beyond that, kernels take turns in the order of their first launch since this call: one by one
/// in 5 and 6, which are opposites, two by two in 7 and 8, four by four in 9 and 10, and so round.
void set_variation(unsigned variation);

/// How many finite reals have been too large for the half or other narrow type that they were
/// rounded to, or so small that they became zero.
std::size_t count_reals_out_of_range();

/// While this is on, an uninitialised read is no finding, and gives the variation's bytes.
void tolerate_undefined_values(bool tolerate);

/// A library call counts as a launch of one thread.
struct Launch {
  std::int64_t blocks;
  std::int64_t threads_per_block;
  std::size_t shared_bytes;  ///< Dynamic.
  /// The kernel, as `abi::__cxa_demangle` spells nvcc's symbol for it, such as
  /// "void app::scale<float>(float*, int)"; or a library's function. It is never freed.
  std::string_view signature;
  /// The grid's blocks along y or z, whichever has more.
  std::int64_t grid_height = 1;
};

/// Calls `observer` after each launch. An empty function ends that.
void observe_launches(std::function<void(const Launch&)> observer);

struct ThreadLimit {
  int threads;
  std::string reason;  ///< Such as "it uses 80 registers a thread".
};

/// Lowers kernels' `maxThreadsPerBlock`, beyond which a launch is illegal. It is asked at each
/// launch and query. An empty function leaves only the launch bounds.
void set_thread_limit(std::function<ThreadLimit(std::string_view signature)> limit);

/// Sets the processor time after which a block is an endless one. Zero restores the default: 10,
/// unless the environment variable KASSAY_BLOCK_SECONDS is set at the first launch.
void set_block_seconds(double seconds);

struct IndexProbe {
  enum class Result : char { sound, wraps, undecided } result;
  /// Where it wraps, or why that is undecided.
  std::string message;
};

/// Calls `queue_work` in a copy of the process, where its sizes may be far beyond its buffers.
/// Nothing runs but a few blocks of each grid, which show whether an index wraps at 2^31,
/// be it a thread's own or a product of sizes.
IndexProbe probe_index_width(const std::function<void()>& queue_work);

/// Sets how far each launch advances the clock that events read. Copies take no time. An empty
/// function restores the default, 1 microsecond.
void set_clock(std::function<double(const Launch&)> seconds_per_launch);

}  // namespace kassay::emulator
