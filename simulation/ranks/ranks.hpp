// The processes of a run. Without mpirun there is one, and MPI is never started.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "kassay/entry/array.hpp"

namespace kassay::ranks {

struct World {
  int rank = 0, size = 1;
  /// Among the ranks on this node.
  int local_rank = 0, local_size = 1;
  /// Whether MPI says that it takes pointers to device memory.
  bool cuda_aware = false;
  /// KASSAY_MPI_HOST_BUFFERS=1, for an MPI that says so wrongly.
  bool forces_host_buffers = false;
};

/// Joins the other ranks at the first call. Throws EnvironmentError if MPI does not see as many as
/// the launcher started.
const World& world();

/// MPI's name and version, or empty in a build without it.
std::string library();

/// What goes to and comes from the neighbour on one side. With no neighbour, nothing does.
struct Transfer {
  std::optional<int> neighbour;
  std::span<const std::byte> send;
  std::span<std::byte> receive;
};

void exchange(const Transfer& left, const Transfer& right);

/// On rank 0, every rank's array in order of rank, though not its shape. Elsewhere, nothing.
std::vector<Array> gather(const Array& array);

double sum(double value);
double maximum(double value);

/// Ends a run that succeeded on every rank.
void finish();

/// Ends a run that failed on this rank, and perhaps on others. Exactly one of them prints its
/// message. If some ranks are still at work, it ends them and does not return.
void fail(int status, const std::string& message);

}  // namespace kassay::ranks
