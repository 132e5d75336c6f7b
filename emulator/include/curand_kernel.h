// The supported part of cuRAND's API for device code. Host code can use it too.
#pragma once
#define CURAND_KERNEL_H_

#include <math.h>

#include "curand.h"
#include "emulated/generators.hpp"

// They are structs of these names, since programs declare them ahead.
typedef struct curandStateXORWOW : kassay::emulator::Xorwow {
} curandStateXORWOW_t, curandState_t, curandState;
typedef struct curandStateMRG32k3a : kassay::emulator::Mrg32k3a {
} curandStateMRG32k3a_t;
typedef struct curandStatePhilox4_32_10 : kassay::emulator::Philox {
} curandStatePhilox4_32_10_t;
typedef struct curandStateSobol32 : kassay::emulator::Sobol<unsigned> {
} curandStateSobol32_t;
typedef struct curandStateSobol64 : kassay::emulator::Sobol<unsigned long long> {
} curandStateSobol64_t;
typedef struct curandStateScrambledSobol32 : kassay::emulator::Sobol<unsigned> {
} curandStateScrambledSobol32_t;
typedef struct curandStateScrambledSobol64 : kassay::emulator::Sobol<unsigned long long> {
} curandStateScrambledSobol64_t;

#define KASSAY_INLINE static __inline__ __host__ __device__

// Skipping and seeding.

KASSAY_INLINE void skipahead(unsigned long long count, kassay::emulator::Xorwow* state) {
  skip(*state, count, 0);
}
KASSAY_INLINE void skipahead_sequence(unsigned long long count, kassay::emulator::Xorwow* state) {
  skip(*state, count, 67);
}
KASSAY_INLINE void skipahead(unsigned long long count, kassay::emulator::Mrg32k3a* state) {
  skip(*state, count, 0);
}
KASSAY_INLINE void skipahead_subsequence(unsigned long long count,
                                         kassay::emulator::Mrg32k3a* state) {
  skip(*state, count, 76);
}
KASSAY_INLINE void skipahead_sequence(unsigned long long count, kassay::emulator::Mrg32k3a* state) {
  skip(*state, count, 127);
}
KASSAY_INLINE void skipahead(unsigned long long count, kassay::emulator::Philox* state) {
  const unsigned long long used = state->used + count % 4;
  state->used = used % 4;
  advance(*state, count / 4 + used / 4, 0);
}
KASSAY_INLINE void skipahead_sequence(unsigned long long count, kassay::emulator::Philox* state) {
  advance(*state, 0, count);
}
template <class Word>
KASSAY_INLINE void skipahead(unsigned long long count, kassay::emulator::Sobol<Word>* state) {
  seek(*state, static_cast<Word>(state->i + count));
}

KASSAY_INLINE void curand_init(unsigned long long seed, unsigned long long subsequence,
                               unsigned long long offset, kassay::emulator::Xorwow* state) {
  kassay::emulator::Xorwow fresh = kassay::emulator::seed_xorwow(seed);
  skipahead_sequence(subsequence, &fresh);
  skipahead(offset, &fresh);
  *state = fresh;
}
KASSAY_INLINE void curand_init(unsigned long long seed, unsigned long long subsequence,
                               unsigned long long offset, kassay::emulator::Mrg32k3a* state) {
  kassay::emulator::Mrg32k3a fresh = kassay::emulator::seed_mrg32k3a(seed);
  skipahead_subsequence(subsequence, &fresh);
  skipahead(offset, &fresh);
  *state = fresh;
}
KASSAY_INLINE void curand_init(unsigned long long seed, unsigned long long subsequence,
                               unsigned long long offset, kassay::emulator::Philox* state) {
  kassay::emulator::Philox fresh = {{}, {}, make_uint2(seed, seed >> 32), {}, offset % 4, 0};
  advance(fresh, offset / 4, subsequence);
  *state = fresh;
}
template <class Word>
KASSAY_INLINE void curand_init(const Word* directions, unsigned long long scramble,
                               unsigned long long offset, kassay::emulator::Sobol<Word>* state) {
  for (unsigned i = 0; i < 8 * sizeof(Word); ++i) state->direction_vectors[i] = directions[i];
  state->c = static_cast<Word>(scramble);
  seek(*state, static_cast<Word>(offset));
}
template <class Word>
KASSAY_INLINE void curand_init(const Word* directions, unsigned long long offset,
                               kassay::emulator::Sobol<Word>* state) {
  curand_init(directions, 0, offset, state);
}

// Bits.

template <class State>
KASSAY_INLINE auto curand(State* state) -> decltype(next(*state)) {
  return next(*state);
}
KASSAY_INLINE unsigned curand(curandStateMRG32k3a* state) {
  return static_cast<unsigned>(next(*state) * 1.000000048662);
}
KASSAY_INLINE uint4 curand4(curandStatePhilox4_32_10* state) {
  return {next(*state), next(*state), next(*state), next(*state)};
}

// Uniform numbers, which may be 1 but are never 0.

