#include "kassay/entry/array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>
#include <numeric>

#include "harness/support/errors.hpp"
#include "kernels/runtime/device.hpp"

namespace kassay {

bool is_integer(ElementType type) {
  return with_type(type, []<class T>(T /*zero*/) { return std::is_integral_v<T>; });
}

bool is_complex(ElementType type) {
  return with_type(type, []<class T>(T /*zero*/) { return ComplexNumber<T>; });
}

bool is_single(ElementType type) {
  return type == ElementType::float32 || type == ElementType::complex64;
}

std::string_view name_of(ElementType type) {
  constexpr std::array names{"float64",   "complex128", "int64",  "uint64",           "float32",
                             "complex64", "int32",      "uint32", "float64 or uint64"};
  return names.at(static_cast<std::size_t>(type));
}

std::size_t size_of(ElementType type) {
  return with_type(type, [](auto zero) { return sizeof zero; });
}

std::string describe(const Shape& shape) { return fmt::format("({})", fmt::join(shape, ", ")); }

void require_memory(std::string_view what, double needed_bytes, std::size_t free_bytes) {
  constexpr double gibibyte = 1 << 30;
  if (needed_bytes <= static_cast<double>(free_bytes)) return;
  throw InputError(fmt::format("{} needs {:.2f} GiB of memory, and {:.2f} GiB is free", what,
                               needed_bytes / gibibyte, free_bytes / gibibyte));
}

Array::Array(ElementType type, Shape shape) : type_(type), shape_(std::move(shape)) {
  constexpr double worth_asking = 1 << 24;
  auto needed = static_cast<double>(size_of(type));
  for (const Index extent : shape_) needed *= static_cast<double>(extent);
  if (needed > worth_asking) {
    require_memory("an array of shape " + describe(shape_), needed, free_host_bytes());
  }
  storage_ = open_host()->allocate(bytes());
  std::memset(data(), 0, bytes());
}

Array::Array(ElementType type, Shape shape, std::shared_ptr<std::byte> storage)
    : type_(type), shape_(std::move(shape)), storage_(std::move(storage)) {}

Index Array::size() const {
  return std::accumulate(shape_.begin(), shape_.end(), Index{1}, std::multiplies());
}

Array Array::clone() const {
  Array copy(type_, shape_);
  std::memcpy(copy.data(), data(), bytes());
  return copy;
}

Complex Array::number(Index i) const {
  return with_type(type_, [&]<class T>(T /*zero*/) {
    const T value = reinterpret_cast<const T*>(data())[i];
    if constexpr (ComplexNumber<T>) {
      return Complex{value.re, value.im};
    } else {
      return Complex{static_cast<double>(value), 0};
    }
  });
}

void Array::set_number(Index i, Complex value) const {
  with_type(type_, [&]<class T>(T /*zero*/) {
    T& element = reinterpret_cast<T*>(data())[i];
    if constexpr (ComplexNumber<T>) {
      element.re = value.re, element.im = value.im;
    } else {
      element = static_cast<T>(value.re);
    }
  });
}

}  // namespace kassay
