#include "kernels/nufft/polynomials.hpp"

#include <vector>

namespace kassay::nufft {

// Interpolates at the Chebyshev points, by the algorithm of Bjorck and Pereyra.
Polynomials::Polynomials(int width, double beta) : terms(width + 2) {
  const Semicircle window{.width = width, .beta = beta};
  std::vector<double> points(terms), c(terms);
  for (int i = 0; i < terms; ++i) points[i] = std::cos(pi * (i + 0.5) / terms);
  for (int node = 0; node < width; ++node) {
    for (int i = 0; i < terms; ++i) c[i] = window.weight((points[i] - (width - 1)) / 2 + node);
    for (int k = 1; k < terms; ++k) {
      for (int i = terms - 1; i >= k; --i) c[i] = (c[i] - c[i - 1]) / (points[i] - points[i - k]);
    }
    for (int k = terms - 2; k >= 0; --k) {
      for (int i = k; i < terms - 1; ++i) c[i] -= points[k] * c[i + 1];
    }
    for (int power = 0; power < terms; ++power) coefficients[power][node] = c[power];
  }
}

}  // namespace kassay::nufft
