// Fills and reads a kernel's argument struct by its signature.
#pragma once

#include "kassay/entry/signature.hpp"

namespace kassay {

/// The bytes of one argument struct, which starts zeroed.
class ArgumentStruct {
 public:
  explicit ArgumentStruct(const Signature& signature);

  void* data() { return storage_.data(); }
  const void* data() const { return storage_.data(); }

  /// Copies values in, or points a view at `address`, which is the array's own by default.
  void set(const Parameter& parameter, const Array& array, const void* address = nullptr);

 private:
  std::vector<Complex> storage_;  // The most strictly aligned member type.
};

/// What a parameter holds in a struct: a copy of its values, or an unowned view. A view that was
/// never set has no data.
Array read_parameter(const Parameter& parameter, const void* arguments);

/// The bytes of all the arrays in a struct, by which a tuning table tells problems apart.
double array_bytes(const Signature& signature, const void* arguments);

/// The sizes that shapes refer to by name.
using Sizes = std::map<std::string, Index, std::less<>>;

/// The names that integer inputs and the extents of array inputs give values to.
Sizes sizes_of(const Signature& signature, const Arrays& inputs);

Shape shape_of(const Parameter& parameter, const Sizes& sizes);

/// The array in the parameter's element type, as far as its values allow. Throws InputError,
/// naming `path`, if its type or rank cannot be right.
Array conform(const Parameter& parameter, const Array& array, const std::string& path);

}  // namespace kassay
