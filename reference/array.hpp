#pragma once

#include "kassay/array.hpp"
#include "reference/reference.hpp"

namespace kassay::reference {

Reference<Copy> copy;
Reference<CopyRange> copy_range;

}  // namespace kassay::reference
