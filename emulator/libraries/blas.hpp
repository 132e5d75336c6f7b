// What cuBLAS's routines share: their handle, scalars, batches and results.
#pragma once

#include <functional>
#include <optional>

#include "emulator/libraries/matrix.hpp"

namespace kassay::emulator {

/// Such as alpha. One on the host is read at the call, and one on the device when the work runs.
class Scalar {
 public:
  Scalar(Typed pointer, cublasPointerMode_t mode);

  Number operator()() const;

 private:
  Typed pointer_;
  std::optional<Number> value_;
};

/// A list of matrices: at a fixed distance, or through pointers that are on the device.
struct Batch {
  Matrix first;
  Index stride = 0;
  const void* pointers = nullptr;

  Matrix operator[](Index i) const;
};

/// One call of a routine.
struct Routine {
  const char* name;
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;

  Scalar scalar(Typed pointer) const { return {pointer, pointer_mode}; }

  /// `size` stands for the problem's shape, which the update of a graph cannot change.
  void queue(Index size, const std::function<void()>& work) const;
  /// The host waits for the result if that is on the host.
  void queue(Index size, Typed result, const std::function<Number()>& work) const;
};

/// `body` checks the arguments and queues the work.
cublasStatus_t run_routine(const char* name, const std::function<void()>& body);
cublasStatus_t run_routine(const char* name, cublasHandle_t handle,
                           const std::function<void(const Routine&)>& body);

/// c = alpha a b + beta c, with its checks. What is multiplied by zero is not read.
void multiply_add(Number alpha, const Matrix& a, const Matrix& b, Number beta, const Matrix& c);

}  // namespace kassay::emulator
