// The two windows with which a point is spread along one axis of a periodic grid.
#pragma once

#include <cmath>
#include <numbers>

#include "kassay/view.hpp"

namespace kassay::nufft {

inline constexpr double pi = std::numbers::pi, two_pi = 2 * pi;

/// Where a point's window begins.
struct Footprint {
  int start;      ///< Its first node, wrapped into the grid.
  double offset;  ///< From the point to that node, in cells. It is negative.
};

constexpr int wrapped(int node, int nodes) {
  node += node < 0 ? nodes : 0;
  const bool inside = static_cast<unsigned>(node) < static_cast<unsigned>(nodes);
  return inside ? node : (node % nodes + nodes) % nodes;
}

/// The same angle within a turn of 0. Unlike fmod by the double nearest to 2 pi, this does not
/// drift however far out x is.
KASSAY_HOST_DEVICE inline double within_a_turn(double x) {
  return std::abs(x) <= two_pi ? x : std::atan2(std::sin(x), std::cos(x));
}

/// exp(-distance^2 / 4 tau) on an even number of nodes (Greengard and Lee, 2004).
struct Gaussian {
  int nodes, width;
  double decay;       ///< A weight is exp(-decay cells^2).
  double ratio_step;  ///< From one ratio of neighbouring weights to the next.
  /// Fast Gaussian gridding: running products take the place of an exponential for each node.
  bool by_products;
  /// The spread kernels are defined with fmod, and the transforms with the true period.
  bool wraps_by_fmod;

  static Gaussian for_grid(Index nodes, Index nspread, double tau);
  static Gaussian for_modes(Index modes, double eps);

  KASSAY_HOST_DEVICE Footprint locate(double x) const {
    double u = std::abs(x) < two_pi ? x : wraps_by_fmod ? std::fmod(x, two_pi) : within_a_turn(x);
    u += u < 0 ? two_pi : 0;
    const double cells = u < two_pi ? u / (two_pi / nodes) : 0;
    const int first = static_cast<int>(cells) + 1 - width / 2;
    return {wrapped(first, nodes), first - cells};
  }

  class Weights {
   public:
    KASSAY_HOST_DEVICE void set(const Gaussian& window, double offset) {
      offset_ = offset;
      if (!window.by_products) return;
      first_ = std::exp(-window.decay * offset * offset);
      first_ratio_ = std::exp(-window.decay * (2 * offset + 1));
    }

    /// Calls body(weight) for each node in turn.
    template <class Body>
    KASSAY_HOST_DEVICE void for_each(const Gaussian& window, const Body& body) const {
      double product = first_, ratio = first_ratio_;
      for (int j = 0; j < window.width; ++j) {
        body(window.by_products ? product
                                : std::exp(-window.decay * (offset_ + j) * (offset_ + j)));
        product *= ratio;
        ratio *= window.ratio_step;
      }
    }

   private:
    double offset_ = 0, first_ = 0, first_ratio_ = 0;
  };

  /// The factor by which spreading and the FFT multiply mode k.
  KASSAY_HOST_DEVICE double transform(Index k) const {
    const double frequency = pi * static_cast<double>(k) / nodes;
    return std::sqrt(pi / decay) * std::exp(-frequency * frequency / decay);
  }
};

/// exp(beta (sqrt(1 - z^2) - 1)), which needs half the Gaussian's nodes on each axis (Barnett,
/// Magland and af Klinteberg, 2019).
struct Semicircle {
  static constexpr int widest = 16;

  int nodes, width;
  double beta;

  static Semicircle for_modes(Index modes, double eps);

  KASSAY_HOST_DEVICE Footprint locate(double x) const {
    const double cells = within_a_turn(x) * (nodes / two_pi);
    const double first = std::ceil(cells - 0.5 * width);
    return {wrapped(static_cast<int>(first), nodes), first - cells};
  }

  double weight(double cells) const {
    const double z = cells * (2.0 / width);
    return std::exp(beta * (std::sqrt(std::fmax(1 - z * z, 0.0)) - 1));
  }

  /// With z = sin(angle) the integrand is smooth, and at the end negligible, so the midpoint rule
  /// converges as fast as Gauss-Legendre and needs no table.
  KASSAY_HOST_DEVICE double transform(Index k) const {
    constexpr int samples = 32;
    constexpr double step = pi / 2 / samples;
    const double frequency = pi * width * static_cast<double>(k) / nodes;
    double sum = 0;
    for (int i = 0; i < samples; ++i) {
      const double z = std::sin((i + 0.5) * step), height = std::cos((i + 0.5) * step);
      sum += std::exp(beta * (height - 1)) * std::cos(frequency * z) * height;
    }
    return width * step * sum;
  }
};

}  // namespace kassay::nufft
