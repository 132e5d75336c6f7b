// A barrier in shared memory at which arriving and waiting are apart.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "emulated/cooperation.hpp"

using __mbarrier_t = uint64_t;
using __mbarrier_token_t = uint64_t;

__host__ __device__ inline uint32_t __mbarrier_maximum_count() { return (1 << 20) - 1; }
__device__ inline void __mbarrier_init(__mbarrier_t* barrier, uint32_t arrivals) {
  kassay::emulator::start_mbarrier(barrier, arrivals);
}
__device__ inline void __mbarrier_inval(__mbarrier_t* barrier) {
  kassay::emulator::end_mbarrier(barrier);
}
__device__ inline __mbarrier_token_t __mbarrier_arrive(__mbarrier_t* barrier) {
  return kassay::emulator::arrive_at_mbarrier(barrier, 1, false);
}
__device__ inline __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t* barrier) {
  return kassay::emulator::arrive_at_mbarrier(barrier, 1, true);
}
__device__ inline uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token) {
  return token >> 32;
}
__device__ inline bool __mbarrier_test_wait_parity(__mbarrier_t* barrier, bool parity) {
  return kassay::emulator::test_mbarrier(barrier, parity);
}
__device__ inline bool __mbarrier_test_wait(__mbarrier_t* barrier, __mbarrier_token_t token) {
  return __mbarrier_test_wait_parity(barrier, token % 2 != 0);
}
__device__ inline bool __mbarrier_try_wait_parity(__mbarrier_t* barrier, bool parity,
                                                  uint32_t /*nanoseconds*/) {
  return __mbarrier_test_wait_parity(barrier, parity);
}
__device__ inline bool __mbarrier_try_wait(__mbarrier_t* barrier, __mbarrier_token_t token,
                                           uint32_t /*nanoseconds*/) {
  return __mbarrier_test_wait(barrier, token);
}
