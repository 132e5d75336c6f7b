// Streams, through which all device work goes: at once, or into a graph that is being captured.
#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "emulator/include/cuda_runtime_api.h"
#include "emulator/runtime/work.hpp"
#include "kassay/emulator.hpp"

namespace kassay::emulator {

struct Task {
  Label label;
  /// Holds its arguments by value, since it may run later and many times. It may throw a Fault.
  std::function<void()> run;
  /// What cannot change when a graph is updated, such as the size for which a library picks
  /// kernels.
  std::size_t shape = 0;
};

/// Queues the task. Like the rest of this file, it throws a Fault at any misuse.
void submit(cudaStream_t stream, Task task);

/// The same for a copy or a library call, which is labelled with the calls that led to it.
void submit(cudaStream_t stream, const char* name, std::function<void()> run, std::size_t shape);

/// The host waits for what is in the stream.
void synchronise(cudaStream_t stream);

bool is_capturing(cudaStream_t stream);

/// For a call that allocates or frees, which only a relaxed capture allows.
void require_no_strict_capture();

/// Advances the clock that events read, and tells the observer.
void count_launch(const Launch& launch);

inline void count_library_call(std::string_view name) { count_launch({1, 1, 0, name}); }

// The rest is what streams.cpp shares with graphs.cpp.

struct Node {
  Task task;
  int branch;              ///< Counts the streams of the capture, from 0 for its origin.
  std::vector<int> after;  ///< The earlier nodes that it depends on.
};

using Graph = std::vector<Node>;

struct Capture {
  cudaStreamCaptureMode mode;
  std::vector<cudaStream_t> streams;  ///< The origin, then those that have joined.
  std::size_t findings_before = count_findings();
  Graph graph = {};

  bool is_spoiled() const { return count_findings() != findings_before; }
};

/// A place in a capture, such as a stream's end or where an event was recorded.
struct CapturePoint {
  std::shared_ptr<Capture> capture;
  std::vector<int> after;
};

struct Stream {
  Timeline timeline;
  bool is_blocking;
  Clock clock = {};
  CapturePoint captured = {};
};

/// The stream, once it follows what the legacy default stream's rules put before its next work.
Stream& enter(cudaStream_t handle);
/// Lets the legacy default stream follow what has been added to this one.
void leave(const Stream& stream);

Stream& require_stream(cudaStream_t handle);

/// The captures that have begun and not ended.
std::vector<std::shared_ptr<Capture>>& captures();

/// Takes all its streams out of a capture.
void end_capture(const std::shared_ptr<Capture>& capture);

}  // namespace kassay::emulator
