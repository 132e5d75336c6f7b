// The generators behind cuRAND, from their authors' papers, seeded as cuRAND seeds them.
// No state has padding, since programs copy states whole.
#pragma once

#include "../vector_types.h"
#include "keywords.hpp"

namespace kassay {  // NOLINT(modernize-concat-nested-namespaces)
namespace emulator {

/// The second number of the last pair that the Box-Muller transform made, if it is unused.
struct Spares {
  int has_float, has_double;
  float spare_float, unused;
  double spare_double;
};

/// Marsaglia, "Xorshift RNGs" (2003). Subsequences are 2^67 apart.
struct Xorwow {
  unsigned d, v[5];
  Spares spares;
};

/// L'Ecuyer, "Good parameters and implementations for combined multiple recursive random number
/// generators" (1999). Subsequences are 2^76 apart.
struct Mrg32k3a {
  unsigned s1[3], s2[3];
  Spares spares;
};

/// Salmon et al., "Parallel random numbers: as easy as 1, 2, 3" (2011), with 10 rounds.
struct Philox {
  uint4 ctr, output;
  uint2 key;
  Spares spares;
  unsigned long long used, unused;  ///< `used` counts the words of `output` that are spent.
};

template <class Word>
struct Sobol {
  Word i, x, c;
  Word direction_vectors[8 * sizeof(Word)];
};

// These are not checked, so give them a local copy. Each skips `count` times 2^`log_stride` steps.
__host__ __device__ void skip_copy(Xorwow& state, unsigned long long count, int log_stride);
__host__ __device__ void skip_copy(Mrg32k3a& state, unsigned long long count, int log_stride);

[[gnu::const]] __host__ __device__ uint4 philox_block(uint4 counter, uint2 key);

[[gnu::const]] __host__ __device__ double inverse_erfc(double y);

constexpr long long mrg_m1 = 4294967087, mrg_m2 = 4294944443;
constexpr long long mrg_a12 = 1403580, mrg_a13 = -810728, mrg_a21 = 527612, mrg_a23 = -1370589;

#define KASSAY_INLINE static __inline__ __host__ __device__

template <class State>
KASSAY_INLINE void skip(State& state, unsigned long long count, int log_stride) {
  State copy = state;
  skip_copy(copy, count, log_stride);
  state = copy;
}

KASSAY_INLINE unsigned next(Xorwow& state) {
  const unsigned first = state.v[0] ^ (state.v[0] >> 2), last = state.v[4];
  state.v[0] = state.v[1];
  state.v[1] = state.v[2];
  state.v[2] = state.v[3];
  state.v[3] = last;
  state.v[4] = last ^ (last << 4) ^ first ^ (first << 1);
  state.d += 362437;
  return state.v[4] + state.d;
}

KASSAY_INLINE Xorwow seed_xorwow(unsigned long long seed) {
  const unsigned low = 1099087573U * (static_cast<unsigned>(seed) ^ 0xaad26b49U);
  const unsigned high = 2591861531U * (static_cast<unsigned>(seed >> 32) ^ 0xf7dcefddU);
  return {6615241 + low + high,
          {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
          {}};
}

/// From 1 to `mrg_m1`.
KASSAY_INLINE unsigned next(Mrg32k3a& state) {
  const long long first =
      ((mrg_a12 * state.s1[1] + mrg_a13 * state.s1[0]) % mrg_m1 + mrg_m1) % mrg_m1;
  const long long second =
      ((mrg_a21 * state.s2[2] + mrg_a23 * state.s2[0]) % mrg_m2 + mrg_m2) % mrg_m2;
  state.s1[0] = state.s1[1];
  state.s1[1] = state.s1[2];
  state.s1[2] = static_cast<unsigned>(first);
  state.s2[0] = state.s2[1];
  state.s2[1] = state.s2[2];
  state.s2[2] = static_cast<unsigned>(second);
  return static_cast<unsigned>(first > second ? first - second : first - second + mrg_m1);
}

KASSAY_INLINE Mrg32k3a seed_mrg32k3a(unsigned long long seed) {
  const long long low = seed == 0 ? 1 : static_cast<unsigned>(seed) ^ 0x55555555U;
  const long long high = seed == 0 ? 1 : static_cast<unsigned>(seed >> 32) ^ 0xaaaaaaaaU;
  const auto word = [](long long factor, long long modulus) {
    return static_cast<unsigned>(12345 * factor % modulus);
  };
  return {{word(low, mrg_m1), word(high, mrg_m1), word(low, mrg_m1)},
          {word(high, mrg_m2), word(low, mrg_m2), word(high, mrg_m2)},
          {}};
}

/// Adds to the low and high halves of the counter.
KASSAY_INLINE void advance(Philox& state, unsigned long long blocks,
                           unsigned long long subsequences) {
  const uint4 old = state.ctr;
  const unsigned long long low = (static_cast<unsigned long long>(old.y) << 32 | old.x) + blocks;
  const unsigned long long high =
      (static_cast<unsigned long long>(old.w) << 32 | old.z) + subsequences + (low < blocks);
  const uint4 counter = make_uint4(low, low >> 32, high, high >> 32);
  state.ctr = counter;
  state.output = philox_block(counter, make_uint2(state.key.x, state.key.y));
}

KASSAY_INLINE unsigned next(Philox& state) {
  const unsigned long long used = state.used;
  const unsigned word = used == 0   ? state.output.x
                        : used == 1 ? state.output.y
                        : used == 2 ? state.output.z
                                    : state.output.w;
  state.used = (used + 1) % 4;
  if (used == 3) advance(state, 1, 0);
  return word;
}

/// In the order of a Gray code, so that one direction changes at each step.
template <class Word>
KASSAY_INLINE Word next(Sobol<Word>& state) {
  const Word point = state.x, index = ++state.i;
  state.x ^= state.direction_vectors[index == 0 ? 8 * sizeof(Word) - 1 : __builtin_ctzll(index)];
  return point;
}

template <class Word>
KASSAY_INLINE void seek(Sobol<Word>& state, Word index) {
  Word point = state.c;
  for (Word code = index ^ (index >> 1); code != 0; code &= code - 1)
    point ^= state.direction_vectors[__builtin_ctzll(code)];
  state.i = index;
  state.x = point;
}

#undef KASSAY_INLINE

}  // namespace emulator
}  // namespace kassay
