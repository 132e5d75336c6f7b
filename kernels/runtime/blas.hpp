#pragma once

#include <cblas.h>

namespace kassay::cpu {

/// Keeps OpenBLAS from starting threads of its own, which would not follow Context::threads.
class SerialBlas {
 public:
  SerialBlas() { openblas_set_num_threads(1); }
  SerialBlas(const SerialBlas&) = delete;
  ~SerialBlas() { openblas_set_num_threads(previous_); }

 private:
  int previous_ = openblas_get_num_threads();
};

}  // namespace kassay::cpu
