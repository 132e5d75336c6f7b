// Chooses the Highway targets: AVX-512, AVX2 and the compiler's baseline. Include it before any
// Highway header. Scalable vectors are left out because they cannot be members of a struct.
#pragma once

#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
