#include "emulator/api/streams.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "emulator/api/call.hpp"
#include "emulator/api/probe.hpp"
#include "emulator/runtime/heap.hpp"

namespace kassay::emulator {
namespace {

struct Event {
  bool has_timing;
  std::optional<double> seconds = {};
  Clock clock = {};
  CapturePoint captured = {};
};

using Streams = Handles<cudaStream_t, Stream>;
using Events = Handles<cudaEvent_t, Event>;

struct DeviceState {
  Stream legacy{{0}, false}, per_thread{{2}, true};
  Clock blocking_streams;
  std::vector<std::shared_ptr<Capture>> captures;
  double seconds = 0;
  std::function<double(const Launch&)> seconds_per_launch;
  std::function<void(const Launch&)> observer;
};

/// Never destroyed, since static objects may call CUDA.
DeviceState& device() {
  static DeviceState& only = *new DeviceState;
  return only;
}

Event& require_event(cudaEvent_t handle) {
  Event* const event = Events::find(handle);
  if (event == nullptr)
    throw Fault{Kind::invalid_call, "the event was destroyed, or never created"};
  return *event;
}

/// Throws if any capture that can still succeed meets the condition.
template <class Condition>
void forbid_capture(const char* why, Condition condition) {
  for (const auto& capture : captures()) {
    if (!capture->is_spoiled() && condition(*capture)) throw Fault{Kind::capture_misuse, why};
  }
}

const Clock& clock_of(const Event& event) {
  if (event.captured.capture) {
    throw Fault{Kind::capture_misuse, "the event was recorded in a capture, where nothing runs"};
  }
  return event.clock;
}

const Clock& clock_of(cudaStream_t stream) {
  if (is_capturing(stream)) {
    throw Fault{Kind::capture_misuse, "the stream is being captured, so nothing in it runs"};
  }
  return enter(stream).clock;
}

cudaError_t query(const Clock& clock) { return poll(clock) ? cudaSuccess : cudaErrorNotReady; }

void join_capture(cudaStream_t handle, const CapturePoint& point) {
  Stream& stream = require_stream(handle);
  if (std::ranges::count(captures(), point.capture) == 0) {
    throw Fault{Kind::capture_misuse, "the event was recorded in a capture that has ended"};
  }
  if (&stream == &device().legacy) {
    throw Fault{Kind::capture_misuse, "the legacy default stream cannot join a capture"};
  }
  auto& [capture, after] = stream.captured;
  if (!capture) {
    capture = point.capture;
    capture->streams.push_back(handle);
  } else if (capture != point.capture) {
    throw Fault{Kind::capture_misuse, "the stream and the event belong to different captures"};
  }
  after.insert(after.end(), point.after.begin(), point.after.end());
  std::ranges::sort(after);
  after.erase(std::unique(after.begin(), after.end()), after.end());
}

}  // namespace

std::vector<std::shared_ptr<Capture>>& captures() { return device().captures; }

Stream& require_stream(cudaStream_t handle) {
  if (handle == nullptr || handle == cudaStreamLegacy) return device().legacy;
  if (handle == cudaStreamPerThread) return device().per_thread;
  Stream* const stream = Streams::find(handle);
  if (stream == nullptr)
    throw Fault{Kind::invalid_call, "the stream was destroyed, or never created"};
  return *stream;
}

Stream& enter(cudaStream_t handle) {
  Stream& stream = require_stream(handle);
  if (&stream == &device().legacy) {
    forbid_capture("it uses the legacy default stream while a blocking stream is being captured",
                   [](const Capture& capture) {
                     return std::ranges::any_of(capture.streams, [](cudaStream_t captured) {
                       return require_stream(captured).is_blocking;
                     });
                   });
    stream.clock.join(device().blocking_streams);
  } else if (stream.is_blocking && !stream.captured.capture) {
    stream.clock.join(device().legacy.clock);
  }
  return stream;
}

void leave(const Stream& stream) {
  if (stream.is_blocking) device().blocking_streams.join(stream.clock);
}

void end_capture(const std::shared_ptr<Capture>& capture) {
  for (cudaStream_t handle : capture->streams) require_stream(handle).captured = {};
  std::erase(captures(), capture);
}

void submit(cudaStream_t handle, Task task) {
  if (is_probing() && !task.label.is_kernel) return;
  Stream& stream = enter(handle);
  if (auto& [capture, after] = stream.captured; capture) {
    if (capture->is_spoiled()) {
      throw Fault{Kind::capture_misuse, "the stream's capture is spoiled, and must still be ended"};
    }
    const int branch = std::ranges::find(capture->streams, handle) - capture->streams.begin();
    const int number = capture->graph.size();
    capture->graph.push_back({std::move(task), branch, std::exchange(after, {number})});
    return;
  }
  heap.open();
  const CurrentWork work(stream.timeline, stream.clock, task.label);
  leave(stream);
  task.run();
}

void submit(cudaStream_t stream, const char* name, std::function<void()> run, std::size_t shape) {
  submit(stream, {{name, false, CallStack::current()}, std::move(run), shape});
}

void synchronise(cudaStream_t stream) { finish(clock_of(stream)); }

bool is_capturing(cudaStream_t stream) {
  return require_stream(stream).captured.capture != nullptr;
}

void require_no_strict_capture() {
  forbid_capture(
      "it allocates or frees memory while a stream is being captured",
      [](const Capture& capture) { return capture.mode != cudaStreamCaptureModeRelaxed; });
}

void set_clock(std::function<double(const Launch&)> seconds_per_launch) {
  device().seconds_per_launch = std::move(seconds_per_launch);
}

void observe_launches(std::function<void(const Launch&)> observer) {
  device().observer = std::move(observer);
}

void count_launch(const Launch& launch) {
  if (device().observer) device().observer(launch);
  device().seconds += device().seconds_per_launch ? device().seconds_per_launch(launch) : 1e-6;
}

}  // namespace kassay::emulator

