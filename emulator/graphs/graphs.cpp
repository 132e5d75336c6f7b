// The shape of a graph: its nodes and edges.
#include "emulator/graphs/graphs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <utility>

#include "emulator/api/call.hpp"

namespace kassay::emulator {
namespace {

using Graphs = Handles<cudaGraph_t, Graph>;
using Nodes = Handles<cudaGraphNode_t, Node>;
using NodeList = std::vector<cudaGraphNode_t>;

Node& require_member(cudaGraph_t graph, cudaGraphNode_t handle) {
  Node& node = require_node(handle);
  if (node.graph != graph) throw Fault{Kind::invalid_call, "the node belongs to another graph"};
  return node;
}

void destroy_node(cudaGraphNode_t handle) {
  for (cudaGraph_t body : require_node(handle).operation.bodies) destroy_graph(body);
  Nodes::destroy(handle);
}

template <class Condition>
NodeList nodes_where(cudaGraph_t graph, Condition condition) {
  NodeList nodes = require_graph(graph).nodes;
  std::erase_if(nodes, [&](cudaGraphNode_t node) { return !condition(require_node(node)); });
  return nodes;
}

/// With no room it gives only the count. Spare room is filled with nulls.
void give_list(NodeList nodes, cudaGraphNode_t* room, cudaGraphEdgeData* edges, size_t* count) {
  const size_t size =
      std::exchange(*count, room == nullptr ? nodes.size() : std::min(*count, nodes.size()));
  if (room == nullptr) return;
  nodes.resize(size);
  std::ranges::copy(nodes, room);
  if (edges != nullptr) std::fill_n(edges, size, cudaGraphEdgeData{});
}

}  // namespace

Graph& require_graph(cudaGraph_t handle) { return require(Graphs::find(handle), "graph"); }

Node& require_node(cudaGraphNode_t handle) { return require(Nodes::find(handle), "node"); }

cudaGraph_t create_graph() { return Graphs::create({}); }

cudaGraph_t clone_graph(cudaGraph_t graph) {
  const NodeList& originals = require_graph(graph).nodes;
  cudaGraph_t clone = create_graph();
  std::map<cudaGraphNode_t, cudaGraphNode_t> copies;
  for (cudaGraphNode_t original : originals) {
    Operation operation = require_node(original).operation;
    for (cudaGraph_t& body : operation.bodies) body = clone_graph(body);
    copies[original] = add_node(clone, {}, std::move(operation));
  }
  for (const auto& [original, handle] : copies) {
    Node& copy = require_node(handle);
    copy.original = original;
    for (cudaGraphNode_t earlier : require_node(original).after)
      copy.after.push_back(copies[earlier]);
  }
  return clone;
}

void destroy_graph(cudaGraph_t graph) {
  for (cudaGraphNode_t node : require_graph(graph).nodes) destroy_node(node);
  Graphs::destroy(graph);
}

cudaGraphNode_t add_node(cudaGraph_t graph, std::span<const cudaGraphNode_t> after,
                         Operation operation) {
  NodeList& nodes = require_graph(graph).nodes;
  for (cudaGraphNode_t earlier : after) require_member(graph, earlier);
  return nodes.emplace_back(
      Nodes::create({graph, std::move(operation), {after.begin(), after.end()}}));
}

void require_ordinary(const cudaGraphEdgeData* edges, std::size_t count) {
  for (const cudaGraphEdgeData& edge : std::span(edges, edges == nullptr ? 0 : count)) {
    if (edge.from_port != 0 || edge.to_port != 0 || edge.type != 0)
      throw unsupported("programmatic edges");
  }
}

}  // namespace kassay::emulator

using namespace kassay::emulator;

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned /*flags*/) {
  return checked_call(__func__, [&] { *graph = create_graph(); });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return checked_call(__func__, [&] { *clone = clone_graph(graph); });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* found, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  return checked_call(__func__, [&] {
    const NodeList copies =
        nodes_where(clone, [&](const Node& node) { return node.original == original; });
    if (copies.empty()) return cudaErrorInvalidValue;
    *found = copies.front();
    return cudaSuccess;
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return releasing_call(__func__, [&] {
    if (Graphs::find(graph) == nullptr) return cudaErrorInvalidValue;
    destroy_graph(graph);
    return cudaSuccess;
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return releasing_call(__func__, [&] {
    NodeList& nodes = require_graph(require_node(node).graph).nodes;
    std::erase(nodes, node);
    for (cudaGraphNode_t other : nodes) std::erase(require_node(other).after, node);
    destroy_node(node);
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return checked_call(__func__,
                      [&] { give_list(require_graph(graph).nodes, nodes, nullptr, count); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return checked_call(__func__, [&] {
    give_list(nodes_where(graph, [](const Node& node) { return node.after.empty(); }), nodes,
              nullptr, count);
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              cudaGraphEdgeData* edges, size_t* count) {
  return checked_call(__func__, [&] {
    NodeList starts, ends;
    for (cudaGraphNode_t node : require_graph(graph).nodes) {
      std::ranges::copy(require_node(node).after, std::back_inserter(starts));
      ends.resize(starts.size(), node);
    }
    size_t room = *count;
    give_list(starts, from, edges, &room);
    give_list(ends, to, edges, count);
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         cudaGraphEdgeData* edges, size_t* count) {
  return checked_call(__func__, [&] { give_list(require_node(node).after, nodes, edges, count); });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                           cudaGraphEdgeData* edges, size_t* count) {
  return checked_call(__func__, [&] {
    const auto follows = [&](const Node& other) {
      return std::ranges::count(other.after, node) != 0;
    };
    give_list(nodes_where(require_node(node).graph, follows), nodes, edges, count);
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* edges,
                                     size_t count) {
  return checked_call(__func__, [&] {
    require_ordinary(edges, count);
    for (size_t i = 0; i < count; ++i) {
      require_member(graph, from[i]);
      NodeList& after = require_member(graph, to[i]).after;
      if (std::ranges::count(after, from[i]) != 0) return cudaErrorInvalidValue;
      after.push_back(from[i]);
    }
    return cudaSuccess;
  });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to,
                                        const cudaGraphEdgeData* /*edges*/, size_t count) {
  return checked_call(__func__, [&] {
    for (size_t i = 0; i < count; ++i) {
      if (std::erase(require_member(graph, to[i]).after, from[i]) == 0)
        return cudaErrorInvalidValue;
    }
    return cudaSuccess;
  });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned /*flags*/) {
  return checked_call(__func__, [&] {
    std::ofstream file(path);
    file << "digraph {\n";
    for (cudaGraphNode_t handle : require_graph(graph).nodes) {
      const Node& node = require_node(handle);
      file << fmt::format("  \"{}\" [label=\"{}\"];\n", fmt::ptr(handle),
                          node.operation.task.label.title());
      for (cudaGraphNode_t earlier : node.after) {
        file << fmt::format("  \"{}\" -> \"{}\";\n", fmt::ptr(earlier), fmt::ptr(handle));
      }
    }
    return file << "}\n" ? cudaSuccess : cudaErrorOperatingSystem;
  });
}
