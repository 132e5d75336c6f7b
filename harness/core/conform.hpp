// Checks of arrays that were read from a file. Each throws InputError, which names `path`.
#pragma once

#include "kassay/entry/array.hpp"

namespace kassay {

/// The array in another element type, if no value changes by more than its rounding.
Array conform(const Array& array, ElementType to, const std::string& path);

void require_shape(const Array& array, const Shape& shape, const std::string& path);

}  // namespace kassay
