#include "reference/nufft.hpp"

#include <numbers>
#include <vector>

#include "reference/maps.hpp"

namespace kassay::reference {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;

struct WindowNode {
  Index index;
  double weight;
};

std::vector<WindowNode> window(double x, Index n, Index nspread, double tau) {
  double u = std::fmod(x, two_pi);
  if (u < 0) u += two_pi;
  if (u >= two_pi) u = 0;
  const double h = two_pi / n;
  const Index m = static_cast<Index>(std::floor(u / h)) + 1;
  std::vector<WindowNode> nodes;
  for (Index l = m - nspread; l < m + nspread; ++l) {
    nodes.push_back({(l % n + n) % n, std::exp(-std::pow(u - l * h, 2) / (4 * tau))});
  }
  return nodes;
}

/// The same angle within one turn, so that its multiples keep their digits.
double reduced(double x) { return std::abs(x) <= two_pi ? x : std::arg(std::polar(1.0, x)); }

/// The phase of x in mode i of the `modes` on an axis.
double phase(double x, Index i, Index modes, Index sign) {
  const Index k = i - modes / 2;
  return static_cast<double>(sign * k) * reduced(x);
}

Eigen::ArrayXcd waves(double x, Index modes, Index sign) {
  return Eigen::ArrayXcd::NullaryExpr(
      modes, [&](Index i) { return std::polar(1.0, phase(x, i, modes, sign)); });
}

void add_outer_product(View<Complex, 2> f, const Eigen::ArrayXcd& down,
                       const Eigen::ArrayXcd& across) {
  for (Index i = 0; i < down.size(); ++i) table(f).row(i) += down[i] * across.transpose();
}

}  // namespace

void spread_2d(const Spread2d& a) {
  for (Index j = 0; j < a.c.size(); ++j) {
    const auto along_y = window(a.y[j], a.grid.extent(1), a.nspread, a.tau[1]);
    for (const auto [l1, g1] : window(a.x[j], a.grid.extent(0), a.nspread, a.tau[0])) {
      for (const auto [l2, g2] : along_y) number(a.grid(l1, l2)) += number(a.c[j]) * g1 * g2;
    }
  }
}

void spread_3d(const Spread3d& a) {
  for (Index j = 0; j < a.c.size(); ++j) {
    const auto along_y = window(a.y[j], a.grid.extent(1), a.nspread, a.tau[1]);
    const auto along_z = window(a.z[j], a.grid.extent(2), a.nspread, a.tau[2]);
    for (const auto [l1, g1] : window(a.x[j], a.grid.extent(0), a.nspread, a.tau[0])) {
      for (const auto [l2, g2] : along_y) {
        for (const auto [l3, g3] : along_z)
          number(a.grid(l1, l2, l3)) += number(a.c[j]) * g1 * g2 * g3;
      }
    }
  }
}

void nufft_2d(const Nufft2d& a) {
  flat(a.f) = 0;
  for (Index j = 0; j < a.c.size(); ++j) {
    add_outer_product(a.f, number(a.c[j]) * waves(a.x[j], a.n_modes[0], a.sign),
                      waves(a.y[j], a.n_modes[1], a.sign));
  }
}

void nufft_3d(const Nufft3d& a) {
  flat(a.f) = 0;
  for (Index j = 0; j < a.c.size(); ++j) {
    const Eigen::ArrayXcd along_x = number(a.c[j]) * waves(a.x[j], a.n_modes[0], a.sign);
    const Eigen::ArrayXcd along_y = waves(a.y[j], a.n_modes[1], a.sign);
    const Eigen::ArrayXcd along_z = waves(a.z[j], a.n_modes[2], a.sign);
    for (Index i = 0; i < along_x.size(); ++i)
      add_outer_product(a.f.slice(i), along_x[i] * along_y, along_z);
  }
}

Complex nufft_2d_element(const Nufft2d& a, Index position) {
  const auto [N1, N2] = a.n_modes;
  Number sum = 0;
  for (Index j = 0; j < a.c.size(); ++j) {
    sum += number(a.c[j]) * std::polar(1.0, phase(a.x[j], position / N2, N1, a.sign) +
                                                phase(a.y[j], position % N2, N2, a.sign));
  }
  return {sum.real(), sum.imag()};
}

Complex nufft_3d_element(const Nufft3d& a, Index position) {
  const auto [N1, N2, N3] = a.n_modes;
  Number sum = 0;
  for (Index j = 0; j < a.c.size(); ++j) {
    sum += number(a.c[j]) * std::polar(1.0, phase(a.x[j], position / N3 / N2, N1, a.sign) +
                                                phase(a.y[j], position / N3 % N2, N2, a.sign) +
                                                phase(a.z[j], position % N3, N3, a.sign));
  }
  return {sum.real(), sum.imag()};
}

}  // namespace kassay::reference
