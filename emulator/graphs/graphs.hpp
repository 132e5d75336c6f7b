// Graphs and their nodes. These functions throw a Fault at any misuse.
#pragma once

#include <span>
#include <vector>

#include "emulator/api/streams.hpp"

namespace kassay::emulator {

/// What a node does. Its type is its task's, and some types have nothing to run.
struct Operation {
  Task task;
  cudaEvent_t event = nullptr;
  cudaConditionalNodeParams conditional = {};
  std::vector<cudaGraph_t> bodies = {};  ///< Of a child or conditional node, which owns them.

  cudaGraphNodeType type() const { return task.type; }
};

struct Node {
  cudaGraph_t graph;
  Operation operation;
  std::vector<cudaGraphNode_t> after;
  cudaGraphNode_t original = nullptr;  ///< In a clone.
};

struct Graph {
  std::vector<cudaGraphNode_t> nodes;  ///< In the order of their addition.
};

cudaGraph_t create_graph();
cudaGraph_t clone_graph(cudaGraph_t graph);
void destroy_graph(cudaGraph_t graph);
Graph& require_graph(cudaGraph_t handle);
Node& require_node(cudaGraphNode_t handle);

cudaGraphNode_t add_node(cudaGraph_t graph, std::span<const cudaGraphNode_t> after,
                         Operation operation);

/// Null stands for edges that are all ordinary.
void require_ordinary(const cudaGraphEdgeData* edges, std::size_t count);

Operation event_operation(cudaGraphNodeType type, cudaEvent_t event);

/// The value that a conditional node tests.
struct Condition {
  unsigned value, first_value;
  bool is_reset_at_launch;
};

Condition& require_condition(cudaGraphConditionalHandle handle);

/// The operation of this node in this executable.
Operation& operation_in(cudaGraphExec_t executable, cudaGraphNode_t node);

}  // namespace kassay::emulator
