// Executable graphs: making, updating and running them.
#include <algorithm>
#include <map>
#include <utility>

#include "emulator/api/call.hpp"
#include "emulator/api/events.hpp"
#include "emulator/api/memory.hpp"
#include "emulator/graphs/graphs.hpp"

namespace kassay::emulator {
namespace {

struct Step;

/// A snapshot of a graph, in which each step comes after those that it depends on.
using Plan = std::vector<Step>;

struct Step {
  cudaGraphNode_t node;
  Operation operation;
  std::vector<std::size_t> after = {};
  std::vector<Plan> bodies = {};
  bool is_enabled = true;
};

struct Executable {
  Plan plan;
  bool frees_at_launch;
  Clock last_launch = {};  ///< Its launches never overlap, in whatever streams they are.
};

using Executables = Handles<cudaGraphExec_t, Executable>;

Executable& require_executable(cudaGraphExec_t handle) {
  return require(Executables::find(handle), "graph");
}

Plan plan_of(cudaGraph_t graph) {
  Plan plan;
  std::map<cudaGraphNode_t, std::size_t> places;
  const auto is_placed = [&](cudaGraphNode_t node) { return places.contains(node); };
  const auto place = [&](cudaGraphNode_t handle) {
    const Node& node = require_node(handle);
    if (!std::ranges::all_of(node.after, is_placed)) return false;
    places[handle] = plan.size();
    Step& step = plan.emplace_back(Step{handle, node.operation});
    for (cudaGraphNode_t earlier : node.after) step.after.push_back(places[earlier]);
    std::ranges::sort(step.after);
    for (cudaGraph_t body : node.operation.bodies) step.bodies.push_back(plan_of(body));
    return true;
  };
  for (std::vector waiting = require_graph(graph).nodes; !waiting.empty();) {
    if (std::erase_if(waiting, place) == 0)
      throw Fault{Kind::invalid_call, "the graph has a cycle"};
  }
  return plan;
}

template <class Action>
void for_each_step(Plan& plan, const Action& action) {
  for (Step& step : plan) {
    action(step);
    for (Plan& body : step.bodies) for_each_step(body, action);
  }
}

Step& require_step(cudaGraphExec_t executable, cudaGraphNode_t node) {
  Step* found = nullptr;
  for_each_step(require_executable(executable).plan, [&](Step& step) {
    if (step.node == node) found = &step;
  });
  if (found == nullptr)
    throw Fault{Kind::invalid_call, "the executable was not made from that node"};
  return *found;
}

cudaGraphExecUpdateResult compare(const Task& old, const Task& updated) {
  if (old.type != updated.type || old.label.is_kernel != updated.label.is_kernel)
    return cudaGraphExecUpdateErrorNodeTypeChanged;
  const bool is_library_call = old.type == cudaGraphNodeTypeKernel && !old.label.is_kernel;
  if (is_library_call && old.label.title() != updated.label.title())
    return cudaGraphExecUpdateErrorNodeTypeChanged;
  return old.shape == updated.shape ? cudaGraphExecUpdateSuccess
                                    : cudaGraphExecUpdateErrorParametersChanged;
}

/// Also gives the steps of the update the nodes by which the executable knows them.
cudaGraphExecUpdateResultInfo match(const Plan& old, Plan& updated) {
  if (old.size() != updated.size()) return {cudaGraphExecUpdateErrorTopologyChanged};
  for (std::size_t i = 0; i < old.size(); ++i) {
    const Step& before = old[i];
    Step& step = updated[i];
    if (before.after != step.after || before.bodies.size() != step.bodies.size()) {
      return {cudaGraphExecUpdateErrorTopologyChanged, step.node};
    }
    if (const auto result = compare(before.operation.task, step.operation.task))
      return {result, step.node};
    for (std::size_t body = 0; body < step.bodies.size(); ++body) {
      if (const auto info = match(before.bodies[body], step.bodies[body]); info.result) return info;
    }
    step.node = before.node;
    step.is_enabled = before.is_enabled;
  }
  return {cudaGraphExecUpdateSuccess};
}

/// One launch of a graph.
class Run {
 public:
  explicit Run(Stream& stream) : stream_(stream) {}

  /// Advances the clock past the whole plan.
  void follow(const Plan& plan, Clock& clock) {
    const Clock start = clock;
    std::vector<Clock> ends;
    for (const Step& step : plan) {
      if (sticky_error() != cudaSuccess) return;
      Clock own = start;
      for (const std::size_t earlier : step.after) own.join(ends[earlier]);
      if (step.is_enabled) take(step, own);
      clock.join(ends.emplace_back(std::move(own)));
    }
  }

