// Work that reaches a GPU as one CUDA graph.
#pragma once

#include <functional>
#include <memory>

#include "kassay/context.hpp"

namespace kassay {

class Graph {
 public:
  virtual ~Graph() = default;

  /// Captures what `work` queues through the context, and launches that on the context's stream.
  /// Capturing afresh lets arguments change from call to call; the executable graph is then
  /// updated in place. `work` must not plan, allocate, copy to or from the host, or wait, so it
  /// should have run once before without a graph.
  virtual void run(Context& context, const std::function<void()>& work) = 0;
};

namespace cuda {
std::unique_ptr<Graph> make_graph();
}  // namespace cuda

}  // namespace kassay
