// The transforms between real and spectral space. No result may overlap an input.
#pragma once

#include "kassay/pic/types.hpp"

namespace kassay {

/// The Fourier transform along z, for any Nz.
struct Fft {
  FieldIn field;
  FieldOut result;
};

/// The inverse of Fft, divided by Nz.
struct InverseFft {
  FieldIn field;
  FieldOut result;
};

/// Multiplies each row of each mode by that mode's matrix.
struct Hankel {
  FieldIn field;
  In<double, "Nm, Nr, Nr"> matrix;
  FieldOut result;
};

/// From radial and azimuthal components to the (p, m) pair that the Hankel transform takes.
struct RtToPm {
  FieldIn Fr, Ft;
  FieldOut Fp, Fm;
};

/// The inverse of RtToPm.
struct PmToRt {
  FieldIn Fp, Fm;
  FieldOut Fr, Ft;
};

namespace cuda {
Kernel<Fft> fft;
Kernel<InverseFft> ifft;
Kernel<Hankel> hankel;
Kernel<RtToPm> rt_to_pm;
Kernel<PmToRt> pm_to_rt;
}  // namespace cuda

namespace cpu {
Kernel<Fft> fft;
Kernel<InverseFft> ifft;
Kernel<Hankel> hankel;
Kernel<RtToPm> rt_to_pm;
Kernel<PmToRt> pm_to_rt;
}  // namespace cpu

}  // namespace kassay
