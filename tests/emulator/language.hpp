// Correct kernels that use the CUDA language. Each function runs one and returns what it wrote.
#pragma once

#include <vector>

namespace kassay::programs {

using Values = std::vector<double>;

Values block_sums(const Values& values, int block);
Values transpose(const Values& square, int side);
Values reverse_in_dynamic_shared(const Values& values);
Values flat_indices();
Values write_neighbouring_bytes();
Values exit_before_barrier();
Values barrier_votes();
Values launch_forms();
Values read_constants();
Values maths();
Values atomics();
Values shuffles(int lane);
Values warp_votes();
Values relay_through_syncwarps();

// These are in samples.cu.
Values group_results(int thread);
Values compact_multiples(int factor);
Values cub_block_results(int thread);
Values cub_warp_results();
Values hand_overs();
Values float_maths();
Values odd_memory();

// These are in sound.cu.
Values same_value_stores();
Values largest_by_swapping();
Values scoped_counts();
Values relayed_message();
Values sum_with_no_acquire_fence();
Values restricted_halves();

}  // namespace kassay::programs
