#include "reference/bloch.hpp"

#include <numbers>

#include "reference/maps.hpp"

namespace kassay::reference {
namespace {

using Matrix = Eigen::Matrix<double, 3, 3, Eigen::RowMajor>;
using Vector = Eigen::Vector3d;

struct Spin {
  double t1, t2, df, pd;
  Number m = 0;
  double mz = pd;

  void wait(double t) {
    m *= std::polar(std::exp(-t / t2), 2 * std::numbers::pi * df * t / 1000);
    mz = pd + (mz - pd) * std::exp(-t / t1);
  }

  void pulse(double flip, Number axis) {
    const Number local = m * conj(axis);
    m = Number(local.real(), local.imag() * std::cos(flip) - mz * std::sin(flip)) * axis;
    mz = local.imag() * std::sin(flip) + mz * std::cos(flip);
  }
};

}  // namespace

void copy_matrices(const CopyMatrices& a) { flat(a.dst) = flat(a.src); }

void scale_vectors(const ScaleVectors& a) {
  for (Index i = 0; i < a.s.size(); ++i) Vector::Map(&a.v(i, 0)) *= a.s[i];
}

void multiply_matrices(const MultiplyMatrices& a) {
  for (Index i = 0; i < a.a.extent(0); ++i) {
    Matrix::Map(&a.product(i, 0, 0)) = Matrix(&a.a(i, 0, 0)) * Matrix(&a.b(i, 0, 0));
  }
}

void apply_matrices(const ApplyMatrices& a) {
  for (Index i = 0; i < a.a.extent(0); ++i) {
    Vector::Map(&a.result(i, 0)) = Matrix(&a.a(i, 0, 0)) * Vector(&a.v(i, 0));
  }
}

void simulate_spins(const SimulateSpins& a) {
  flat(a.signal) = 0;
  for (Index s = 0; s < a.t1.size(); ++s) {
    Spin spin{a.t1[s], a.t2[s], a.df[s], a.pd[s]};
    if (spin.t1 <= 1e-4 || spin.t2 <= 1e-4 || spin.pd <= 1e-4) continue;
    for (Index pass = 0; pass < a.repeats; ++pass) {
      spin.mz = -spin.mz;
      spin.m = 0;
      spin.wait(a.ti);
      for (Index k = 0; k < a.tr.size(); ++k) {
        const Number axis = std::polar(1.0, a.phase[k]);
        spin.pulse(a.flip[k], axis);
        spin.wait(a.tr[k] / 2);
        number(a.signal(s, k)) = spin.m * conj(axis);
        spin.wait(a.tr[k] / 2);
      }
    }
  }
}

}  // namespace kassay::reference
