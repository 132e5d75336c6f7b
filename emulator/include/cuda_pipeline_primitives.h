// Asynchronous copies from global to shared memory.
#pragma once

#include "cuda_awbarrier_primitives.h"
#include "emulated/cooperation.hpp"

/// The last `zeros` bytes are not read.
__device__ inline void __pipeline_memcpy_async(void* target, const void* source, size_t bytes,
                                               size_t zeros = 0) {
  kassay::emulator::copy_async(target, source, bytes, bytes - zeros);
}
__device__ inline void __pipeline_commit() { kassay::emulator::commit_copies(); }
__device__ inline void __pipeline_wait_prior(size_t groups_left) {
  kassay::emulator::wait_for_copies(groups_left);
}
__device__ inline void __pipeline_arrive_on(__mbarrier_t* barrier) {
  kassay::emulator::end_copies_with(barrier);
}
