// Complex sums that several threads add to.
#pragma once

#include <cuda_runtime.h>

#include "kassay/view.hpp"

namespace kassay::cuda {

/// Each part is added atomically, though not the two together.
__device__ inline void add_atomically(Complex& target, Complex value) {
  atomicAdd(&target.re, value.re);
  atomicAdd(&target.im, value.im);
}

}  // namespace kassay::cuda
