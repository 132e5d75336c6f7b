#pragma once

#include "kassay/context.hpp"

namespace kassay::testing {

struct Scramble {
  Index rounds;
  InOut<std::uint64_t, "N, 48"> values;
};

constexpr void scramble_row(std::uint64_t* row, Index rounds) {
  std::uint64_t held[48];
  for (int k = 0; k < 48; ++k) held[k] = row[k];
  for (Index round = 0; round < rounds; ++round) {
    for (int k = 0; k < 48; ++k) held[k] += held[(k + 7) % 48] >> 3;
  }
  for (int k = 0; k < 48; ++k) row[k] = held[k];
}

Kernel<Scramble> scramble, scramble_in_largest_blocks;

}  // namespace kassay::testing
