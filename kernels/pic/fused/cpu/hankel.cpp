// `register_tile`: with z last, a complex row is a real row of twice the length, so a plane is one
// real matrix product. Its matrix is so small that a BLAS spends a third of the time packing and
// clearing; here the result is summed in registers and written once, while the next columns arrive.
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
/// Rows are read and written in pieces of this many doubles, which the memory serves far faster
/// than single cache lines.
constexpr Index strip_width = 64;
constexpr int line = 8;

/// Columns of a plane, in panels of a tile's width.
struct Strip {
  double* panels;
  Index width;
  bool is_zero[strip_width / tile_width];
};

/// Asks for the next strip a line at a time, so that it arrives while this one is being summed.
class Prefetcher {
 public:
  Prefetcher(const double* first, Index rows, Index stride)
      : row_(first), end_(first + rows * stride), stride_(stride) {}

  HWY_INLINE void fetch(int lines) {
    for (int k = 0; k < lines && row_ != end_; ++k) {
      __builtin_prefetch(row_ + column_, 0, 2);
      column_ = (column_ + line) % strip_width;
      if (column_ == 0) row_ += stride_;
    }
  }

 private:
  const double *row_, *end_;
  Index stride_;
  unsigned column_ = 0;
};

/// Rows `first` to `first + Rows` of the transpose of `matrix`, times a packed panel.
template <int Rows>
HWY_INLINE void multiply_tile(View<const double, 2> matrix, Index first, const double* panel,
                              double* out, Index stride, Index width) {
  hn::Vec<decltype(tag)> sums[Rows][tile_vectors];
  for (auto& row : sums) {
    for (auto& sum : row) sum = Zero(tag);
  }
  for (int b = 0; b < Rows; ++b) __builtin_prefetch(out + b * stride + 2 * line, 1);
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
    for (int v = 0; v < tile_vectors; ++v)
      StoreU(sums[b][v], tag, (width >= tile_width ? out + b * stride : spare[b]) + v * lanes);
  }
  for (int b = 0; b < Rows && width < tile_width; ++b)
    std::copy_n(spare[b], width, out + b * stride);
}

/// The rows from `first` on, in the tallest tiles that fit.
template <int Rows = tile_rows>
HWY_INLINE void multiply_strip(View<const double, 2> matrix, Index first, const Strip& strip,
                               double* out, Index stride, Prefetcher& next) {
  const Index Nr = matrix.extent(0);
  // Tiles of fewer than 4 rows have too few sums to hide a multiply-add's latency.
  constexpr Index least_rest = Rows > 4 ? 4 : 1;
  for (; first + Rows == Nr || first + Rows + least_rest <= Nr; first += Rows) {
    for (Index j = 0; j < strip.width; j += tile_width) {
      next.fetch(Rows * tile_width / line);
      // Guard cells, and the vacuum round a plasma, need no sums.
      multiply_tile<Rows>(matrix.range(0, strip.is_zero[j / tile_width] ? 0 : Nr), first,
                          strip.panels + j * Nr, out + first * stride + j, stride, strip.width - j);
    }
  }
  if constexpr (Rows > 1) multiply_strip<Rows - 1>(matrix, first, strip, out, stride, next);
}

/// Copies a strip's columns from `first` on, padded with zeros.
HWY_INLINE void pack(View<const double, 2> field, Index first, Strip& strip) {
  const Index Nr = field.extent(0), whole = strip.width / tile_width * tile_width;
  for (Index a = 0; a < Nr; ++a) {
    const double* row = &field(a, first);
    double* to = strip.panels + a * tile_width;
    for (Index j = 0; j < whole; j += tile_width) {
      for (int v = 0; v < tile_vectors; ++v)
        Store(LoadU(tag, row + j + v * lanes), tag, to + j * Nr + v * lanes);
    }
    if (whole < strip.width) {
      to += whole * Nr;
      std::fill(std::copy(row + whole, row + strip.width, to), to + tile_width, 0);
    }
  }
  for (Index j = 0; j < strip.width; j += tile_width) {
    const double* next = strip.panels + j * Nr;
    const double* const end = next + Nr * tile_width;
    while (next != end && AllTrue(tag, Load(tag, next) == Zero(tag))) next += lanes;
    strip.is_zero[j / tile_width] = next == end;
  }
}

void transform_strip(View<const double, 2> matrix, View<const double, 2> field,
                     View<double, 2> result, Index begin, double* panels) {
  const Index columns = field.extent(1), end = std::min(begin + strip_width, columns);
  Strip strip{panels, end - begin};
  pack(field, begin, strip);
  Prefetcher next(&field(0, 0) + end, end < columns ? field.extent(0) : 0, columns);
  multiply_strip(matrix, 0, strip, &result(0, begin), columns, next);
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
  using pic::fused::HWY_NAMESPACE::strip_width;
  const Index strips = (field.extent(2) + strip_width - 1) / strip_width;
  const Index per_thread = field.extent(1) * strip_width;
  const View<double> panels = scratch<double>(context, context.threads * per_thread);
  const auto transform = [&](Index task) {
    const Index k = task / strips;
    HWY_DYNAMIC_DISPATCH(transform_strip)
    (a.matrix.slice(k), field.slice(k), result.slice(k), task % strips * strip_width,
     &panels[omp_get_thread_num() * per_thread]);
  };
  parallel_for(context, field.extent(0) * strips, transform, 1);
}

}  // namespace kassay::cpu
#endif
