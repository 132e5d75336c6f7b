#pragma once

#include "kassay/array.hpp"
#include "reference/reference.hpp"

namespace kassay::reference {

Reference<Zero> zero;
Reference<Copy> copy;
Reference<CopyRange> copy_range;

}  // namespace kassay::reference
