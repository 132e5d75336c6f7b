// Streams, through which all device work goes: at once, or into a graph that is being captured.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/api/device.hpp"
#include "emulator/runtime/work.hpp"
#include "kassay/emulator.hpp"

namespace kassay::emulator {

inline Fault unsupported(const std::string& what) {
  return {Kind::unsupported, "the emulator does not support " + what};
}

/// Takes what `Handles::find` gives. `noun` is such as "stream".
template <class Object>
Object& require(Object* object, const char* noun) {
  if (object != nullptr) return *object;
  throw Fault{Kind::invalid_call, std::string("the ") + noun + " was destroyed, or never created"};
}

struct Task {
  Label label;
  /// Holds its arguments by value, since it may run later and many times. It may throw a Fault.
  std::function<void()> run = {};
  /// What cannot change when a graph is updated, such as the size for which a library picks
  /// kernels.
  std::size_t shape = 0;
  cudaGraphNodeType type = cudaGraphNodeTypeKernel;  ///< A library call counts as a kernel.
  int device = current_device;
  std::shared_ptr<Buffer> memory = {};  ///< What it allocates or frees.
};

/// A task that is no launch, so is labelled with the calls that led to it.
Task task_named(const char* name, cudaGraphNodeType type, std::function<void()> run,
                std::size_t shape = 0);

Task host_task(cudaHostFn_t function, void* data);

/// Queues the task. Like the rest of this file, it throws a Fault at any misuse.
void submit(cudaStream_t stream, Task task);

/// The same for a library call.
void submit(cudaStream_t stream, const char* name, std::function<void()> run, std::size_t shape);

/// The host waits for what is in the stream.
void synchronise(cudaStream_t stream);

bool is_capturing(cudaStream_t stream);

/// For a call that allocates or frees, which only a relaxed capture allows.
void require_no_strict_capture();

/// Advances the clock that events read, and tells the observer.
void count_launch(const Launch& launch);

inline void count_library_call(std::string_view name) { count_launch({1, 1, 0, name}); }

// The rest is shared with events, captures and graphs.

struct Capture;

/// A place in a capture, such as a stream's end or where an event was recorded.
struct CapturePoint {
  std::shared_ptr<Capture> capture;
  std::vector<cudaGraphNode_t> after;
};

struct Stream {
  Timeline timeline;
  int device;
  bool is_blocking;
  std::map<cudaLaunchAttributeID, cudaLaunchAttributeValue> attributes = {};
  Clock clock = {};
  CapturePoint captured = {};

  bool is_legacy() const { return timeline.stream <= 0; }
};

Stream& require_stream(cudaStream_t handle);
/// What the null stream is while this device is current.
Stream& default_stream_of(int device);

/// The stream, once it follows what the legacy default stream's rules put before its next work.
Stream& enter(Stream& stream);
inline Stream& enter(cudaStream_t handle) { return enter(require_stream(handle)); }
/// Lets the device and its legacy default stream follow what has been added to this stream.
void leave(const Stream& stream);

/// Runs the task now, as work of this timeline in this stream, after `clock`, which it advances.
void run_task(const Task& task, Stream& stream, Timeline timeline, Clock& clock);

/// The time on the clock that events read.
double device_seconds();

}  // namespace kassay::emulator
