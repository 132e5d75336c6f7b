// The costly steps of cuRAND's generators.
#include "emulator/include/emulated/generators.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <deque>
#include <mutex>

namespace kassay::emulator {
namespace {

/// Applies a linear step `count` times 2^`log_stride` times, by the squares of its matrix.
template <class Step>
void leap(typename Step::State& state, unsigned long long count, int log_stride) {
  // Never destroyed, since static objects may draw numbers.
  static auto& squares = *new std::deque<Step>{Step::single()};
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  for (; count != 0; count &= count - 1) {
    const std::size_t power = log_stride + std::countr_zero(count);
    while (squares.size() <= power) squares.push_back(squares.back().squared());
    state = squares[power](state);
  }
}

/// A matrix over the bits of the xorshift, as the image of each.
struct BitStep {
  using State = std::array<unsigned, 5>;

  static BitStep single() {
    BitStep step;
    for (int bit = 0; bit < 160; ++bit) {
      Xorwow state = {};
      state.v[bit / 32] = 1U << bit % 32;
      next(state);
      step.images[bit] = std::to_array(state.v);
    }
    return step;
  }

  BitStep squared() const {
    BitStep twice;
    std::ranges::transform(images, twice.images.begin(), std::cref(*this));
    return twice;
  }

  State operator()(const State& state) const {
    State sum = {};
    for (int word = 0; word < 5; ++word) {
      for (unsigned bits = state[word]; bits != 0; bits &= bits - 1) {
        for (int i = 0; i < 5; ++i) sum[i] ^= images[32 * word + std::countr_zero(bits)][i];
      }
    }
    return sum;
  }

  std::array<State, 160> images;
};

/// The same for one of the two recurrences of MRG32k3a, whose coefficients are oldest first.
template <std::uint64_t Modulus, long long... Coefficients>
struct ModularStep {
  using State = std::array<unsigned, 3>;

  static ModularStep single() {
    const State last = {static_cast<unsigned>((Coefficients + Modulus) % Modulus)...};
    return {{{{0, 0, last[0]}, {1, 0, last[1]}, {0, 1, last[2]}}}};
  }

  ModularStep squared() const {
    return {{(*this)(images[0]), (*this)(images[1]), (*this)(images[2])}};
  }

  State operator()(const State& state) const {
    State sum = {};
    for (int j = 0; j < 3; ++j) {
      for (int i = 0; i < 3; ++i)
        sum[i] = (sum[i] + std::uint64_t{images[j][i]} * state[j]) % Modulus;
    }
    return sum;
  }

  std::array<State, 3> images;
};

template <class Step, std::size_t Size>
void leap_words(unsigned (&words)[Size], unsigned long long count, int log_stride) {
  auto state = std::to_array(words);
  leap<Step>(state, count, log_stride);
  std::ranges::copy(state, words);
}

}  // namespace

void skip_copy(Xorwow& state, unsigned long long count, int log_stride) {
  leap_words<BitStep>(state.v, count, log_stride);
  if (log_stride < 32) state.d += 362437 * static_cast<unsigned>(count << log_stride);
}

void skip_copy(Mrg32k3a& state, unsigned long long count, int log_stride) {
  leap_words<ModularStep<mrg_m1, mrg_a13, mrg_a12, 0>>(state.s1, count, log_stride);
  leap_words<ModularStep<mrg_m2, mrg_a23, 0, mrg_a21>>(state.s2, count, log_stride);
}

uint4 philox_block(uint4 counter, uint2 key) {
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * counter.x,
                        second = std::uint64_t{0xCD9E8D57} * counter.z;
    counter = make_uint4((second >> 32) ^ counter.y ^ key.x, second,
                         (first >> 32) ^ counter.w ^ key.y, first);
    key = {key.x + 0x9E3779B9, key.y + 0xBB67AE85};
  }
  return counter;
}

}  // namespace kassay::emulator
