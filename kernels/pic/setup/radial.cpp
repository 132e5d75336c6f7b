// The tables that depend on the radial grid: Hankel matrices and cell volumes.
#include <cmath>
#include <numbers>
#include <vector>

#include "kassay/pic/setup.hpp"
#include "kernels/runtime/blas.hpp"
#include "kernels/runtime/parallel.hpp"

extern "C" void dgels_(const char* transpose, const int* rows, const int* columns,
                       const int* right_sides, double* a, const int* lda, double* b, const int* ldb,
                       double* work, const int* work_size, int* info, std::size_t transpose_length);

namespace kassay::cpu {
namespace {

using std::numbers::pi;

/// The first `count` zeros of J_m, with 0 among them for m >= 1.
std::vector<double> bessel_zeros(int m, Index count) {
  std::vector<double> zeros(m > 0 ? 1 : 0, 0.0);
  // There is no zero below m, and zeros are more than 3 apart.
  for (Index unit = m; std::ssize(zeros) < count; ++unit) {
    const auto left = static_cast<double>(unit);
    if (jn(m, left) * jn(m, left + 1) > 0) continue;
    double x = left + 0.5;
    for (int newton = 0; newton < 8; ++newton) x -= 2 * jn(m, x) / (jn(m - 1, x) - jn(m + 1, x));
    zeros.push_back(x);
  }
  return zeros;
}

void fill_inverse_transform(int m, int p, const std::vector<double>& zeros, double rmax,
                            View<double, 2> invM) {
  const Index Nr = invM.extent(0);
  for (Index a = 0; a < Nr; ++a) {
    const double norm = jn(p == m ? p + 1 : p, zeros[a]);
    for (Index n = 0; n < Nr; ++n) {
      const double r = (n + 0.5) / Nr;
      const double value = zeros[a] > 0 ? jn(p, zeros[a] * r) / (norm * norm)
                           : p == m - 1 ? std::pow(r, p)
                                        : 0;
      invM(a, n) = value / (pi * rmax * rmax);
    }
  }
}

/// Inverts by QR. If the first `zero_rows` rows are zero, it gives the pseudo-inverse.
void invert(View<const double, 2> matrix, int zero_rows, View<double, 2> inverse) {
  const auto size = static_cast<int>(matrix.extent(0));
  const int rank = size - zero_rows, work_size = 128 * size;
  // LAPACK sees the transpose, whose least-squares solution for the identity is the answer's.
  const View<const double, 2> rows = matrix.range(zero_rows, rank);
  std::vector<double> factors(rows.begin(), rows.end()), solution(matrix.size()), work(work_size);
  for (Index n = 0; n < size; ++n) solution[n * size + n] = 1;
  int info = 0;
  dgels_("N", &size, &rank, &size, factors.data(), &size, solution.data(), &size, work.data(),
         &work_size, &info, 1);
  for (Index n = 0; n < size; ++n) {
    for (Index a = 0; a < size; ++a) {
      inverse(n, a) = info != 0 ? NAN : a < zero_rows ? 0 : solution[n * size + a - zero_rows];
    }
  }
}

/// Mode 0's volumes, in units of 2 pi dr^2 dz, such that the Hankel transform conserves charge.
std::vector<double> modified_volumes(Index Nr) {
  const std::vector<double> zeros = bessel_zeros(0, Nr);
  std::vector<double> storage(2 * Nr * Nr), volumes(Nr);
  const View<double, 3> matrices(storage.data(), {2, Nr, Nr});
  fill_inverse_transform(0, 0, zeros, static_cast<double>(Nr), matrices.slice(0));
  const SerialBlas serial(1);
  invert(matrices.slice(0), 0, matrices.slice(1));
  for (Index a = 0; a < Nr; ++a) {
    const double weight = 1 / (pi * zeros[a] * jn(1, zeros[a]));
    for (Index n = 0; n < Nr; ++n) volumes[n] += matrices(1, n, a) * weight;
  }
  return volumes;
}

}  // namespace

void hankel_matrices(const HankelMatrices& a, Context& context) {
  const auto fill_order = [&](Index task) {
    const auto m = static_cast<int>(task / 3), order = static_cast<int>(task % 3);
    const std::vector<double> zeros = bessel_zeros(m, a.Nr);
    const View<double, 2> invM = a.invM.slice(order).slice(m);
    fill_inverse_transform(m, m - 1 + order, zeros, a.rmax, invM);
    invert(invM, m > 0 && order > 0 ? 1 : 0, a.M.slice(order).slice(m));
    if (order > 0) return;
    for (Index n = 0; n < a.Nr; ++n) a.kr(m, n) = zeros[n] / a.rmax;
  };
  const SerialBlas serial(std::min<Index>(context.threads, 3 * a.Nm));
  parallel_for(context, 3 * a.Nm, fill_order, 1);
}

void cell_volumes(const CellVolumes& a, Context& /*context*/) {
  const double dr = a.rmax / a.Nr, unit = 2 * pi * dr * dr * a.dz;
  const std::vector<double> modified =
      a.use_modified_volume ? modified_volumes(a.Nr) : std::vector<double>();
  for (Index m = 0; m < a.Nm; ++m) {
    a.ruyten_linear(m, 0) = a.ruyten_cubic(m, 0) = 0;
    double excess = 0;  // Of the volumes so far over the geometric ones.
    for (Index n = 0; n < a.Nr; ++n) {
      const double volume = m == 0 && a.use_modified_volume ? modified[n] : n + 0.5;
      a.inv_volume(m, n) = 1 / (unit * volume);
      excess += volume - (n + 0.5);
      const double scale = a.use_ruyten ? 6.0 / (n + 1) : 0;
      a.ruyten_linear(m, n + 1) = scale * (excess - 1. / 24);
      a.ruyten_cubic(m, n + 1) = scale * (excess - (n == 0 ? 239. / 1920 : 1. / 8));
    }
  }
}

}  // namespace kassay::cpu
