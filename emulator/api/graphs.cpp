// Graphs, made by stream capture.
#include <utility>

#include "emulator/api/call.hpp"
#include "emulator/api/streams.hpp"
#include "emulator/runtime/heap.hpp"

using namespace kassay::emulator;

namespace {

struct Executable {
  Graph graph;
  Clock last_launch = {};  ///< Its launches never overlap, in whatever streams they are.
};

using Graphs = Handles<cudaGraph_t, Graph>;
using Executables = Handles<cudaGraphExec_t, Executable>;

template <class Object>
Object& require(Object* graph) {
  if (graph == nullptr) throw Fault{Kind::invalid_call, "the graph was destroyed, or never made"};
  return *graph;
}

/// Requires that the end of the origin stream follows every node.
void require_joined(const Graph& graph, const std::vector<int>& end) {
  std::vector<bool> is_joined(graph.size());
  for (const int last : end) is_joined[last] = true;
  for (std::size_t i = graph.size(); i-- > 0;) {
    if (!is_joined[i]) {
      throw Fault{Kind::capture_misuse,
                  graph[i].task.label.title() + " is in a stream that was forked and not joined"};
    }
    for (const int earlier : graph[i].after) is_joined[earlier] = true;
  }
}

cudaGraphExecUpdateResult compare(const Graph& old, const Graph& updated) {
  if (old.size() != updated.size()) return cudaGraphExecUpdateErrorTopologyChanged;
  for (std::size_t i = 0; i < old.size(); ++i) {
    const Task &a = old[i].task, &b = updated[i].task;
    if (old[i].after != updated[i].after) return cudaGraphExecUpdateErrorTopologyChanged;
    if (a.label.is_kernel && b.label.is_kernel) continue;
    if (a.label.title() != b.label.title()) return cudaGraphExecUpdateErrorNodeTypeChanged;
    if (a.shape != b.shape) return cudaGraphExecUpdateErrorParametersChanged;
  }
  return cudaGraphExecUpdateSuccess;
}

void run(const Graph& graph, Stream& stream) {
  heap.open();
  const Clock start = stream.clock;
  std::vector<Clock> clocks;
  for (const auto& [task, branch, after] : graph) {
    Clock clock = start;
    for (const int earlier : after) clock.join(clocks[earlier]);
    const CurrentWork work({stream.timeline.stream, branch}, clock, task.label);
    stream.clock.join(clocks.emplace_back(std::move(clock)));
    leave(stream);
    try {
      task.run();
    } catch (const Fault& fault) {
      report(fault, task.label.title() + ", in a graph",
             task.label.is_kernel ? current_trace() : task.label.origin.trace());
    }
    if (sticky_error() != cudaSuccess) return;
  }
}

}  // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode mode) {
  return checked_call(__func__, [&] {
    if (handle == nullptr || handle == cudaStreamLegacy) {
      throw Fault{Kind::capture_misuse, "the legacy default stream cannot be captured"};
    }
    if (is_capturing(handle)) throw Fault{Kind::capture_misuse, "the stream is being captured"};
    require_stream(handle).captured.capture =
        captures().emplace_back(std::make_shared<Capture>(Capture{mode, {handle}}));
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
  return releasing_call(__func__, [&] {
    if (graph != nullptr) *graph = nullptr;
    const CapturePoint end = require_stream(handle).captured;
    if (!end.capture) return cudaErrorIllegalState;
    if (end.capture->streams.front() != handle) {
      throw Fault{Kind::capture_misuse, "the capture began in another stream"};
    }
    end_capture(end.capture);
    if (end.capture->is_spoiled()) return cudaErrorStreamCaptureInvalidated;
    require_joined(end.capture->graph, end.after);
    if (graph != nullptr) *graph = Graphs::create(std::move(end.capture->graph));
    return cudaSuccess;
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return releasing_call(__func__, [&] {
    const auto& capture = require_stream(stream).captured.capture;
    *status = !capture                ? cudaStreamCaptureStatusNone
              : capture->is_spoiled() ? cudaStreamCaptureStatusInvalidated
                                      : cudaStreamCaptureStatusActive;
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long flags) {
  return checked_call(__func__, [&] {
    if (flags != 0) throw Fault{Kind::unsupported, "the emulator does not support its flags"};
    *executable = Executables::create({require(Graphs::find(graph))});
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* info) {
  return checked_call(__func__, [&] {
    Graph& old = require(Executables::find(executable)).graph;
    const Graph& updated = require(Graphs::find(graph));
    *info = {compare(old, updated), nullptr, nullptr};
    if (info->result != cudaGraphExecUpdateSuccess) return cudaErrorGraphExecUpdateFailure;
    old = updated;
    return cudaSuccess;
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return checked_call(__func__, [&] {
    require(Executables::find(executable));
    require_stream(stream);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t handle) {
  return checked_call(__func__, [&] {
    auto& [graph, last_launch] = require(Executables::find(executable));
    if (is_capturing(handle)) {
      throw Fault{Kind::unsupported, "the emulator does not support a graph inside a graph"};
    }
    Stream& stream = enter(handle);
    stream.clock.join(last_launch);
    run(graph, stream);
    last_launch = stream.clock;
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return releasing_call(
      __func__, [&] { return Graphs::destroy(graph) ? cudaSuccess : cudaErrorInvalidValue; });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return releasing_call(__func__, [&] {
    return Executables::destroy(executable) ? cudaSuccess : cudaErrorInvalidValue;
  });
}
