// Runs a grid one block at a time. A block that waits for others is set aside while they run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "emulator/checks/trace.hpp"
#include "emulator/include/emulated/kernel.hpp"
#include "emulator/runtime/faults.hpp"
#include "emulator/runtime/running.hpp"

namespace kassay::emulator {

/// A launch that keeps the limits.
struct Grid {
  const Kernel* kernel;
  void (*run_thread)() = nullptr;
  std::string arguments = {};
  dim3 shape, block_shape, cluster_shape;
  std::size_t dynamic_shared_bytes, shared_limit;
  int most_resident_blocks;
  bool is_cooperative;
  CallStack origin = {};  ///< Only of a kernel of CUB or Thrust, whose own lines say little.

  int block_size() const { return block_shape.x * block_shape.y * block_shape.z; }
  int cluster_size() const { return cluster_shape.x * cluster_shape.y * cluster_shape.z; }
  std::size_t blocks() const { return std::size_t{shape.x} * shape.y * shape.z; }
};

struct BlockRange {
  std::size_t first = 0, count = -1;
};

/// Runs as part of the current work. Returns false if a fault has ended it early.
bool run_grid(const Grid& grid, BlockRange range = {});

const Grid& running_grid();

/// Of a grid with more than `most` blocks, only about so many are checked. Zero means all.
struct Sampling {
  std::size_t most = 0;
  std::uint64_t blocks = 0, unchecked_blocks = 0;  ///< So far.
};

inline constinit Sampling sampling;

}  // namespace kassay::emulator