 private:
  void take(const Step& step, Clock& clock) {
    const Operation& operation = step.operation;
    if (operation.task.run) return run(operation.task, clock);
    if (operation.type() == cudaGraphNodeTypeEventRecord) record_event(operation.event, clock);
    if (operation.type() == cudaGraphNodeTypeWaitEvent) clock.join(clock_of(operation.event));
    if (operation.type() == cudaGraphNodeTypeGraph) follow(step.bodies.front(), clock);
    if (operation.type() == cudaGraphNodeTypeConditional) choose(step, clock);
  }

  void choose(const Step& step, Clock& clock) {
    const cudaConditionalNodeParams& conditional = step.operation.conditional;
    const unsigned& value = require_condition(conditional.handle).value;
    if (conditional.type == cudaGraphCondTypeWhile) {
      // After a finding, the kernel that ends the loop may never get that far.
      const std::size_t findings = count_findings();
      while (value != 0 && count_findings() == findings) follow(step.bodies.front(), clock);
      return;
    }
    const unsigned body = conditional.type == cudaGraphCondTypeIf ? value == 0 : value;
    if (body < step.bodies.size()) follow(step.bodies[body], clock);
  }

  /// A timeline's work is in sequence, so a task joins a branch only if it follows all of that.
  void run(const Task& task, Clock& clock) {
    Timeline timeline{stream_.timeline.stream, 1};
    while (clock.at(timeline) < ends_[timeline.branch]) ++timeline.branch;
    try {
      run_task(task, stream_, timeline, clock);
    } catch (const Fault& fault) {
      report(fault, task.label.title() + ", in a graph",
             task.label.is_kernel ? current_trace() : task.label.origin.trace());
    }
    ends_[timeline.branch] = clock.at(timeline);
  }

  Stream& stream_;
  std::map<int, Epoch> ends_;  ///< When the last task of each branch began.
};

void prepare(Step& step, bool frees) {
  const Operation& operation = step.operation;
  if (operation.type() == cudaGraphNodeTypeConditional) {
    Condition& condition = require_condition(operation.conditional.handle);
    if (condition.is_reset_at_launch) condition.value = condition.first_value;
  } else if (frees && operation.type() == cudaGraphNodeTypeMemAlloc &&
             !operation.task.memory->freed) {
    free_allocation(*operation.task.memory);
  }
}

}  // namespace

Operation& operation_in(cudaGraphExec_t executable, cudaGraphNode_t node) {
  return require_step(executable, node).operation;
}

}  // namespace kassay::emulator

using namespace kassay::emulator;

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long flags) {
  return checked_call(__func__, [&] {
    if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0)
      throw unsupported("launching a graph from device code");
    *executable = Executables::create(
        {plan_of(graph), (flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0});
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* info) {
  return checked_call(__func__, [&] {
    Plan& old = require_executable(executable).plan;
    Plan updated = plan_of(graph);
    const cudaGraphExecUpdateResultInfo outcome = match(old, updated);
    give(info, outcome);
    if (outcome.result != cudaGraphExecUpdateSuccess) return cudaErrorGraphExecUpdateFailure;
    old = std::move(updated);
    return cudaSuccess;
  });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned is_enabled) {
  return checked_call(__func__, [&] {
    Step& step = require_step(executable, node);
    if (step.operation.type() > cudaGraphNodeTypeMemset) return cudaErrorInvalidValue;
    step.is_enabled = is_enabled != 0;
    return cudaSuccess;
  });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned* is_enabled) {
  return checked_call(__func__, [&] { *is_enabled = require_step(executable, node).is_enabled; });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return checked_call(__func__, [&] {
    require_executable(executable);
    require_stream(stream);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t stream_handle) {
  return checked_call(__func__, [&] {
    Executable& executable = require_executable(handle);
    if (is_capturing(stream_handle)) throw unsupported("capturing the launch of a graph");
    Stream& stream = enter(stream_handle);
    for_each_step(executable.plan, [&](Step& step) { prepare(step, executable.frees_at_launch); });
    executable.last_launch.join(stream.clock);
    Run(stream).follow(executable.plan, executable.last_launch);
    stream.clock.join(executable.last_launch);
    leave(stream);
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return releasing_call(__func__, [&] {
    return Executables::destroy(executable) ? cudaSuccess : cudaErrorInvalidValue;
  });
}
