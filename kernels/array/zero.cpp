#include "kassay/array.hpp"
#include "kernels/runtime/streaming.hpp"

namespace kassay::cpu {

void zero(const Zero& a, Context& context) { parallel_zero(context, a.a.data(), a.a.size()); }

}  // namespace kassay::cpu
