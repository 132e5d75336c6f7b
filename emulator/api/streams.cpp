#include "emulator/api/streams.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "emulator/api/call.hpp"
#include "emulator/api/children.hpp"
#include "emulator/api/globals.hpp"
#include "emulator/api/memory.hpp"
#include "emulator/api/probe.hpp"
#include "emulator/graphs/capture.hpp"
#include "emulator/memory/heap.hpp"
#include "emulator/runtime/quiet.hpp"
#include "emulator/runtime/scheduler.hpp"

namespace kassay::emulator {
namespace {

using Streams = Handles<cudaStream_t, Stream>;

constexpr int least_priority = 0, greatest_priority = -5;

struct DeviceQueues {
  Stream legacy;
  Clock blocking_streams = {}, all_streams = {};
};

/// Never destroyed, since static objects may call CUDA.
DeviceQueues& queues_of(int device) {
  static constinit std::array<DeviceQueues*, most_devices> by_device = {};
  DeviceQueues*& queues = by_device[device];
  if (queues == nullptr) queues = new DeviceQueues{{{-device}, device, false}};
  return *queues;
}

struct FakeClock {
  double seconds = 0;
  std::function<double(const Launch&)> seconds_per_launch;
  std::function<void(const Launch&)> observer;
};

FakeClock& fake_clock() {
  static FakeClock& only = *new FakeClock;
  return only;
}

constinit bool defaults_to_per_thread = false;
constinit thread_local bool is_in_host_function = false;

cudaStream_t create_stream(int device, unsigned flags, int priority) {
  cudaStream_t handle = Streams::create({{}, device, (flags & cudaStreamNonBlocking) == 0});
  Stream& stream = *Streams::find(handle);
  stream.timeline = {reinterpret_cast<std::intptr_t>(handle)};
  stream.attributes[cudaLaunchAttributePriority].priority =
      std::clamp(priority, greatest_priority, least_priority);
  return handle;
}

cudaStream_t per_thread_stream(int device) {
  static constinit thread_local std::array<cudaStream_t, most_devices> by_device = {};
  cudaStream_t& handle = by_device[device];
  if (handle == nullptr) handle = create_stream(device, cudaStreamDefault, least_priority);
  return handle;
}

const Clock& clock_of(cudaStream_t stream) {
  if (running.on_device()) throw unsupported("waiting in device code");
  if (is_capturing(stream)) {
    throw Fault{Kind::capture_misuse, "the stream is being captured, so nothing in it runs"};
  }
  return enter(stream).clock;
}

Task calling_task(const void* function, std::function<void()> call) {
  Task task = task_named("a host function", cudaGraphNodeTypeHost, [call = std::move(call)] {
    is_in_host_function = true;
    call();
    is_in_host_function = false;
  });
  task.label.is_quiet_host_code = is_quiet(function);
  return task;
}

}  // namespace

Task task_named(const char* name, cudaGraphNodeType type, std::function<void()> run,
                std::size_t shape) {
  return {{name, false, CallStack::current()}, std::move(run), shape, type};
}

Task host_task(cudaHostFn_t function, void* data) {
  return calling_task(reinterpret_cast<const void*>(function), [=] { function(data); });
}

Stream& default_stream_of(int device) {
  return defaults_to_per_thread ? *Streams::find(per_thread_stream(device))
                                : queues_of(device).legacy;
}

Stream& require_stream(cudaStream_t handle) {
  // In device code, all work is queued behind the running grid.
  if (handle == cudaStreamLegacy || running.on_device()) return queues_of(current_device).legacy;
  if (handle == nullptr) return default_stream_of(current_device);
  if (handle == cudaStreamPerThread) handle = per_thread_stream(current_device);
  return require(Streams::find(handle), "stream");
}

Stream& enter(Stream& stream) {
  if (is_in_host_function)
    throw Fault{Kind::invalid_call, "a host function in a stream may not call CUDA"};
  DeviceQueues& queues = queues_of(stream.device);
  if (stream.is_legacy()) {
    forbid_captured(
        "it uses the legacy default stream while a blocking stream is being captured",
        [&](const Stream& other) { return other.is_blocking && other.device == stream.device; });
    stream.clock.join(queues.blocking_streams);
  } else if (stream.is_blocking && !stream.captured.capture) {
    stream.clock.join(queues.legacy.clock);
  }
  return stream;
}

void leave(const Stream& stream) {
  DeviceQueues& queues = queues_of(stream.device);
  queues.all_streams.join(stream.clock);
  if (stream.is_blocking) queues.blocking_streams.join(stream.clock);
}

void run_task(const Task& task, Stream& stream, Timeline timeline, Clock& clock) {
  if (task.type != cudaGraphNodeTypeHost) {
    heap.open();
    load_globals_of(task.device);
  } else if (!task.label.is_quiet_host_code) {
    // It may tell any thread that it has run, so it counts as the host's wait.
    finish(clock);
    return task.run();
  }
  const CurrentWork work(timeline, clock, task.label);
  if (&clock != &stream.clock) stream.clock.join(clock);
  leave(stream);
  std::optional<ViewFromDevice> view;
  if (task.type == cudaGraphNodeTypeKernel) view.emplace(task.device);
  task.run();
}

void submit(cudaStream_t handle, Task task) {
  if (is_probing() && !task.label.is_kernel) return;
  if (running.on_device()) return queue_child(handle, std::move(task));
  Stream& stream = enter(handle);
  if (task.label.is_kernel && task.device != stream.device) {
    throw Fault{Kind::invalid_call, "the stream belongs to another device than the current one"};
  }
  task.device = stream.device;
  if (stream.captured.capture) return capture(stream, {std::move(task)});
  run_task(task, stream, stream.timeline, stream.clock);
}

void submit(cudaStream_t stream, const char* name, std::function<void()> run, std::size_t shape) {
  submit(stream, task_named(name, cudaGraphNodeTypeKernel, std::move(run), shape));
}

void synchronise(cudaStream_t stream) { finish(clock_of(stream)); }

bool is_capturing(cudaStream_t stream) {
  return require_stream(stream).captured.capture != nullptr;
}

void set_clock(std::function<double(const Launch&)> seconds_per_launch) {
  fake_clock().seconds_per_launch = std::move(seconds_per_launch);
}

void observe_launches(std::function<void(const Launch&)> observer) {
  fake_clock().observer = std::move(observer);
}

void count_launch(const Launch& launch) {
  auto& [seconds, seconds_per_launch, observer] = fake_clock();
  if (observer) observer(launch);
  seconds += seconds_per_launch ? seconds_per_launch(launch) : 1e-6;
}

double device_seconds() { return fake_clock().seconds; }

}  // namespace kassay::emulator

