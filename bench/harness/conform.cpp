#include "bench/harness/conform.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bench/harness/errors.hpp"

namespace kassay {
namespace {

template <class To, class From>
Array converted(const Array& array) {
  Array result = Array::of<To>(array.shape());
  std::ranges::transform(array.view<From>(), result.view<To>().begin(), [](From value) {
    if constexpr (std::is_same_v<To, Complex>)
      return Complex{value, 0};
    else
      return static_cast<To>(value);
  });
  return result;
}

}  // namespace

Array conform(const Array& array, ElementType to, const std::string& path) {
  using enum ElementType;
  const ElementType from = array.type();
  if (from == to || (to == word && from != complex128)) return array;
  if (from == int64 && to == float64) return converted<double, Index>(array);
  if (from == float64 && to == complex128) return converted<Complex, double>(array);
  const bool integers = (from == int64 || from == uint64) && (to == int64 || to == uint64);
  if (integers && std::ranges::all_of(array.view<Index>(), [](Index i) { return i >= 0; })) {
    return to == int64 ? converted<Index, Index>(array) : converted<std::uint64_t, Index>(array);
  }
  throw InputError(fmt::format("{} holds {}; expected {}", path, name_of(from), name_of(to)));
}

void require_shape(const Array& array, const Shape& shape, const std::string& path) {
  if (array.shape() == shape) return;
  throw InputError(
      fmt::format("{} has shape {}; expected {}", path, describe(array.shape()), describe(shape)));
}

}  // namespace kassay
