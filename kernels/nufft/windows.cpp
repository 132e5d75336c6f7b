#include "kernels/nufft/windows.hpp"

#include <algorithm>

namespace kassay::nufft {
namespace {

/// The next even size with no prime factor above 5, for a fast FFT.
int smooth_size(Index least) {
  for (Index size = least + least % 2;; size += 2) {
    Index rest = size;
    for (const int prime : {2, 3, 5}) {
      while (rest % prime == 0) rest /= prime;
    }
    if (rest == 1) return static_cast<int>(size);
  }
}

}  // namespace

Gaussian Gaussian::for_grid(Index nodes, Index nspread, double tau) {
  const double spacing = two_pi / nodes;
  // The bound keeps a weight at distance 0 from being exp(infinity times 0).
  const double decay = std::min(spacing * spacing / (4 * tau), 1e300);
  // Beyond these, the products would gather too many roundings, or underflow.
  const bool by_products = nspread <= 16 && decay * nspread * nspread <= 50;
  return {.nodes = static_cast<int>(nodes),
          .width = static_cast<int>(2 * nspread),
          .decay = decay,
          .ratio_step = std::exp(-2 * decay),
          .by_products = by_products,
          .wraps_by_fmod = true};
}

Gaussian Gaussian::for_modes(Index modes, double eps) {
  const Index oversampling = eps <= 1e-11 ? 3 : 2;  // The correction then amplifies rounding less.
  const auto nspread = static_cast<Index>(
      std::ceil(-std::log(eps) * (oversampling - 0.5) / (pi * (oversampling - 1))));
  const int nodes = smooth_size(std::max(oversampling * modes, 2 * nspread));
  Gaussian window = for_grid(nodes, nspread, pi * nspread / (nodes * (nodes - 0.5 * modes)));
  window.wraps_by_fmod = false;
  return window;
}

Semicircle Semicircle::for_modes(Index modes, double eps) {
  const int width = std::clamp(static_cast<int>(std::ceil(-std::log10(eps))) + 1, 3, widest);
  const double beta_per_node = width == 3 ? 2.26 : width == 4 ? 2.38 : 2.30;
  return {smooth_size(2 * std::max<Index>(modes, width)), width, beta_per_node * width};
}

}  // namespace kassay::nufft
