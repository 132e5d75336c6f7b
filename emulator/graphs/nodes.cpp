// Adding each type of node, and changing its parameters.
#include <utility>

#include "emulator/api/call.hpp"
#include "emulator/api/copies.hpp"
#include "emulator/api/launch.hpp"
#include "emulator/api/pools.hpp"
#include "emulator/graphs/graphs.hpp"

namespace kassay::emulator {
namespace {

using Conditions = Handles<cudaGraphConditionalHandle, Condition>;

Operation idle(const char* name, cudaGraphNodeType type) {
  return {{.label = {name}, .type = type}};
}

Operation operation_of(const cudaKernelNodeParams& kernel) {
  if (kernel.extra != nullptr) throw unsupported("a kernel's arguments in `extra`");
  return {task_of(kernel.func, {kernel.gridDim, kernel.blockDim, kernel.sharedMemBytes},
                  kernel.kernelParams)};
}

Operation operation_of(const cudaMemcpy3DParms& copy) { return {copy_task(copy)}; }

Operation operation_of(void* target, const void* source, size_t bytes, cudaMemcpyKind kind) {
  return operation_of({.srcPtr = {const_cast<void*>(source), bytes},
                       .dstPtr = {target, bytes},
                       .extent = {bytes, 1, 1},
                       .kind = kind});
}

Operation operation_of(const cudaMemsetParams& fill) { return {fill_task(fill)}; }

Operation operation_of(const cudaHostNodeParams& host) {
  return {host_task(host.fn, host.userData)};
}

Operation operation_of(cudaGraph_t child) {
  Operation operation = idle("a child graph", cudaGraphNodeTypeGraph);
  operation.bodies = {clone_graph(child)};
  return operation;
}

/// Gives the new bodies to the caller, in an array that moves with the operation.
Operation operation_of(cudaConditionalNodeParams& conditional) {
  require_condition(conditional.handle);
  const unsigned most = conditional.type == cudaGraphCondTypeIf      ? 2
                        : conditional.type == cudaGraphCondTypeWhile ? 1
                                                                     : UINT_MAX;
  if (conditional.size < 1 || conditional.size > most) {
    throw Fault{Kind::invalid_call, "that type of conditional node cannot have that many bodies"};
  }
  Operation operation = idle("a conditional node", cudaGraphNodeTypeConditional);
  for (unsigned i = 0; i < conditional.size; ++i) operation.bodies.push_back(create_graph());
  conditional.phGraph_out = operation.bodies.data();
  operation.conditional = conditional;
  return operation;
}

/// Nothing if there is no room for its allocation.
std::optional<Operation> operation_of(cudaMemAllocNodeParams& allocation) {
  std::optional<Task> task = allocation_task(allocation);
  return task ? std::optional(Operation{std::move(*task)}) : std::nullopt;
}

std::optional<Operation> operation_of(cudaGraphNodeParams& node) {
  // clang-format off
  switch (node.type) {
    case cudaGraphNodeTypeKernel: return operation_of(node.kernel);
    case cudaGraphNodeTypeMemcpy: return operation_of(node.memcpy.copyParams);
    case cudaGraphNodeTypeMemset: return operation_of(node.memset);
    case cudaGraphNodeTypeHost: return operation_of(node.host);
    case cudaGraphNodeTypeGraph: return operation_of(node.graph.graph);
    case cudaGraphNodeTypeEmpty: return idle("an empty node", node.type);
    case cudaGraphNodeTypeWaitEvent: return event_operation(node.type, node.eventWait.event);
    case cudaGraphNodeTypeEventRecord: return event_operation(node.type, node.eventRecord.event);
    case cudaGraphNodeTypeMemAlloc: return operation_of(node.alloc);
    case cudaGraphNodeTypeMemFree: return Operation{release_task(node.free.dptr)};
    case cudaGraphNodeTypeConditional: return operation_of(node.conditional);
    default: throw unsupported("that type of node");
  }
  // clang-format on
}

cudaError_t add(cudaGraphNode_t* node, cudaGraph_t graph, std::span<const cudaGraphNode_t> after,
                std::optional<Operation> operation) {
  if (!operation) return cudaErrorMemoryAllocation;
  *node = add_node(graph, after, std::move(*operation));
  return cudaSuccess;
}

cudaError_t replace(Operation& old, std::optional<Operation> operation) {
  if (!operation || operation->type() != old.type() || old.task.memory)
    return cudaErrorInvalidValue;
  if (!old.bodies.empty()) throw unsupported("new parameters for a child or conditional node");
  old = std::move(*operation);
  return cudaSuccess;
}

}  // namespace

Operation event_operation(cudaGraphNodeType type, cudaEvent_t event) {
  Operation operation =
      idle(type == cudaGraphNodeTypeWaitEvent ? "a wait for an event" : "an event", type);
  operation.event = event;
  return operation;
}

Condition& require_condition(cudaGraphConditionalHandle handle) {
  return require(Conditions::find(handle), "conditional handle");
}

}  // namespace kassay::emulator

