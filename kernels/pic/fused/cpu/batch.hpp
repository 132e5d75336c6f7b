// What the passes over a batch of particles hand to each other.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "kernels/pic/particles/shape.hpp"

namespace kassay::pic::fused {

/// Small enough that all of a batch's arrays stay in the first-level cache.
inline constexpr int batch_size = 64;

/// The particles that a pass takes at a time: one cache line of each array.
inline constexpr int lanes = 8;

/// One value per particle. It is padded, so that a vector can start at any particle.
struct alignas(64) Column {
  double of[batch_size + lanes] = {};
};

/// One value for each of four nodes.
struct alignas(32) Four {
  double lane[4];
};

/// Consecutive particles. The count is a multiple of `lanes`.
struct Batch {
  Index first;
  int count;
};

/// Adding this to a small number rounds it to an integer, which the sum's low bits then hold.
inline constexpr double integer_bias = 0x1.8p52;

/// A batch's Locations, and the positions that they came from.
struct Locations {
  /// A cell's key is integer_bias + z node * 2^r_bits + r node.
  static constexpr int r_bits = 24;

  const double *x = nullptr, *y = nullptr, *z = nullptr;
  Column radius, z_fraction, r_fraction, key;
  Column angle[2];  ///< Its cosine and sine
  /// Bit i is set if particle i is the last of a run of consecutive particles in one cell.
  std::uint64_t run_ends = 0;

  static constexpr bool fits(const Grid& grid) {
    return grid.Nr < Index{1} << r_bits && grid.Nz < Index{1} << (51 - r_bits);
  }

  /// Whether the key holds the nodes. If it does not, z_node is at least outside the box.
  bool is_near(Index i) const { return std::abs(key.of[i] - integer_bias) < 0x1p51; }

  /// It is not wrapped into the box.
  Index z_node(Index i) const {
    return (bits(key.of[i]) >> r_bits) - (bits(integer_bias) >> r_bits);
  }
  Index r_node(Index i) const { return bits(key.of[i]) % (1 << r_bits); }

  /// How many particles, from i on, are in its run.
  Index run_length(Index i) const { return __builtin_ctzll(run_ends >> i) + 1; }

 private:
  static constexpr std::uint64_t bits(double value) { return std::bit_cast<std::uint64_t>(value); }
};

/// Each particle's E and B, scaled as the FieldCache has them.
struct Gathered {
  Four transverse[batch_size];  ///< Er, Et, Br, Bt
  Four axial[batch_size];       ///< Ez and Bz, and then what is still to be added to each
};

}  // namespace kassay::pic::fused
