#include "kernels/emulator/api/streams.hpp"

#include <optional>
#include <utility>

#include "kernels/emulator/api/call.hpp"
#include "kernels/emulator/include/emulated/kernel.hpp"
#include "kernels/emulator/runtime/heap.hpp"

namespace kassay::emulator {
namespace {

struct Stream {};
struct Event {
  bool has_timing;
  std::optional<double> seconds;
};

using Streams = Handles<cudaStream_t, Stream>;
using Events = Handles<cudaEvent_t, Event>;

constexpr double default_tick = 1e-6;
double device_seconds = 0;
long long device_cycles = 0;

std::function<double(const Launch&)>& clock_model() {
  static std::function<double(const Launch&)> seconds_per_launch;
  return seconds_per_launch;
}

std::function<void(const Launch&)>& launch_observer() {
  static std::function<void(const Launch&)> observer;
  return observer;
}

void require_stream(cudaStream_t stream) {
  if (stream != nullptr && Streams::find(stream) == nullptr) {
    throw Fault{Kind::invalid_call, "the stream was destroyed, or never created"};
  }
}

Event& require_event(cudaEvent_t handle) {
  Event* const event = Events::find(handle);
  if (event == nullptr)
    throw Fault{Kind::invalid_call, "the event was destroyed, or never created"};
  return *event;
}

}  // namespace

void submit_to(cudaStream_t stream) {
  require_stream(stream);
  heap.open();
}

void set_clock(std::function<double(const Launch&)> seconds_per_launch) {
  clock_model() = std::move(seconds_per_launch);
}

void observe_launches(std::function<void(const Launch&)> observer) {
  launch_observer() = std::move(observer);
}

void count_launch(const Launch& launch) {
  if (launch_observer()) launch_observer()(launch);
  device_seconds += clock_model() ? clock_model()(launch) : default_tick;
}

}  // namespace kassay::emulator

inline namespace kassay_emulated {

using namespace kassay::emulator;

long long clock64() { return device_cycles += 1 << 20; }

void __nanosleep(unsigned nanoseconds) { device_cycles += 2LL * nanoseconds; }

cudaError_t cudaDeviceSynchronize() {
  return checked_call(__func__, [] { heap.close(); });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return checked_call(__func__, [&] { *stream = Streams::create({}); });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return releasing_call(__func__, [&] {
    return Streams::destroy(stream) ? cudaSuccess : cudaErrorInvalidResourceHandle;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return checked_call(__func__, [&] {
    require_stream(stream);
    heap.close();
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return checked_call(__func__, [&] {
    require_stream(stream);
    require_event(event);
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return checked_call(__func__, [&] {
    *event = Events::create({(flags & cudaEventDisableTiming) == 0, std::nullopt});
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return releasing_call(__func__, [&] {
    return Events::destroy(event) ? cudaSuccess : cudaErrorInvalidResourceHandle;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return checked_call(__func__, [&] {
    require_stream(stream);
    require_event(event).seconds = device_seconds;
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return checked_call(__func__, [&] { require_event(event); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return checked_call(__func__, [&] {
    const Event &first = require_event(start), &last = require_event(end);
    if (!first.has_timing || !last.has_timing || !first.seconds || !last.seconds) {
      return cudaErrorInvalidResourceHandle;
    }
    *milliseconds = static_cast<float>(1e3 * (*last.seconds - *first.seconds));
    return cudaSuccess;
  });
}

}  // namespace kassay_emulated
