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
enum class ElementType { float64, complex128, int64, uint64, word };

template <class T>
constexpr ElementType element_type_of() {
  using Plain = std::remove_const_t<T>;
  if constexpr (std::is_same_v<Plain, double>)
    return ElementType::float64;
  else if constexpr (std::is_same_v<Plain, Complex>)
    return ElementType::complex128;
  else if constexpr (std::is_same_v<Plain, Index>)
    return ElementType::int64;
  else if constexpr (std::is_same_v<Plain, std::uint64_t>)
    return ElementType::uint64;
  else {
    static_assert(std::is_same_v<Plain, Word>, "kassay has no such element type");
    return ElementType::word;
  }
}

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
