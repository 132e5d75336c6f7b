// An array on the host whose element type is known only at run time.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "kassay/view.hpp"

namespace kassay {

/// `word` is for parameters only: it takes an array of float64 or uint64.
enum class ElementType {
  float64,
  complex128,
  int64,
  uint64,
  float32,
  complex64,
  int32,
  uint32,
  word
};

/// The harness's own view of a complex64.
struct ComplexFloat {
  float re, im;
};

template <class T>
concept ComplexNumber = requires(T value) { value.im; } || requires(T value) { value.imag(); };

template <class T>
constexpr ElementType element_type_of() {
  using enum ElementType;
  constexpr std::size_t part = ComplexNumber<T> ? sizeof(T) / 2 : sizeof(T);
  static_assert((part == 4 || part == 8) && (std::is_arithmetic_v<T> || ComplexNumber<T> ||
                                             std::is_same_v<const T, const Word>),
                "kassay's arguments are reals, complex numbers and integers of 32 or 64 bits");
  if (ComplexNumber<T>) return part == 8 ? complex128 : complex64;
  if (std::is_floating_point_v<T>) return part == 8 ? float64 : float32;
  if (std::is_signed_v<T>) return part == 8 ? int64 : int32;
  if (std::is_unsigned_v<T>) return part == 8 ? uint64 : uint32;
  return word;
}

/// Calls `body` with a zero of the type. A word is a uint64.
template <class Body>
auto with_type(ElementType type, const Body& body) {
  using enum ElementType;
  if (type == float64) return body(double{});
  if (type == complex128) return body(Complex{});
  if (type == int64) return body(Index{});
  if (type == float32) return body(float{});
  if (type == complex64) return body(ComplexFloat{});
  if (type == int32) return body(std::int32_t{});
  if (type == uint32) return body(std::uint32_t{});
  return body(std::uint64_t{});
}

bool is_integer(ElementType type);
bool is_complex(ElementType type);
/// Whether it is made of floats.
bool is_single(ElementType type);
std::string_view name_of(ElementType type);
std::size_t size_of(ElementType type);

using Shape = std::vector<Index>;

/// Such as "(2, 16, 8)".
std::string describe(const Shape& shape);

/// Throws InputError, with both figures, if `what` needs more than is free.
void require_memory(std::string_view what, double needed_bytes, std::size_t free_bytes);

/// Copies share their elements.
class Array {
 public:
  Array() = default;
  /// Zeroed. One that is too big for the memory is refused.
  Array(ElementType type, Shape shape);

  /// Takes elements that are already there.
  Array(ElementType type, Shape shape, std::shared_ptr<std::byte> storage);

  template <class T>
  static Array of(Shape shape) {
    return {element_type_of<T>(), std::move(shape)};
  }

  ElementType type() const { return type_; }
  const Shape& shape() const { return shape_; }
  Index size() const;
  std::size_t bytes() const { return size() * size_of(type_); }
  std::byte* data() const { return storage_.get(); }

  Array clone() const;

  /// The element at a flat position, whatever the type.
  Complex number(Index i) const;
  /// Sets it. The value must fit the type.
  void set_number(Index i, Complex value) const;

  /// With Rank 1, all the elements, whatever the shape.
  template <class T, int Rank = 1>
  View<T, Rank> view() const {
    std::array<Index, Rank> extents{};
    for (int axis = 0; axis < Rank; ++axis) extents[axis] = Rank == 1 ? size() : shape_.at(axis);
    return {reinterpret_cast<T*>(data()), extents};
  }

 private:
  ElementType type_ = ElementType::float64;
  Shape shape_{0};
  std::shared_ptr<std::byte> storage_;
};

using Arrays = std::map<std::string, Array, std::less<>>;

}  // namespace kassay
