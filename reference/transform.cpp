#include <unsupported/Eigen/FFT>
#include <vector>

#include "reference/maps.hpp"
#include "reference/pic.hpp"

namespace kassay::reference {
namespace {

/// Eigen's own scalar FFT, which shares no code with FFTW or cuFFT.
void transform_columns(FieldIn field, FieldOut result, bool inverse) {
  const Index Nz = field.extent(1);
  Eigen::FFT<double> engine;
  std::vector<Number> in(Nz), out(Nz);
  for (Index m = 0; m < field.extent(0); ++m) {
    for (Index n = 0; n < field.extent(2); ++n) {
      for (Index j = 0; j < Nz; ++j) in[j] = number(field(m, j, n));
      if (Nz < 2) {  // Which Eigen does not take.
        out = in;
      } else if (inverse) {
        engine.inv(out, in);
      } else {
        engine.fwd(out, in);
      }
      for (Index j = 0; j < Nz; ++j) number(result(m, j, n)) = out[j];
    }
  }
}

}  // namespace

void fft(const Fft& a) { transform_columns(a.field, a.result, false); }

void ifft(const InverseFft& a) { transform_columns(a.field, a.result, true); }

void hankel(const Hankel& a) {
  for (Index m = 0; m < a.field.extent(0); ++m) {
    mode(a.result, m) = mode(a.field, m).matrix().lazyProduct(mode(a.matrix, m).matrix());
  }
}

void rt_to_pm(const RtToPm& a) {
  flat(a.Fp) = (flat(a.Fr) - I * flat(a.Ft)) * 0.5;
  flat(a.Fm) = (flat(a.Fr) + I * flat(a.Ft)) * 0.5;
}

void pm_to_rt(const PmToRt& a) {
  flat(a.Fr) = flat(a.Fp) + flat(a.Fm);
  flat(a.Ft) = I * (flat(a.Fp) - flat(a.Fm));
}

}  // namespace kassay::reference
