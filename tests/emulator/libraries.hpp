// Calls of the runtime, cuFFT, cuBLAS and CUB, which hold the stand-ins to the real contracts.
#pragma once

#include <complex>
#include <vector>

namespace kassay::programs {

using Values = std::vector<double>;
using Complexes = std::vector<std::complex<double>>;

bool has_device();

/// Copies columns 1 and 2 of a 3 x 4 matrix through pinned memory, on a stream.
Values copy_columns(const Values& matrix);
int threads_allowed_by_launch_bounds();

/// Adds 1, 2, 4 and so on to one number, each from a stream that is ordered in another way.
double add_in_ordered_streams();
/// What a number is after a capture, after two launches, and after an update and one more launch;
/// then whether an update to another shape was refused.
Values replay_graph();
/// Sorts, transforms and multiplies in a graph, on data that arrives after the capture.
Values libraries_in_graph();

struct FftBatch {
  std::vector<int> lengths;
  bool embed;
  int stride, distance, batch;
  int sign;
  bool in_place;
};
Complexes fft(const FftBatch& batch, const Complexes& input);

struct Gemm {
  bool transpose_a;
  int m, n, k, lda, ldb, ldc;
  double beta;
  int batch = 1;  ///< The products share B.
};
/// C = 2 op(A) B + beta C. Empty if cuBLAS refuses the arguments.
Values gemm(const Gemm& shape, const Values& a, const Values& b, const Values& c);

/// Where each key was before the sort.
std::vector<int> sort_order(const std::vector<int>& keys, int begin_bit, int end_bit);
std::vector<int> sort_order_of_reals(const Values& keys);
std::vector<int> prefix_sum(const std::vector<int>& items, bool inclusive);

}  // namespace kassay::programs
