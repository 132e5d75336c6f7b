// What the passes over a batch of particles hand to each other.
#pragma once

#include <cstdint>

#include "kernels/pic/fused/cpu/slab_cache.hpp"

namespace kassay::pic::fused {

/// Small enough that all of a batch's arrays stay in the first-level cache.
inline constexpr int batch_size = 64;

/// One value per particle.
struct alignas(64) Column {
  double of[batch_size];
};

/// Consecutive particles. The count is a multiple of the vector width.
struct Batch {
  Index first;
  int count;
};

/// A batch's Locations, and the positions that they came from.
struct Locations {
  const double *x, *y, *z;
  Column radius, cos, sin, z_fraction, r_fraction;
  Column r_bump;  ///< t (1 - t) of the radial fraction t
  // Padded, so that a vector can be loaded from any particle on.
  alignas(64) std::int32_t z_node[batch_size + 16] = {};  ///< Meaningless outside the box
  alignas(64) std::int32_t r_node[batch_size + 16] = {};
};

struct alignas(64) Gathered {
  Four transverse[batch_size];  ///< Er, Et, Br, Bt
  Four axial[batch_size];       ///< Ez and Bz, each in two parts: lanes 0 + 2 and 1 + 3
};

}  // namespace kassay::pic::fused
