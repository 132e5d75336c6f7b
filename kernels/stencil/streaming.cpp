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
constexpr Index most_cached_cells = 1 << 20;  // The three arrays then take 24 MiB.

HWY_INLINE bool is_aligned(const double* address) {
  return reinterpret_cast<std::uintptr_t>(address) % (lanes * sizeof(double)) == 0;
}

HWY_INLINE void relax_row(const Jacobi& a, Index j) {
  const Index columns = a.a.extent(1), end = columns - 1;
  const double* row = &a.a(j, 0);
  double *a_new = &a.a_new(j, 0), *error = &a.error(j, 0);
  Index i = 1;
  for (; i < end && !is_aligned(a_new + i); ++i) relax_cell(a, j, i);
  const bool streams = a.a.size() > most_cached_cells && is_aligned(error + i);
  for (; i + lanes <= end; i += lanes) {
    const auto value =
        Set(tag, 0.25) * (LoadU(tag, row + i + 1) + LoadU(tag, row + i - 1) +
                          LoadU(tag, row + i - columns) + LoadU(tag, row + i + columns));
    const auto change = value - LoadU(tag, row + i);
    if (streams) {
      Stream(value, tag, a_new + i);
      Stream(change, tag, error + i);
    } else {
      Store(value, tag, a_new + i);
      StoreU(change, tag, error + i);
    }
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
  if (!has_interior(a.a)) return;
  parallel_chunks(context, a.a.extent(0) - 2, 16, [&](Index first, Index count) {
    HWY_DYNAMIC_DISPATCH(relax_rows)(a, first + 1, count);
  });
}

}  // namespace kassay::cpu
#endif