namespace kassay {  // NOLINT(modernize-concat-nested-namespaces)
namespace emulator {

constexpr double per_word = 1.0 / 4294967296.0, per_53_bits = per_word / 2097152.0;

KASSAY_INLINE float to_float(unsigned word) {
  return static_cast<float>(word) * float{per_word} + float{per_word / 2};
}
KASSAY_INLINE float to_float(unsigned long long word) {
  return to_float(static_cast<unsigned>(word >> 32));
}
KASSAY_INLINE double to_double(unsigned word) { return word * per_word + per_word; }
KASSAY_INLINE double to_double(unsigned long long word) {
  return static_cast<double>(word >> 11) * per_53_bits + per_53_bits / 2;
}

template <class State>
KASSAY_INLINE double next_53_bits(State& state) {
  const unsigned long long low = next(state), high = next(state);
  return static_cast<double>(low ^ (high << 21)) * per_53_bits + per_53_bits / 2;
}

template <class Pair, class Real>
KASSAY_INLINE Pair box_muller(Real first, Real second) {
  const Real radius = ::sqrt(-2 * ::log(first)), angle = static_cast<Real>(2 * M_PI) * second;
  return {radius * ::sin(angle), radius * ::cos(angle)};
}

}  // namespace emulator
}  // namespace kassay

template <class State>
KASSAY_INLINE float curand_uniform(State* state) {
  return kassay::emulator::to_float(next(*state));
}
template <class State>
KASSAY_INLINE double curand_uniform_double(State* state) {
  return kassay::emulator::to_double(next(*state));
}
KASSAY_INLINE double curand_uniform_double(curandStateXORWOW* state) {
  return next_53_bits(*state);
}
KASSAY_INLINE double curand_uniform_double(curandStateMRG32k3a* state) {
  return next(*state) * 2.3283065498378288e-10;
}
KASSAY_INLINE float curand_uniform(curandStateMRG32k3a* state) {
  return static_cast<float>(curand_uniform_double(state));
}
KASSAY_INLINE float4 curand_uniform4(curandStatePhilox4_32_10* state) {
  return {curand_uniform(state), curand_uniform(state), curand_uniform(state),
          curand_uniform(state)};
}
KASSAY_INLINE double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
  return {next_53_bits(*state), next_53_bits(*state)};
}

// Normal numbers: in pairs from a pseudo-random state, and by inversion from a quasi-random one.

template <class State>
KASSAY_INLINE float2 curand_normal2(State* state) {
  const float first = curand_uniform(state);
  return kassay::emulator::box_muller<float2>(first, curand_uniform(state));
}
template <class State>
KASSAY_INLINE double2 curand_normal2_double(State* state) {
  const double first = next_53_bits(*state);
  return kassay::emulator::box_muller<double2>(first, next_53_bits(*state));
}
KASSAY_INLINE double2 curand_normal2_double(curandStateMRG32k3a* state) {
  const double first = curand_uniform_double(state);
  return kassay::emulator::box_muller<double2>(first, curand_uniform_double(state));
}
KASSAY_INLINE float4 curand_normal4(curandStatePhilox4_32_10* state) {
  const float2 first = curand_normal2(state), second = curand_normal2(state);
  return {first.x, first.y, second.x, second.y};
}

template <class State>
KASSAY_INLINE auto curand_normal(State* state) -> decltype(state->spares.spare_float) {
  state->spares.has_float ^= 1;
  if (state->spares.has_float == 0) return state->spares.spare_float;
  const float2 pair = curand_normal2(state);
  state->spares.spare_float = pair.y;
  return pair.x;
}
template <class State>
KASSAY_INLINE auto curand_normal_double(State* state) -> decltype(state->spares.spare_double) {
  state->spares.has_double ^= 1;
  if (state->spares.has_double == 0) return state->spares.spare_double;
  const double2 pair = curand_normal2_double(state);
  state->spares.spare_double = pair.y;
  return pair.x;
}
template <class Word>
KASSAY_INLINE double curand_normal_double(kassay::emulator::Sobol<Word>* state) {
  // The middle of the word's interval, counted from the nearer end so that it never rounds to 1.
  const Word word = next(*state);
  const bool is_high = word > static_cast<Word>(~word);
  const double tail = ::ldexp(static_cast<double>(is_high ? static_cast<Word>(~word) : word) + 0.5,
                              -8 * int{sizeof word});
  return (is_high ? M_SQRT2 : -M_SQRT2) * kassay::emulator::inverse_erfc(2 * tail);
}
template <class Word>
KASSAY_INLINE float curand_normal(kassay::emulator::Sobol<Word>* state) {
  return static_cast<float>(curand_normal_double(state));
}

template <class State>
KASSAY_INLINE float curand_log_normal(State* state, float mean, float deviation) {
  return expf(mean + deviation * curand_normal(state));
}
template <class State>
KASSAY_INLINE double curand_log_normal_double(State* state, double mean, double deviation) {
  return exp(mean + deviation * curand_normal_double(state));
}

#undef KASSAY_INLINE