using namespace kassay::emulator;

cudaError_t cudaDeviceSynchronize() {
  return checked_call(__func__, [] {
    forbid_capture("a stream is being captured", [](const Capture&) { return true; });
    finish_all();
    heap.close();
  });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return checked_call(__func__, [&] {
    *stream = Streams::create({{}, (flags & cudaStreamNonBlocking) == 0});
    require_stream(*stream).timeline = {reinterpret_cast<std::intptr_t>(*stream)};
  });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return checked_call(__func__, [&] {
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = -5;
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t handle) {
  return releasing_call(__func__, [&] {
    const Stream* const stream = Streams::find(handle);
    if (stream == nullptr) return cudaErrorInvalidResourceHandle;
    if (const std::shared_ptr capture = stream->captured.capture) {
      if (capture->streams.front() == handle) {
        end_capture(capture);
      } else {
        // The other branches keep their numbers.
        std::ranges::replace(capture->streams, handle, capture->streams.front());
      }
    }
    Streams::destroy(handle);
    return cudaSuccess;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return checked_call(__func__, [&] {
    synchronise(stream);
    heap.close();
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return checked_call(__func__, [&] { return query(clock_of(stream)); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t event, unsigned flags) {
  return checked_call(__func__, [&] {
    if (flags != 0) throw Fault{Kind::unsupported, "the emulator does not support external events"};
    const Event& awaited = require_event(event);
    if (awaited.captured.capture) return join_capture(handle, awaited.captured);
    if (awaited.seconds && is_capturing(handle)) {
      throw Fault{Kind::capture_misuse, "the event was recorded outside the stream's capture"};
    }
    Stream& stream = enter(handle);
    stream.clock.join(awaited.clock);
    leave(stream);
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return checked_call(__func__,
                      [&] { *event = Events::create({(flags & cudaEventDisableTiming) == 0}); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return releasing_call(__func__, [&] {
    return Events::destroy(event) ? cudaSuccess : cudaErrorInvalidResourceHandle;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t handle, cudaStream_t stream) {
  return checked_call(__func__, [&] {
    Event& event = require_event(handle);
    const Stream& recorded = enter(stream);
    event = recorded.captured.capture ? Event{event.has_timing, {}, {}, recorded.captured}
                                      : Event{event.has_timing, device().seconds, recorded.clock};
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return checked_call(__func__, [&] { finish(clock_of(require_event(event))); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return checked_call(__func__, [&] { return query(clock_of(require_event(event))); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return checked_call(__func__, [&] {
    const Event &first = require_event(start), &last = require_event(end);
    if (!first.has_timing || !last.has_timing || !first.seconds || !last.seconds) {
      return cudaErrorInvalidResourceHandle;
    }
    Clock both = first.clock;
    both.join(last.clock);
    if (!poll(both)) return cudaErrorNotReady;
    *milliseconds = static_cast<float>(1e3 * (*last.seconds - *first.seconds));
    return cudaSuccess;
  });
}
