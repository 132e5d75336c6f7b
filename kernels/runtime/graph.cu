#include <type_traits>
#include <utility>

#include "kernels/runtime/check.cuh"
#include "kernels/runtime/graph.hpp"

namespace kassay::cuda {
namespace {

struct DestroyGraph {
  void operator()(cudaGraph_t graph) const { cudaGraphDestroy(graph); }
};
using Captured = std::unique_ptr<std::remove_pointer_t<cudaGraph_t>, DestroyGraph>;

class UpdatedGraph : public Graph {
 public:
  UpdatedGraph() { check(cudaStreamCreateWithFlags(&recorder_, cudaStreamNonBlocking)); }
  UpdatedGraph(const UpdatedGraph&) = delete;
  ~UpdatedGraph() override {
    if (executable_ != nullptr) cudaGraphExecDestroy(executable_);
    cudaStreamDestroy(recorder_);
  }

  void run(Context& context, const std::function<void()>& work) override {
    const Captured graph = capture(context, work);
    // An update leaves earlier launches as they were. It fails if the launches have changed, as
    // when a species becomes empty.
    cudaGraphExecUpdateResultInfo why{};
    if (executable_ != nullptr &&
        cudaGraphExecUpdate(executable_, graph.get(), &why) != cudaSuccess) {
      cudaGetLastError();  // Or the next launch would report it.
      check(cudaGraphExecDestroy(std::exchange(executable_, nullptr)));
    }
    if (executable_ == nullptr) check(cudaGraphInstantiate(&executable_, graph.get(), 0));
    check(cudaGraphLaunch(executable_, stream_of(context)));
  }

 private:
  Captured capture(Context& context, const std::function<void()>& work) const {
    check(cudaStreamBeginCapture(recorder_, cudaStreamCaptureModeThreadLocal));
    void* const stream = std::exchange(context.stream, recorder_);
    cudaGraph_t graph = nullptr;
    const auto end = [&] {
      context.stream = stream;
      return cudaStreamEndCapture(recorder_, &graph);
    };
    try {
      work();
    } catch (...) {
      if (end() == cudaSuccess) cudaGraphDestroy(graph);  // Even a spoiled capture must be ended.
      throw;
    }
    check(end());
    return Captured(graph);
  }

  /// Nothing runs in this stream. The default one cannot be captured.
  cudaStream_t recorder_ = nullptr;
  cudaGraphExec_t executable_ = nullptr;
};

}  // namespace

std::unique_ptr<Graph> make_graph() { return std::make_unique<UpdatedGraph>(); }

}  // namespace kassay::cuda
