#include "emulator/api/events.hpp"

#include <optional>

#include "emulator/api/call.hpp"
#include "emulator/graphs/capture.hpp"
#include "emulator/include/emulated/synchronisation.hpp"
#include "emulator/runtime/running.hpp"

namespace kassay::emulator {
namespace {

struct Event {
  bool has_timing;
  int device = current_device;
  std::optional<double> seconds = {};
  Clock clock = {};
  CapturePoint captured = {};
};

using Events = Handles<cudaEvent_t, Event>;

Event& require_event(cudaEvent_t handle) { return require(Events::find(handle), "event"); }

}  // namespace

void record_event(cudaEvent_t handle, const Clock& clock) {
  Event& event = require_event(handle);
  event = {event.has_timing, event.device, device_seconds(), clock};
}

const Clock& clock_of(cudaEvent_t handle) {
  const Event& event = require_event(handle);
  if (event.captured.capture) {
    throw Fault{Kind::capture_misuse, "the event was recorded in a capture, where nothing runs"};
  }
  return event.clock;
}

}  // namespace kassay::emulator

using namespace kassay::emulator;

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

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t handle, cudaStream_t stream_handle,
                                     unsigned flags) {
  return checked_call("cudaEventRecord", [&] {
    Event& event = require_event(handle);
    Stream& stream = enter(stream_handle);
    if (event.device != stream.device) {
      throw Fault{Kind::invalid_call, "the event and the stream belong to different devices"};
    }
    if (!stream.captured.capture) return record_event(handle, stream.clock);
    if (flags == cudaEventRecordExternal)
      return capture(stream, event_operation(cudaGraphNodeTypeEventRecord, handle));
    event = {event.has_timing, event.device, {}, {}, stream.captured};
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream_handle, cudaEvent_t handle, unsigned flags) {
  return checked_call(__func__, [&] {
    const Event& event = require_event(handle);
    // Among grids that device code launches, an event counts as a flag.
    if (running.on_device()) return fence(true);
    if (flags == cudaEventWaitExternal && is_capturing(stream_handle)) {
      return capture(enter(stream_handle), event_operation(cudaGraphNodeTypeWaitEvent, handle));
    }
    if (event.captured.capture) return join_capture(require_stream(stream_handle), event.captured);
    if (event.seconds && is_capturing(stream_handle)) {
      throw Fault{Kind::capture_misuse, "the event was recorded outside the stream's capture"};
    }
    Stream& stream = enter(stream_handle);
    stream.clock.join(event.clock);
    leave(stream);
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return checked_call(__func__, [&] { finish(clock_of(event)); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return checked_call(__func__,
                      [&] { return poll(clock_of(event)) ? cudaSuccess : cudaErrorNotReady; });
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