using namespace kassay::emulator;

void kassay_default_to_per_thread_streams() { defaults_to_per_thread = true; }

cudaError_t cudaDeviceSynchronize() {
  return checked_call(__func__, [] {
    if (running.on_device()) throw unsupported("waiting in device code");
    forbid_captured("a stream is being captured",
                    [](const Stream& stream) { return stream.device == current_device; });
    finish(queues_of(current_device).all_streams);
    heap.close();
  });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, least_priority);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return checked_call(__func__, [&] { *stream = create_stream(current_device, flags, priority); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return checked_call(__func__, [&] {
    give(least, least_priority);
    give(greatest, greatest_priority);
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t handle, unsigned* flags) {
  return checked_call(__func__, [&] {
    const Stream& stream = require_stream(handle);
    *flags = stream.is_blocking || stream.is_legacy() ? cudaStreamDefault : cudaStreamNonBlocking;
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return checked_call(__func__, [&] {
    *priority = require_stream(stream).attributes[cudaLaunchAttributePriority].priority;
  });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return checked_call(__func__, [&] { *device = require_stream(stream).device; });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return checked_call(__func__,
                      [&] { *id = require_stream(stream).timeline.stream + most_devices; });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   const cudaLaunchAttributeValue* value) {
  return checked_call(__func__, [&] { require_stream(stream).attributes[attribute] = *value; });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   cudaLaunchAttributeValue* value) {
  return checked_call(__func__, [&] { *value = require_stream(stream).attributes[attribute]; });
}

cudaError_t cudaStreamDestroy(cudaStream_t handle) {
  return releasing_call(__func__, [&] {
    Stream* const stream = Streams::find(handle);
    if (stream == nullptr) return cudaErrorInvalidResourceHandle;
    leave_capture(*stream);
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
  return checked_call(__func__,
                      [&] { return poll(clock_of(stream)) ? cudaSuccess : cudaErrorNotReady; });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return checked_call(__func__, [&] { submit(stream, host_task(function, data)); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned /*flags*/) {
  return checked_call(__func__, [&] {
    if (is_capturing(stream)) throw Fault{Kind::capture_misuse, "a callback cannot be captured"};
    submit(stream, calling_task(reinterpret_cast<const void*>(callback),
                                [=] { callback(stream, cudaSuccess, data); }));
  });
}
