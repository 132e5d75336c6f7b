#include "reference/array.hpp"

namespace kassay::reference {

void zero(const Zero& a) {
  for (double& value : a.a) value = 0;
}

void copy(const Copy& a) {
  for (Index i = 0; i < a.n; ++i) a.target[i] = a.source[i];
}

void copy_range(const CopyRange& a) {
  for (Index i = 0; i < a.n; ++i) a.target[a.target_start + i] = a.source[a.source_start + i];
}

}  // namespace kassay::reference
