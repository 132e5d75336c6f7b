// y = 2 x, with the mistakes that end a process, never end, or leave nothing to compare.
#pragma once

namespace kassay::unruly {

enum class Mistake {
  none,
  prints,
  exits_with_0,
  exits_with_1,
  exits_quickly,
  exits_at_once,
  follows_null,
  asserts,
  divides_by_0,
  recurses,
  throws,
  throws_invalid,
  throws_int,
  loops,
  sleeps,
  wrong_when_large,
  cannot_launch_when_large,
  refuses_odd_addresses,
  has_small_blocks,
  has_small_blocks_and_exits,
};

/// Most mistakes need more than 50 elements, so that a check passes before one fails.
void scale(const double* x, double* y, int n, int block, Mistake mistake);

}  // namespace kassay::unruly
