// PTX's special registers, and what threads do together.
#pragma once

#include "../clusters.hpp"
#include "../cooperation.hpp"
#include "../lanes.hpp"
#include "../matrices.hpp"
#include "memory.hpp"

namespace kassay::emulator::ptx {

__device__ u32 multiprocessors();

__device__ inline u32 lane() { return Lanes::own_lane(); }

/// Blocks go to the multiprocessors in turn.
__device__ inline u32 multiprocessor() { return block_in_grid() % multiprocessors(); }

/// `bounds` has the last lane of a segment, and above that the bits that number the segments.
template <Dot Mode>
__device__ Registers<2> shfl(u32 value, u32 operand, u32 bounds, u32 mask) {
  const int own = lane(), amount = operand % 32, segment = bounds >> 8 & 31;
  const int first = own & segment, last = first | (bounds & 31 & ~segment);
  const int source = Mode == Dot::up     ? own - amount
                     : Mode == Dot::down ? own + amount
                     : Mode == Dot::bfly ? own ^ amount
                                         : first | (amount & ~segment);
  const bool is_inside = Mode == Dot::up ? source >= last : source <= last;
  return {{shuffle<WarpOperation::index>(mask, value, is_inside ? source : own, 32), is_inside}};
}

template <class T>
__device__ u32 match_any(Same<T> value, u32 mask) {
  return __match_any_sync(mask, value);
}
template <class T>
__device__ Registers<2> match_all(Same<T> value, u32 mask) {
  int are_equal = 0;
  return {{__match_all_sync(mask, value, &are_equal), are_equal}};
}

template <class T, Dot... M>
__device__ T redux(Same<T> value, u32 mask) {
  const Lanes lanes{__ballot_sync(mask, 1)};
  return lanes.reduce(value, [](T a, T b) { return updated<T, M...>(a, b, {}); });
}

__device__ inline Registers<2> elect(u32 mask) {
  const u32 leader = __builtin_ctz(__ballot_sync(mask, 1));
  return {{leader, leader == lane()}};
}

/// A barrier for the whole block. Returns the number of votes. Line 0 matches only itself.
__device__ inline int bar(u32 number, bool vote = false, int line = __builtin_LINE()) {
  if (number == 0) return synchronise_block(line, vote);
  return meet_at_barrier(number, threads_in_block(), true, vote);
}

template <Dot... M>
__device__ u64 arrive(u64 barrier, u32 arrivals, bool drops_out, u32 expected_bytes = 0) {
  if (expected_bytes != 0) expect_at_mbarrier(pointer<M...>(barrier), expected_bytes);
  return arrive_at_mbarrier(pointer<M...>(barrier), arrivals, drops_out);
}

template <Dot... M>
inline constexpr int matrices_of = has<M...>(Dot::x4)   ? 4
                                   : has<M...>(Dot::x2) ? 2
                                                        : 1;

/// Visits the caller's two elements of each 8 x 8 matrix, whose rows are given by 8 lanes. The warp
/// acts as one, so its lanes are ordered before and after.
template <Dot... M, class Visit>
__device__ void visit_matrices(u64 own_row, Visit visit) {
  __syncwarp();
  for (int matrix = 0; matrix < matrices_of<M...>; ++matrix) {
    for (int i = 0; i < 2; ++i) {
      Place place = place_of(i, lane(), 8, 2);
      if (has<M...>(Dot::trans)) place = {place.column, place.row};
      const u64 row = __shfl_sync(~0U, own_row, 8 * matrix + place.row);
      visit(static_cast<Vector<u16, 8>*>(pointer<M...>(row))->at[place.column], matrix, 16 * i);
    }
  }
  __syncwarp();
}

template <Dot... M>
__device__ Registers<matrices_of<M...>> ldmatrix(u64 row) {
  Registers<matrices_of<M...>> result{};
  visit_matrices<M...>(row, [&](const u16& element, int matrix, int shift) {
    result.at[matrix].bits |= u64{element} << shift;
  });
  return result;
}

template <Dot... M, class... Words>
__device__ void stmatrix(u64 row, Words... words) {
  const u32 pairs[] = {as<u32>(words)...};
  visit_matrices<M...>(
      row, [&](u16& element, int matrix, int shift) { element = pairs[matrix] >> shift; });
}

__device__ inline u32 movmatrix(u32 pair) {
  u32 transposed = 0;
  for (int i = 0; i < 2; ++i) {
    const Place place = place_of(i, lane(), 8, 2);
    const u32 theirs = __shfl_sync(~0U, pair, place.column * 4 + place.row / 2);
    transposed |= (theirs >> place.row % 2 * 16 & 0xFFFF) << 16 * i;
  }
  return transposed;
}

/// `Word` is the type of the registers.
template <class Word>
struct Fragment {
  Word words[8];

  template <class... Words>
  __device__ Fragment(Words... given) : words{as<Word>(given)...} {}
};

template <class Word>
__device__ Registers<8> mma(const MatrixProduct& product, Fragment<Word> a, Fragment<Word> b,
                            Fragment<Word> c) {
  multiply_in_warp(product, c.words, a.words, b.words, c.words);
  Registers<8> d;
  for (int i = 0; i < 8; ++i) d.at[i] = c.words[i];
  return d;
}

}  // namespace kassay::emulator::ptx
