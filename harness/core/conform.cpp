#include "harness/core/conform.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "harness/support/errors.hpp"

namespace kassay {
namespace {

/// False if an integer is out of range, or a real overflows.
bool convert(const Array& from, const Array& to) {
  bool fits = true;
  if (is_integer(to.type())) {
    with_type(from.type(), [&]<class From>(From /*zero*/) {
      with_type(to.type(), [&]<class To>(To /*zero*/) {
        if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
          fits = std::ranges::all_of(from.view<From>(), std::in_range<To, From>);
          std::ranges::copy(from.view<From>(), to.view<To>().begin());
        }
      });
    });
    return fits;
  }
  const auto is_finite = [](Complex z) { return std::isfinite(z.re) && std::isfinite(z.im); };
  for (Index i = 0, size = from.size(); i < size; ++i) {
    to.set_number(i, from.number(i));
    fits = fits && is_finite(from.number(i)) == is_finite(to.number(i));
  }
  return fits;
}

}  // namespace

Array conform(const Array& array, ElementType to, const std::string& path) {
  const ElementType from = array.type();
  if (from == to || (to == ElementType::word && size_of(from) == sizeof(Word))) return array;
  if ((is_integer(to) && !is_integer(from)) || (is_complex(from) && !is_complex(to))) {
    throw InputError(fmt::format("{} holds {}; expected {}", path, name_of(from), name_of(to)));
  }
  const Array result(to, array.shape());
  if (convert(array, result)) return result;
  throw InputError(fmt::format("{} holds a value that {} cannot", path, name_of(to)));
}

void require_shape(const Array& array, const Shape& shape, const std::string& path) {
  if (array.shape() == shape) return;
  throw InputError(
      fmt::format("{} has shape {}; expected {}", path, describe(array.shape()), describe(shape)));
}

}  // namespace kassay
