// streaming: an ordinary store first reads its cache line from memory. Outputs that are too large
// to stay in the cache are written past it instead, which moves 24 bytes a cell and not 40.
#include "kernels/runtime/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/stencil/streaming.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/runtime/parallel.hpp"
#include "kernels/stencil/sweep.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::stencil::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> tag;
constexpr Index lanes = hn::MaxLanes(tag);
constexpr Index line = 8, chunk = 32 * line;  // In cells.

/// Cells from the start of a cache line.
HWY_INLINE std::uintptr_t misalignment(const double* cell) {
  return reinterpret_cast<std::uintptr_t>(cell) / sizeof(double) % line;
}

/// A load soon after a streamed store to the same offset in another page stalls for long, and
/// the three arrays often share their offsets. So a chunk is computed whole, and then stored.
HWY_INLINE void relax_chunk(const double* cells, Index columns, Index count, double* a_new,
                            double* error) {
  alignas(64) double values[chunk], changes[chunk];
  for (Index i = 0; i < count; i += lanes) {
    const double* at = cells + i;
    const auto sides = LoadU(tag, at + 1) + LoadU(tag, at - 1);
    const auto value =
        Set(tag, 0.25) * (sides + LoadU(tag, at - columns) + LoadU(tag, at + columns));
    Store(value, tag, values + i);
    Store(value - LoadU(tag, at), tag, changes + i);
  }
  for (Index i = 0; i < count; i += line) hwy::Prefetch(cells + columns + chunk + i);
  for (Index i = 0; i < count; i += lanes) Stream(Load(tag, values + i), tag, a_new + i);
  for (Index i = 0; i < count; i += lanes) Stream(Load(tag, changes + i), tag, error + i);
}

HWY_INLINE void relax_row(const Jacobi& a, Index j) {
  const Index columns = a.a.extent(1), end = columns - 1;
  Index i = 1;
  for (; i < end && misalignment(&a.a_new(j, i)) != 0; ++i) relax_cell(a, j, i);
  while (end - i >= line) {
    const Index count = std::min(chunk, (end - i) / line * line);
    relax_chunk(&a.a(j, i), columns, count, &a.a_new(j, i), &a.error(j, i));
    i += count;
  }
  for (; i < end; ++i) relax_cell(a, j, i);
}

void relax_rows(const Jacobi& a, Index first, Index count) {
  for (Index j = first; j < first + count; ++j) relax_row(a, j);
  hwy::FlushStream();
}

}  // namespace kassay::stencil::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kassay::stencil {
HWY_EXPORT(relax_rows);
}  // namespace kassay::stencil

namespace kassay::cpu {

void jacobi_streaming(const Jacobi& a, Context& context) {
  using namespace stencil;
  constexpr Index most_cached_cells = 1 << 20;  // The three arrays then take 24 MiB.
  const auto address = [](GridOut grid) { return reinterpret_cast<std::uintptr_t>(grid.data()); };
  const bool aligned_alike = (address(a.a_new) - address(a.error)) % 64 == 0;
  if (a.a.size() <= most_cached_cells || !aligned_alike) return jacobi(a, context);
  parallel_chunks(context, a.a.extent(0) - 2, 16, [&](Index first, Index count) {
    HWY_DYNAMIC_DISPATCH(relax_rows)(a, first + 1, count);
  });
}

}  // namespace kassay::cpu
#endif
