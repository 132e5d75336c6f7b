#include "harness/core/families.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/support/errors.hpp"

namespace kassay {
namespace {

constexpr double infinity = HUGE_VAL;

double noise(const Draw& at) { return at.random.uniform(-1, 1); }

/// Its fourth power is still in a float's range. That of a double squares within it.
double huge(const Draw& at) { return at.is_single ? 0x1p28 : 0x1p60; }

/// The end of a row stays ordinary, so that a row still has a maximum and a norm.
bool is_scattered(const Draw& at) { return at.column + 1 < at.width && at.random.bits() % 8 == 0; }

bool is_in_first_run(const Draw& at) { return at.column < at.width / 4; }

double near_zero(const Draw& at) {
  if (!is_scattered(at) && !is_in_first_run(at)) return noise(at);
  const double least_normal =
      at.is_single ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min();
  return at.random.bits() % 2 == 0 ? -0.0 : least_normal * noise(at);
}

/// Each becomes a limit of a 32-bit or a 64-bit integer, with or without a sign.
Index limit(const Draw& at) {
  const Index largest = at.is_single ? INT32_MAX : INT64_MAX;
  return std::array<Index, 5>{largest, -largest - 1, -1, 0, 1}.at(at.random.bits() % 5);
}

const std::vector<Family> families{
    {.name = "negative",
     .typical = -0.5,
     .real = [](const Draw& at) { return at.random.uniform(-1, -0.01); },
     .integer = [](const Draw& at) { return at.random.integer(-100, -1); }},
    {.name = "positive",
     .typical = 0.5,
     .real = [](const Draw& at) { return at.random.uniform(0.01, 1); },
     .integer = [](const Draw& at) { return at.random.integer(1, 100); }},
    {.name = "equal",
     .typical = 0.7,
     .real = [](const Draw&) { return 0.7; },
     .integer = [](const Draw&) { return Index{7}; }},
    {.name = "zero",
     .typical = 0,
     .real = [](const Draw&) { return 0.0; },
     .integer = [](const Draw&) { return Index{0}; }},
    // Sums and products of these are exact, so ties stay ties. Like the noise, they are below 1.
    {.name = "few",
     .typical = 0.5,
     .real = [](const Draw& at) { return 0.25 * at.random.integer(-4, 3); },
     .integer = [](const Draw& at) { return at.random.integer(0, 3); }},
    {.name = "same", .typical = 0.5, .multiple_of_first = 1},
    {.name = "opposite", .typical = -0.5, .multiple_of_first = -1},
    {.name = "limits", .typical = 0.5, .integer = limit},
    {.name = "tiny",
     .typical = 0x1p-60,
     .real = [](const Draw& at) { return noise(at) / huge(at); },
     .is_beyond_half = true},
    {.name = "denormal", .typical = 0, .real = near_zero},
    // Its exponential overflows a float but not a double, and its square overflows a half.
    {.name = "large", .typical = 100, .real = [](const Draw& at) { return 500 * noise(at); }},
    {.name = "huge",
     .typical = 0x1p27,
     .real = [](const Draw& at) { return noise(at) * huge(at); },
     .is_beyond_half = true},
    {.name = "wide",
     .typical = 100,
     .real =
         [](const Draw& at) {
           return std::copysign(std::pow(huge(at), noise(at) / 2), noise(at));
         }},
    // The square of the mean leaves no digit for the spread.
    {.name = "offset",
     .typical = 0x1p26,
     .real = [](const Draw& at) { return (at.is_single ? 0x1p11 : 0x1p26) + noise(at); }},
    {.name = "minus_infinity",
     .typical = -infinity,
     .real =
         [](const Draw& at) {
           return is_scattered(at) || is_in_first_run(at) ? -infinity : noise(at);
         }},
    {.name = "infinity",
     .typical = infinity,
     .real = [](const Draw& at) { return is_scattered(at) ? infinity : noise(at); }},
    {.name = "nan",
     .typical = NAN,
     .real = [](const Draw& at) { return is_scattered(at) ? NAN : noise(at); }},
};

/// Calls `change` on each integer, real, and part of a complex number, with its position.
template <class Change>
void for_each_number(const Array& array, const Change& change) {
  with_type(array.type(), [&]<class T>(T /*zero*/) {
    for (Index i = 0; T & value : array.view<T>()) {
      if constexpr (ComplexNumber<T>) {
        change(value.re, i, 0), change(value.im, i, 1);
      } else {
        change(value, i, 0);
      }
      ++i;
    }
  });
}

bool draw_values(const Family& family, const Array& array, const Domain& domain,
                 Generator& random) {
  if (is_integer(array.type()) ? !family.integer : !family.real || !domain.contains(family.typical))
    return false;
  const Index width = array.shape().empty() ? 1 : array.shape().back();
  for_each_number(array, [&]<class T>(T& value, Index i, int /*part*/) {
    const Draw at{
        .random = random, .is_single = sizeof(T) == 4, .column = i % width, .width = width};
    if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(family.integer(at));
    } else if (const auto drawn = static_cast<T>(family.real(at)); domain.contains(drawn)) {
      value = drawn;
    }
  });
  return true;
}

bool copy_values(int multiple, const Array& first, const Array& array, const Domain& domain) {
  if (first.data() == array.data()) return false;
  for_each_number(array, [&]<class T>(T& value, Index i, int part) {
    const T original =
        reinterpret_cast<const T*>(first.data())[is_complex(first.type()) ? 2 * i + part : i];
    if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(static_cast<std::uint64_t>(original) * multiple);
    } else if (domain.contains(multiple * original)) {
      value = multiple * original;
    }
  });
  return true;
}

}  // namespace

std::string Family::narrowing_line() const {
  if (!std::isfinite(typical)) return ".domain = finite(),";
  return is_beyond_noise() ? ".domain = between(-1, 1)," : ".domain = only_noise(),";
}

std::span<const Family> all_families() { return families; }

const Family& family_named(const std::string& name) {
  const auto found = std::ranges::find(families, name, &Family::name);
  if (found != families.end()) return *found;
  std::vector<std::string> names(families.size());
  std::ranges::transform(families, names.begin(), &Family::name);
  throw InputError(
      fmt::format("there is no family '{}'; expected one of {}", name, fmt::join(names, ", ")));
}

void fill_with_noise(const Array& array, const Domain& domain, Generator& random) {
  const double middle = domain.low >= 1 ? domain.low + 1 : domain.high <= -1 ? domain.high - 1 : 0;
  random.fill(array, std::max(domain.low, middle - 1), std::min(domain.high, middle + 1));
}

bool fill_with_family(const Family& family, const std::vector<Array>& arrays, const Domain& domain,
                      Generator& random) {
  bool has_values = false;
  for (const Array& array : arrays) {
    if (!domain.has_families || array.size() == 0) continue;
    const auto is_alike = [&](const Array& other) {
      return other.type() == array.type() && other.shape() == array.shape();
    };
    has_values |= family.multiple_of_first == 0
                      ? draw_values(family, array, domain, random)
                      : copy_values(family.multiple_of_first,
                                    *std::ranges::find_if(arrays, is_alike), array, domain);
  }
  return has_values;
}

}  // namespace kassay
