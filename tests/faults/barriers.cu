// Kernels whose threads disagree about where to meet.
#include <cuda_runtime.h>

namespace kassay::faults {

__global__ void meet_in_two_places() {
  if (threadIdx.x < 16) {  // NOLINT(bugprone-branch-clone)
    __syncthreads();       // other: divergent_barrier
  } else {
    __syncthreads();  // fault: divergent_barrier
  }
}
void divergent_barrier() { meet_in_two_places<<<1, 32>>>(); }

__global__ void shuffle_without_last_lane() {
  if (threadIdx.x < 31) __shfl_down_sync(~0U, 1, 1);  // fault: absent_lane
  __syncthreads();                                    // other: absent_lane
}
void absent_lane() { shuffle_without_last_lane<<<1, 32>>>(); }

__global__ void vote_from_outside() {
  __ballot_sync(0xFFFF, 1);  // fault: caller_outside_mask
}
void caller_outside_mask() { vote_from_outside<<<1, 32>>>(); }

__global__ void shuffle_in_threes() {
  __shfl_sync(~0U, 1, 0, 3);  // fault: odd_shuffle_width
}
void odd_shuffle_width() { shuffle_in_threes<<<1, 32>>>(); }

}  // namespace kassay::faults
