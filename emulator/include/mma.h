// Matrix products by a warp. CUDA leaves open which lane holds which element of a fragment.
#pragma once

#include "cuda_bf16.h"
#include "cuda_fp16.h"

#ifdef __CUDACC__

#include <type_traits>

#include "emulated/lanes.hpp"
#include "emulated/matrices.hpp"

namespace nvcuda::wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;

namespace precision {
struct tf32;
}  // namespace precision

enum layout_t { mem_row_major, mem_col_major };

}  // namespace nvcuda::wmma

namespace kassay::emulator {

template <class T>
constexpr Element element_for() {
  if constexpr (OneOf<T, signed char, char>)
    return Element::s8;
  else if constexpr (OneOf<T, unsigned char>)
    return Element::u8;
  else if constexpr (OneOf<T, int>)
    return Element::s32;
  else if constexpr (OneOf<T, __half>)
    return Element::f16;
  else if constexpr (OneOf<T, __nv_bfloat16>)
    return Element::bf16;
  else if constexpr (OneOf<T, nvcuda::wmma::precision::tf32>)
    return Element::tf32;
  else if constexpr (OneOf<T, float>)
    return Element::f32;
  else {
    static_assert(OneOf<T, double>, "the emulator does not support fragments of this type");
    return Element::f64;
  }
}

/// Visits each element of a fragment with its place in memory, where a line is a row, or a column
/// if `is_transposed`. The warp acts as one, so its lanes are ordered before and after.
template <class Fragment, class T, class Visit>
__device__ void visit_fragment(Fragment& fragment, T* matrix, unsigned stride, bool is_transposed,
                               Visit visit) {
  struct alignas(16) Line {
    T at[32];
  };
  __syncwarp();
  for (int i = 0; i < Fragment::num_elements; ++i) {
    Place place = place_of(i, Lanes::own_lane(), Fragment::rows, Fragment::run);
    if (is_transposed) place = {place.column, place.row};
    const T* const line = matrix + std::size_t{stride} * place.row;
    visit(fragment.x[i], reinterpret_cast<Line*>(const_cast<Plain<T>*>(line))->at[place.column]);
  }
  __syncwarp();
}

}  // namespace kassay::emulator

namespace nvcuda::wmma {

template <class Use, int M, int N, int K, class T, class Layout = void>
struct fragment {
  using element_type = T;
  using storage_element_type = std::conditional_t<std::is_same_v<T, precision::tf32>, float, T>;

  // The emulator's own. B is held as its transpose.
  static constexpr bool is_sum = std::is_same_v<Use, accumulator>;
  static constexpr kassay::emulator::Element element = kassay::emulator::element_for<T>();
  static constexpr int rows = std::is_same_v<Use, matrix_b> ? N : M;
  static constexpr int run =
      is_sum ? kassay::emulator::run_of_sum : kassay::emulator::run_of_factor(element);

  static constexpr int num_elements = rows * (is_sum ? N : K) / 32;
  static constexpr int num_storage_elements = num_elements;

  alignas(8) storage_element_type x[num_elements];
};

__device__ inline float __float_to_tf32(float x) {
  using namespace kassay::emulator;
  return __uint_as_float(narrow(Format::tf32, x, Rounding::away));
}

template <class Use, int M, int N, int K, class T, class Layout>
__device__ void fill_fragment(
    fragment<Use, M, N, K, T, Layout>& f,
    const typename fragment<Use, M, N, K, T, Layout>::storage_element_type& value) {
  for (auto& element : f.x) element = value;
}

template <class Use, int M, int N, int K, class T,
          kassay::emulator::OneOf<row_major, col_major> Layout>
__device__ void load_matrix_sync(
    fragment<Use, M, N, K, T, Layout>& f,
    const typename fragment<Use, M, N, K, T, Layout>::storage_element_type* matrix,
    unsigned stride) {
  constexpr bool is_transposed = std::is_same_v<Layout, col_major> != std::is_same_v<Use, matrix_b>;
  kassay::emulator::visit_fragment(f, matrix, stride, is_transposed,
                                   [](auto& own, const auto& stored) { own = stored; });
}

template <int M, int N, int K, class T>
__device__ void load_matrix_sync(fragment<accumulator, M, N, K, T>& f,
                                 const kassay::emulator::Same<T>* matrix, unsigned stride,
                                 layout_t layout) {
  kassay::emulator::visit_fragment(f, matrix, stride, layout == mem_col_major,
                                   [](T& own, const T& stored) { own = stored; });
}

template <int M, int N, int K, class T>
__device__ void store_matrix_sync(kassay::emulator::Same<T>* matrix,
                                  const fragment<accumulator, M, N, K, T>& f, unsigned stride,
                                  layout_t layout) {
  kassay::emulator::visit_fragment(f, matrix, stride, layout == mem_col_major,
                                   [](const T& own, T& stored) { stored = own; });
}

template <int M, int N, int K, class D, class C, class T, class LayoutA, class LayoutB>
__device__ void mma_sync(fragment<accumulator, M, N, K, D>& d,
                         const fragment<matrix_a, M, N, K, T, LayoutA>& a,
                         const fragment<matrix_b, M, N, K, T, LayoutB>& b,
                         const fragment<accumulator, M, N, K, C>& c, bool is_finite = false) {
  // Copies, so that fragments in memory are checked.
  const auto own_a = a;
  const auto own_b = b;
  const auto own_c = c;
  fragment<accumulator, M, N, K, D> own_d;
  kassay::emulator::multiply_in_warp(
      {M, N, K, d.element, a.element, b.element, c.element, is_finite}, own_d.x, own_a.x, own_b.x,
      own_c.x);
  d = own_d;
}

}  // namespace nvcuda::wmma

#endif
