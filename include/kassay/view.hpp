// The vocabulary of kernel arguments: element types, array views, and the roles that views play.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#ifdef __CUDACC__
#define KASSAY_HOST_DEVICE __host__ __device__
#else
#define KASSAY_HOST_DEVICE
#endif

namespace kassay {

using Index = std::int64_t;

/// Laid out like std::complex<double> and cuDoubleComplex.
struct alignas(16) Complex {
  double re, im;
};

/// A float64 or a uint64 that a kernel only moves, bit for bit.
struct [[gnu::may_alias]] Word {
  std::uint64_t bits;
};

/// A dense array in C order. It owns nothing, and may point to host or device memory.
template <class T, int Rank = 1>
class View {
 public:
  using Element = T;
  static constexpr int rank = Rank;

  View() = default;
  constexpr View(T* data, std::array<Index, Rank> shape) : data_(data) {
    for (int axis = 0; axis < Rank; ++axis) shape_[axis] = shape[axis];
  }
  template <class U>
    requires std::same_as<const U, T>
  constexpr View(const View<U, Rank>& writable) : View(writable.data(), writable.shape()) {}

  constexpr T* data() const { return data_; }
  constexpr Index extent(int axis) const { return shape_[axis]; }
  constexpr std::array<Index, Rank> shape() const {
    std::array<Index, Rank> shape{};
    for (int axis = 0; axis < Rank; ++axis) shape[axis] = shape_[axis];
    return shape;
  }
  constexpr Index size() const {
    Index size = 1;
    for (int axis = 0; axis < Rank; ++axis) size *= shape_[axis];
    return size;
  }

  /// The element at a flat position.
  constexpr T& operator[](Index i) const { return data_[i]; }

  /// The element at one index per axis.
  template <std::integral... Indices>
    requires(sizeof...(Indices) == Rank)
  constexpr T& operator()(Indices... indices) const {
    Index flat = 0;
    int axis = 0;
    ((flat = flat * shape_[axis++] + indices), ...);
    return data_[flat];
  }

  /// The i-th subarray along the first axis.
  constexpr auto slice(Index i) const
    requires(Rank > 1)
  {
    std::array<Index, Rank - 1> inner{};
    Index stride = 1;
    for (int axis = 1; axis < Rank; ++axis) stride *= inner[axis - 1] = shape_[axis];
    return View<T, Rank - 1>(data_ + i * stride, inner);
  }

  /// `count` subarrays along the first axis, from `first` on.
  constexpr View range(Index first, Index count) const {
    View part = *this;
    part.shape_[0] = 1;
    part.data_ += first * part.size();
    part.shape_[0] = count;
    return part;
  }

  constexpr T* begin() const { return data_; }
  constexpr T* end() const { return data_ + size(); }

 private:
  T* data_ = nullptr;
  Index shape_[Rank > 0 ? Rank : 1] = {};
};

/// Views 64-bit values as words, for the kernels that only move them.
template <class T>
  requires(sizeof(T) == sizeof(Word))
auto words(View<T> values) {
  using Target = std::conditional_t<std::is_const_v<T>, const Word, Word>;
  return View<Target>(reinterpret_cast<Target*>(values.data()), values.shape());
}

/// An array's shape as text, such as "Nm, Nr + 1". An extent is a sum of terms like `3`, `N` and
/// `2 N`. A name is an integer argument of the kernel, or else is set by the first input with it.
/// Empty text is the shape of a single value.
template <std::size_t Length>
struct ShapeText {
  char characters[Length] = {};

  constexpr ShapeText(const char (&text)[Length]) {
    for (std::size_t i = 0; i < Length; ++i) characters[i] = text[i];
  }
  constexpr std::string_view text() const { return {characters, Length - 1}; }
  constexpr int rank() const {
    int rank = Length > 1;
    for (const char character : characters) rank += character == ',';
    return rank;
  }
};

enum class Role { in, out, in_out };

/// A view that states its role and shape. Any view of the same type and rank converts to it.
template <Role R, class T, ShapeText Shape>
struct Argument : View<T, Shape.rank()> {
  static constexpr Role role = R;
  static constexpr std::string_view shape_text() { return Shape.text(); }

  Argument() = default;
  constexpr Argument(T* data, std::array<Index, Shape.rank()> shape)
      : View<T, Shape.rank()>(data, shape) {}
  template <class U>
    requires std::convertible_to<U*, T*>
  constexpr Argument(const View<U, Shape.rank()>& view) : Argument(view.data(), view.shape()) {}
};

/// Read, and left unchanged.
template <class T, ShapeText Shape>
using In = Argument<Role::in, const T, Shape>;

/// Written in full, whatever it held.
template <class T, ShapeText Shape>
using Out = Argument<Role::out, T, Shape>;

/// Changed in place.
template <class T, ShapeText Shape>
using InOut = Argument<Role::in_out, T, Shape>;

}  // namespace kassay
