// `one_pass`: each line along z goes through every stage while it is in the cache. The compiler
// vectorises the loops, once for each Highway target.
#include <vector>

#include "kernels/runtime/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pic/fused/cpu/solve_fields.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/pic/fused/elements.hpp"
#include "kernels/runtime/parallel.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::pic::fused::HWY_NAMESPACE {

HWY_FLATTEN void solve_line(const SolveFields a, Index line, const Complex* shifts) {
  const Index Nz = a.kz.size();
  if (a.correct) {
#pragma GCC ivdep
    for (Index j = 0; j < Nz; ++j) correct_sources(a, {line, j, line * Nz + j});
  }
  if (!a.push) return;
  if (has_pml(a)) {
#pragma GCC ivdep
    for (Index j = 0; j < Nz; ++j) push_split_fields(a, {line, j, line * Nz + j}, shifts[j]);
  }
#pragma GCC ivdep
  for (Index j = 0; j < Nz; ++j) push_fields(a, {line, j, line * Nz + j}, shifts[j]);
}

}  // namespace kassay::pic::fused::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kassay::pic::fused {
HWY_EXPORT(solve_line);

struct WindowShifts {
  std::vector<Complex> values;
};
}  // namespace kassay::pic::fused

namespace kassay::cpu {
using namespace pic::fused;

void solve_fields(const SolveFields& a, Context& context) {
  std::vector<Complex>& shifts = context.cached<WindowShifts>().values;
  shifts.resize(a.shift.size());
  for (Index j = 0; j < a.shift.size(); ++j) shifts[j] = window_shift(a, j);
  const auto solve = [&](Index line) { HWY_DYNAMIC_DISPATCH(solve_line)(a, line, shifts.data()); };
  parallel_for(context, a.kr.size(), solve, 1);
}

}  // namespace kassay::cpu
#endif
