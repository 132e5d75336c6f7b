// The cells of a vector of particles at once. One that is outside the box sends its vector to the
// scalar code.
#include "kernels/runtime/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pic/particles/cell_index.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/pic/particles/shape.hpp"
#include "kernels/runtime/parallel.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::pic::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// pic::cell_index, rounding for rounding.
void find_cells(const CellIndex a, Index first, Index count) {
  constexpr hn::ScalableTag<double> tag;
  constexpr hn::RebindToSigned<decltype(tag)> integers;
  constexpr Index lanes = hn::MaxLanes(tag);
  const auto all = [&](double value) HWY_ATTR { return Set(tag, value); };
  const auto zmin = all(a.zmin), inv_dz = all(1 / a.dz), inv_dr = all(1 / a.dr);
  const auto Nz = all(a.Nz), Nr = all(a.Nr), half = all(0.5);
  // Adding this leaves a smaller integer in the low bits, which is AVX2's fastest conversion.
  const auto bias = all(0x1p52);
  Index i = first;
  for (; i + lanes <= first + count; i += lanes) {
    const auto x = LoadU(tag, &a.x[i]), y = LoadU(tag, &a.y[i]);
    const auto row = Ceil((LoadU(tag, &a.z[i]) - zmin) * inv_dz - half);
    const auto column = Ceil(Sqrt(x * x + y * y) * inv_dr - half);
    const auto cell = row * (Nr + all(1)) + IfThenElse(column < Nr, column, Nr);
    StoreU(BitCast(integers, cell + bias) - BitCast(integers, bias), integers, &a.cell[i]);
    if (HWY_LIKELY(AllTrue(tag, And(And(row >= Zero(tag), row < Nz), cell < bias)))) continue;
    for (Index k = i; k < i + lanes; ++k) cell_index(a, k);
  }
  for (; i < first + count; ++i) cell_index(a, i);
}

}  // namespace kassay::pic::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kassay::pic {
HWY_EXPORT(find_cells);
}  // namespace kassay::pic

namespace kassay::cpu {

void cell_index(const CellIndex& a, Context& context) {
  using namespace pic;
  parallel_chunks(context, a.cell.size(), 4096, [&](Index first, Index count) {
    HWY_DYNAMIC_DISPATCH(find_cells)(a, first, count);
  });
}

}  // namespace kassay::cpu
#endif
