#include "kassay/array.hpp"
#include "kernels/runtime/streaming.hpp"

namespace kassay::cpu {

void copy(const Copy& a, Context& context) { copy_range({a.n, 0, 0, a.source, a.target}, context); }

void copy_range(const CopyRange& a, Context& context) {
  parallel_copy(context, a.source.data() + a.source_start, a.n, a.target.data() + a.target_start);
}

}  // namespace kassay::cpu
