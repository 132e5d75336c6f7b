// cuBLAS for row-major matrices.
#pragma once

#include <cublas_v2.h>

#include <algorithm>

#include "kernels/runtime/scratch.cuh"

namespace kassay::cuda {

inline void check(cublasStatus_t status,
                  std::source_location where = std::source_location::current()) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    fail(std::string("cuBLAS: ") + cublasGetStatusString(status), where);
  }
}

struct BlasHandle {
  cublasHandle_t handle = nullptr;

  BlasHandle() { check(cublasCreate(&handle)); }
  BlasHandle(const BlasHandle&) = delete;
  ~BlasHandle() { cublasDestroy(handle); }
};

/// product[k] = left[k] right[k] for each k, with left[k] transposed first if so asked.
inline void multiply_batches(View<const double, 3> left, cublasOperation_t left_operation,
                             View<const double, 3> right, View<double, 3> product,
                             Context& context) {
  if (product.size() == 0) return;  // cuBLAS refuses a leading dimension of zero.
  cublasHandle_t handle = context.cached<BlasHandle>().handle;
  check(cublasSetStream(handle, stream_of(context)));
  // Without a workspace of ours, a captured call may add allocations to the graph. Setting the
  // stream has just dropped it. NVIDIA asks for 16 KiB at least, and recommends 32 MiB on Hopper.
  const Index bytes = std::clamp<Index>(4 * sizeof(double) * product.size(), 16 << 10, 32 << 20);
  const View<std::byte> workspace = scratch<std::byte>(context, bytes);
  check(cublasSetWorkspace(handle, workspace.data(), workspace.size()));
  const double one = 1, zero = 0;
  const auto rows = [](auto matrices) { return static_cast<int>(matrices.extent(1)); };
  const auto columns = [](auto matrices) { return static_cast<int>(matrices.extent(2)); };
  const auto stride = [](auto matrices) { return matrices.extent(1) * matrices.extent(2); };
  // cuBLAS is column-major, so it sees every matrix transposed: swap the operands.
  check(cublasDgemmStridedBatched(
      handle, CUBLAS_OP_N, left_operation, columns(product), rows(product), rows(right), &one,
      right.data(), columns(right), stride(right), left.data(), columns(left), stride(left), &zero,
      product.data(), columns(product), stride(product), static_cast<int>(product.extent(0))));
}

}  // namespace kassay::cuda
