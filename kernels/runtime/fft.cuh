// cuFFT plans for complex transforms.
#pragma once

#include <cufft.h>

#include "kernels/runtime/check.cuh"

namespace kassay::cuda {

inline void check(cufftResult status,
                  std::source_location where = std::source_location::current()) {
  if (status != CUFFT_SUCCESS) fail("cuFFT: error " + std::to_string(status), where);
}

class FftPlan {
 public:
  /// One transform along every axis of a dense array.
  FftPlan(int n1, int n2) { check(cufftPlan2d(&plan_, n1, n2, CUFFT_Z2Z)); }
  FftPlan(int n1, int n2, int n3) { check(cufftPlan3d(&plan_, n1, n2, n3, CUFFT_Z2Z)); }

  /// `batch` one-dimensional transforms. Element x of transform b is at b distance + x stride.
  FftPlan(int length, int stride, int distance, int batch) {
    // Null embeddings would make cuFFT ignore the stride and distance.
    check(cufftPlanMany(&plan_, 1, &length, &length, stride, distance, &length, stride, distance,
                        CUFFT_Z2Z, batch));
  }
  FftPlan(const FftPlan&) = delete;
  ~FftPlan() { cufftDestroy(plan_); }

  /// Unnormalised. Out of place, a complex transform leaves its input unchanged.
  void execute(const Complex* in, Complex* out, int direction, const Context& context) const {
    check(cufftSetStream(plan_, stream_of(context)));
    check(cufftExecZ2Z(plan_, reinterpret_cast<cufftDoubleComplex*>(const_cast<Complex*>(in)),
                       reinterpret_cast<cufftDoubleComplex*>(out), direction));
  }

 private:
  cufftHandle plan_ = 0;
};

}  // namespace kassay::cuda
