#include "emulator/graphs/capture.hpp"

#include <algorithm>
#include <set>
#include <thread>
#include <utility>

#include "emulator/api/call.hpp"

namespace kassay::emulator {

struct Capture {
  cudaGraph_t graph;
  bool owns_graph;
  cudaStreamCaptureMode mode;
  std::vector<Stream*> streams;             ///< The origin, then those that have joined.
  std::vector<cudaGraphNode_t> nodes = {};  ///< Those that its streams have added.
  std::thread::id thread = std::this_thread::get_id();
  unsigned long long id = ++count;
  std::size_t findings_before = count_findings();

  static inline constinit unsigned long long count = 0;

  bool is_spoiled() const { return count_findings() != findings_before; }
};

namespace {

constinit thread_local cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;

/// Those that have begun and not ended. Never destroyed, since static objects may call CUDA.
std::vector<std::shared_ptr<Capture>>& captures() {
  static auto& open = *new std::vector<std::shared_ptr<Capture>>;
  return open;
}

void begin(Stream& stream, cudaGraph_t graph, std::span<const cudaGraphNode_t> after,
           cudaStreamCaptureMode mode) {
  if (stream.is_legacy())
    throw Fault{Kind::capture_misuse, "the legacy default stream cannot be captured"};
  if (stream.captured.capture) throw Fault{Kind::capture_misuse, "the stream is being captured"};
  const bool is_new = graph == nullptr;
  captures().push_back(
      std::make_shared<Capture>(Capture{is_new ? create_graph() : graph, is_new, mode, {&stream}}));
  stream.captured = {captures().back(), {after.begin(), after.end()}};
}

void end(const std::shared_ptr<Capture>& capture) {
  for (Stream* stream : capture->streams) stream->captured = {};
  std::erase(captures(), capture);
}

void discard(const Capture& capture) {
  if (capture.owns_graph) destroy_graph(capture.graph);
}

/// A captured node that the end of the origin stream does not follow, if there is one.
const Node* find_unjoined(const Capture& capture, std::vector<cudaGraphNode_t> pending) {
  std::set<cudaGraphNode_t> joined;
  while (!pending.empty()) {
    cudaGraphNode_t node = pending.back();
    pending.pop_back();
    if (joined.insert(node).second)
      std::ranges::copy(require_node(node).after, std::back_inserter(pending));
  }
  const auto loose = std::ranges::find_if(
      capture.nodes, [&](cudaGraphNode_t node) { return !joined.contains(node); });
  return loose == capture.nodes.end() ? nullptr : &require_node(*loose);
}

void follow(CapturePoint& point, std::span<const cudaGraphNode_t> nodes) {
  for (cudaGraphNode_t node : nodes) {
    if (std::ranges::count(point.after, node) == 0) point.after.push_back(node);
  }
}

}  // namespace

void capture(Stream& stream, Operation operation) {
  auto& [open, after] = stream.captured;
  if (open->is_spoiled())
    throw Fault{Kind::capture_misuse, "the stream's capture is spoiled, and must still be ended"};
  after = {open->nodes.emplace_back(add_node(open->graph, after, std::move(operation)))};
}

void join_capture(Stream& stream, const CapturePoint& point) {
  if (std::ranges::count(captures(), point.capture) == 0) {
    throw Fault{Kind::capture_misuse, "the event was recorded in a capture that has ended"};
  }
  if (stream.is_legacy())
    throw Fault{Kind::capture_misuse, "the legacy default stream cannot join a capture"};
  if (!stream.captured.capture) {
    stream.captured.capture = point.capture;
    point.capture->streams.push_back(&stream);
  } else if (stream.captured.capture != point.capture) {
    throw Fault{Kind::capture_misuse, "the stream and the event belong to different captures"};
  }
  follow(stream.captured, point.after);
}

void leave_capture(Stream& stream) {
  const std::shared_ptr open = stream.captured.capture;
  if (!open) return;
  if (open->streams.front() == &stream) {
    end(open);
    discard(*open);
  } else {
    std::erase(open->streams, &stream);
  }
}

void forbid_captured(const char* why, const std::function<bool(const Stream&)>& condition) {
  for (const auto& open : captures()) {
    for (const Stream* stream : open->streams) {
      if (!open->is_spoiled() && condition(*stream)) throw Fault{Kind::capture_misuse, why};
    }
  }
}

void require_no_strict_capture() {
  if (thread_mode == cudaStreamCaptureModeRelaxed) return;
  forbid_captured("it allocates or frees memory while a stream is being captured",
                  [](const Stream& stream) {
                    const Capture& open = *stream.captured.capture;
                    if (open.thread == std::this_thread::get_id())
                      return open.mode != cudaStreamCaptureModeRelaxed;
                    return open.mode == cudaStreamCaptureModeGlobal &&
                           thread_mode == cudaStreamCaptureModeGlobal;
                  });
}

}  // namespace kassay::emulator

using namespace kassay::emulator;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return checked_call(__func__, [&] { begin(require_stream(stream), nullptr, {}, mode); });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* after,
                                          const cudaGraphEdgeData* edges, size_t count,
                                          cudaStreamCaptureMode mode) {
  return checked_call(__func__, [&] {
    require_graph(graph);
    require_ordinary(edges, count);
    begin(require_stream(stream), graph, {after, count}, mode);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
  return releasing_call(__func__, [&] {
    give(graph, nullptr);
    const Stream& stream = require_stream(handle);
    const auto [open, after] = stream.captured;
    if (!open) return cudaErrorIllegalState;
    if (open->streams.front() != &stream)
      throw Fault{Kind::capture_misuse, "the capture began in another stream"};
    end(open);
    if (open->is_spoiled()) {
      discard(*open);
      return cudaErrorStreamCaptureInvalidated;
    }
    if (const Node* const loose = find_unjoined(*open, after)) {
      const std::string title = loose->operation.task.label.title();
      discard(*open);
      throw Fault{Kind::capture_misuse, title + " is in a stream that was forked and not joined"};
    }
    give(graph, open->graph);
    return cudaSuccess;
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return cudaStreamGetCaptureInfo(stream, status);
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** after, const cudaGraphEdgeData** edges,
                                     size_t* count) {
  return releasing_call(__func__, [&] {
    const auto& [open, nodes] = require_stream(stream).captured;
    *status = !open                ? cudaStreamCaptureStatusNone
              : open->is_spoiled() ? cudaStreamCaptureStatusInvalidated
                                   : cudaStreamCaptureStatusActive;
    if (*status != cudaStreamCaptureStatusActive) return;
    give(id, open->id);
    give(graph, open->graph);
    give(after, nodes.data());
    give(edges, nullptr);
    give(count, nodes.size());
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* after,
                                                const cudaGraphEdgeData* edges, size_t count,
                                                unsigned flags) {
  return checked_call(__func__, [&] {
    require_ordinary(edges, count);
    CapturePoint& point = require_stream(stream).captured;
    if (!point.capture) return cudaErrorIllegalState;
    const std::vector nodes(after, after + count);  // They may be the stream's own.
    if (flags == cudaStreamSetCaptureDependencies) point.after.clear();
    follow(point, nodes);
    return cudaSuccess;
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return checked_call(__func__, [&] { std::swap(*mode, thread_mode); });
}
