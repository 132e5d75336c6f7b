// Picks out the small parts of a run's data that diagnostics write.
#pragma once

#include "kassay/pic/types.hpp"

namespace kassay {

/// selected = array[start : start + n]
struct ExtractArray {
  Index start, n;
  In<Word, "N"> array;
  Out<Word, "n"> selected;
};

/// ExtractArray for eight attributes, which become the rows of `selected` in this order.
struct ExtractParticles {
  Index start, n;
  In<double, "N"> x, y, z, ux, uy, uz, w, inv_gamma;
  Out<double, "8, n"> selected;
};

/// Interpolates ten fields between rows iz and iz + 1, and stores their modes as real rows.
struct ExtractSlice {
  FieldIn Er, Et, Ez, Br, Bt, Bz, Jr, Jt, Jz, rho;
  Index iz;
  double Sz;
  Index Nr_out;
  Out<double, "10, 2 Nm - 1, Nr_out"> slice;
};

namespace cuda {
Kernel<ExtractArray> extract_array;
Kernel<ExtractParticles> extract_particles;
Kernel<ExtractSlice> extract_slice;
}  // namespace cuda

namespace cpu {
Kernel<ExtractArray> extract_array;
Kernel<ExtractParticles> extract_particles;
Kernel<ExtractSlice> extract_slice;
}  // namespace cpu

}  // namespace kassay
