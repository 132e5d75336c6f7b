// `register_tile`: with z last, a complex row is a real row of twice the length, so a plane is one
// real matrix product. Its matrix is so small that a BLAS spends a third of the time packing and
// clearing; here the result is summed in registers, and written once.
#include <omp.h>

#include "kernels/runtime/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pic/fused/cpu/hankel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/pic/fused/elements.hpp"
#include "kernels/runtime/host_scratch.hpp"
#include "kernels/runtime/parallel.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::pic::fused::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> tag;
constexpr int lanes = hn::MaxLanes(tag);
/// Twelve sums leave four of AVX2's registers for operands.
constexpr int tile_rows = 6, tile_vectors = 2, tile_width = tile_vectors * lanes;
/// How far ahead the rows are prefetched: there are too many for the hardware to follow.
constexpr int lookahead = 32;

/// Rows `first` to `first + Rows` of the transpose of `matrix`, times a packed panel.
template <int Rows>
HWY_INLINE void multiply_tile(View<const double, 2> matrix, Index first, const double* panel,
                              double* out, Index stride, Index width) {
  hn::Vec<decltype(tag)> sums[Rows][tile_vectors];
  for (auto& row : sums) {
    for (auto& sum : row) sum = Zero(tag);
  }
  const Index Nr = matrix.extent(1);
  const double* factors = matrix.data() + first;
  for (Index a = 0; a < matrix.extent(0); ++a, factors += Nr, panel += tile_width) {
    for (int b = 0; b < Rows; ++b) {
      for (int v = 0; v < tile_vectors; ++v) {
        sums[b][v] = MulAdd(Set(tag, factors[b]), LoadU(tag, panel + v * lanes), sums[b][v]);
      }
    }
  }
  double spare[Rows][tile_width];
  for (int b = 0; b < Rows; ++b) {
    double* row = out + (first + b) * stride;
    __builtin_prefetch(row + lookahead, 1);
    for (int v = 0; v < tile_vectors; ++v)
      StoreU(sums[b][v], tag, (width == tile_width ? row : spare[b]) + v * lanes);
  }
  for (int b = 0; b < Rows && width < tile_width; ++b)
    std::copy_n(spare[b], width, out + (first + b) * stride);
}

/// The rows from `first` on, in the tallest tiles that fit.
template <int Rows = tile_rows>
HWY_INLINE void multiply_panel(View<const double, 2> matrix, Index first, const double* panel,
                               double* out, Index stride, Index width) {
  for (; first + Rows <= matrix.extent(1); first += Rows)
    multiply_tile<Rows>(matrix, first, panel, out, stride, width);
  if constexpr (Rows > 1) multiply_panel<Rows - 1>(matrix, first, panel, out, stride, width);
}

/// Copies `width` columns from `first` on, padded with zeros, and says whether all are zero.
HWY_INLINE bool pack_panel(View<const double, 2> field, Index first, Index width, double* panel) {
  auto bits = Zero(tag);
  for (Index a = 0; a < field.extent(0); ++a, panel += tile_width) {
    const double* row = &field(a, first);
    __builtin_prefetch(row + lookahead);
    if (width < tile_width) {
      std::fill(std::copy_n(row, width, panel), panel + tile_width, 0);
      row = panel;
    }
    for (int v = 0; v < tile_vectors; ++v) {
      const auto values = LoadU(tag, row + v * lanes);
      StoreU(values, tag, panel + v * lanes);
      bits = Or(bits, values);
    }
  }
  return AllTrue(tag, bits == Zero(tag));
}

void transform_strip(View<const double, 2> matrix, View<const double, 2> field,
                     View<double, 2> result, Index begin, Index end, double* panel) {
  for (Index j = begin; j < end; j += tile_width) {
    const Index width = std::min<Index>(tile_width, end - j);
    // Guard cells, and the vacuum round a plasma, need no sums.
    const Index terms = pack_panel(field, j, width, panel) ? 0 : matrix.extent(0);
    multiply_panel(matrix.range(0, terms), 0, panel, &result(0, j), result.extent(1), width);
  }
}

}  // namespace kassay::pic::fused::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kassay::pic::fused {
HWY_EXPORT(transform_strip);
}  // namespace kassay::pic::fused

namespace kassay::cpu {
using namespace pic::fused;

void fused_hankel(const FusedHankel& a, Context& context) {
  const View<const double, 3> field = real_planes(a.field);
  const View<double, 3> result = real_planes(a.result);
  if (field.size() == 0) return;
  constexpr Index strip = 512;
  const Index columns = field.extent(2), strips = (columns + strip - 1) / strip;
  constexpr Index widest_tile = 16;  // Two vectors of AVX-512.
  const Index per_thread = field.extent(1) * widest_tile;
  const View<double> panels = scratch<double>(context, context.threads * per_thread);
  const auto transform = [&](Index task) {
    const Index k = task / strips, begin = task % strips * strip;
    HWY_DYNAMIC_DISPATCH(transform_strip)
    (a.matrix.slice(k), field.slice(k), result.slice(k), begin, std::min(begin + strip, columns),
     &panels[omp_get_thread_num() * per_thread]);
  };
  parallel_for(context, field.extent(0) * strips, transform, 1);
}

}  // namespace kassay::cpu
#endif
