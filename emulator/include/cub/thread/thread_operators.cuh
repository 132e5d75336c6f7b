// The operators that CUB's reductions and scans take.
#pragma once

#include "../../cuda/functional"

inline namespace kassay_emulated {
namespace cub {

// CUDA 13 has dropped these three names.
using Sum = std::plus<>;
using Max = cuda::maximum<>;
using Min = cuda::minimum<>;

template <class Key, class Value>
struct KeyValuePair {
  Key key;
  Value value;
};

/// Of equal values, these two prefer the smaller key.
struct ArgMax {
  template <class Pair>
  constexpr Pair operator()(const Pair& a, const Pair& b) const {
    return b.value > a.value || (a.value == b.value && b.key < a.key) ? b : a;
  }
};

struct ArgMin {
  template <class Pair>
  constexpr Pair operator()(const Pair& a, const Pair& b) const {
    return b.value < a.value || (a.value == b.value && b.key < a.key) ? b : a;
  }
};

}  // namespace cub
}  // namespace kassay_emulated
