#pragma once

#include <cblas.h>

#include <cstdint>

namespace kassay::cpu {

/// Keeps OpenBLAS from starting threads of its own, which would not follow Context::threads.
class SerialBlas {
 public:
  /// Throws std::bad_alloc if OpenBLAS has no room to serve this many threads at once.
  explicit SerialBlas(std::int64_t callers);
  SerialBlas(const SerialBlas&) = delete;
  ~SerialBlas() { openblas_set_num_threads(previous_); }

 private:
  int previous_ = openblas_get_num_threads();
};

}  // namespace kassay::cpu