using namespace kassay::emulator;

#define UNWRAP(...) __VA_ARGS__

#define ADDER(name, parameters, operation)                                                   \
  cudaError_t name(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,   \
                   UNWRAP parameters) {                                                      \
    return checked_call(#name, [&] { return add(node, graph, {after, count}, operation); }); \
  }

/// Defines the calls that change a node: in its graph, and in an executable made from that.
#define SETTERS(name, parameters, made)                                                           \
  cudaError_t cudaGraph##name(cudaGraphNode_t node, UNWRAP parameters) {                          \
    return checked_call(__func__, [&] { return replace(require_node(node).operation, made); });   \
  }                                                                                               \
  cudaError_t cudaGraphExec##name(cudaGraphExec_t executable, cudaGraphNode_t node,               \
                                  UNWRAP parameters) {                                            \
    return checked_call(__func__, [&] { return replace(operation_in(executable, node), made); }); \
  }

// clang-format off
ADDER(cudaGraphAddNode,
      (const cudaGraphEdgeData* edges, size_t count, cudaGraphNodeParams* parameters),
      (require_ordinary(edges, count), operation_of(*parameters)))
ADDER(cudaGraphAddEmptyNode, (size_t count), idle("an empty node", cudaGraphNodeTypeEmpty))
ADDER(cudaGraphAddKernelNode, (size_t count, const cudaKernelNodeParams* kernel),
      operation_of(*kernel))
ADDER(cudaGraphAddMemcpyNode, (size_t count, const cudaMemcpy3DParms* copy), operation_of(*copy))
ADDER(cudaGraphAddMemcpyNode1D,
      (size_t count, void* target, const void* source, size_t bytes, cudaMemcpyKind kind),
      operation_of(target, source, bytes, kind))
ADDER(cudaGraphAddMemsetNode, (size_t count, const cudaMemsetParams* fill), operation_of(*fill))
ADDER(cudaGraphAddHostNode, (size_t count, const cudaHostNodeParams* host), operation_of(*host))
ADDER(cudaGraphAddChildGraphNode, (size_t count, cudaGraph_t child), operation_of(child))
ADDER(cudaGraphAddEventRecordNode, (size_t count, cudaEvent_t event),
      event_operation(cudaGraphNodeTypeEventRecord, event))
ADDER(cudaGraphAddEventWaitNode, (size_t count, cudaEvent_t event),
      event_operation(cudaGraphNodeTypeWaitEvent, event))
ADDER(cudaGraphAddMemAllocNode, (size_t count, cudaMemAllocNodeParams* allocation),
      operation_of(*allocation))
ADDER(cudaGraphAddMemFreeNode, (size_t count, void* pointer), Operation{release_task(pointer)})

SETTERS(NodeSetParams, (cudaGraphNodeParams* parameters), operation_of(*parameters))
SETTERS(KernelNodeSetParams, (const cudaKernelNodeParams* kernel), operation_of(*kernel))
SETTERS(MemcpyNodeSetParams, (const cudaMemcpy3DParms* copy), operation_of(*copy))
SETTERS(MemcpyNodeSetParams1D,
        (void* target, const void* source, size_t bytes, cudaMemcpyKind kind),
        operation_of(target, source, bytes, kind))
SETTERS(MemsetNodeSetParams, (const cudaMemsetParams* fill), operation_of(*fill))
SETTERS(HostNodeSetParams, (const cudaHostNodeParams* host), operation_of(*host))
// clang-format on

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return checked_call(__func__, [&] { *type = require_node(node).operation.type(); });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* graph) {
  return checked_call(__func__, [&] {
    const Operation& operation = require_node(node).operation;
    if (operation.type() != cudaGraphNodeTypeGraph) return cudaErrorInvalidValue;
    *graph = operation.bodies.front();
    return cudaSuccess;
  });
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* condition,
                                             cudaGraph_t graph, unsigned first_value,
                                             unsigned flags) {
  return checked_call(__func__, [&] {
    require_graph(graph);
    *condition =
        Conditions::create({first_value, first_value, flags == cudaGraphCondAssignDefault});
  });
}

void cudaGraphSetConditional(cudaGraphConditionalHandle condition, unsigned value) {
  checked_call(__func__, [&] { require_condition(condition).value = value; });
}
