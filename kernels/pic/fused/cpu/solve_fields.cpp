// `one_pass`: each line along z goes through its FFTs and every stage while it is in the cache,
// where an FFT takes less than half as long. The compiler vectorises the loops, once for each
// Highway target.
#include <omp.h>

#include "kernels/runtime/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pic/fused/cpu/solve_fields.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/pic/fused/elements.hpp"
#include "kernels/runtime/fftw.hpp"
#include "kernels/runtime/host_scratch.hpp"
#include "kernels/runtime/parallel.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::pic::fused::HWY_NAMESPACE {

template <class Coefficient>
HWY_FLATTEN void solve_elements(const SolveFields a, const Complex* shifts) {
  const Index Nz = a.kz.size();
  const double scale = inverse_scale(a), J_scale = a.push ? 1 : scale;
  if (a.correct) {
#pragma GCC ivdep
    for (Index j = 0; j < Nz; ++j) correct_sources<Coefficient>(a, {0, j, j}, shifts[j], J_scale);
  }
  if (!a.push) return;
  if (has_pml(a)) {
#pragma GCC ivdep
    for (Index j = 0; j < Nz; ++j) push_split_fields(a, {0, j, j}, shifts[j], scale);
  }
#pragma GCC ivdep
  for (Index j = 0; j < Nz; ++j) push_fields<Coefficient>(a, {0, j, j}, shifts[j], scale);
}

/// For arguments that have one line, in spectral space.
void solve_line(const SolveFields& a, const Complex* shifts) {
  is_standard(a) ? solve_elements<double>(a, shifts) : solve_elements<Complex>(a, shifts);
}

}  // namespace kassay::pic::fused::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kassay::pic::fused {
HWY_EXPORT(solve_line);

namespace {

/// The arguments for one line, whose fields and sources are the components of `buffer`.
SolveFields one_line(SolveFields a, Index line, View<Complex, 4> buffer) {
  const auto narrow = [&](auto&... tables) {
    ((tables = {&tables[line * a.kz.size()], {1, 1, a.kz.size()}}), ...);
  };
  narrow(a.rho_prev, a.C, a.S_w, a.j_coef, a.rho_prev_coef, a.rho_next_coef);
  a.kr = {&a.kr[line], {1, 1}};
  a.filter_r = {&a.filter_r[line], {1, 1}};
  a.fields = buffer.range(4, a.fields.extent(0));
  a.sources = buffer.range(0, 4);
  return a;
}

/// An FFT's strided reads would each wait for the memory. These are real loads, since a processor
/// may drop prefetches that come so fast.
void bring_to_cache(const Complex* line, Index count) {
  const volatile double* values = parts(line);
  for (Index j = 0; j < 2 * count; j += 8) (void)values[j];
}

}  // namespace
}  // namespace kassay::pic::fused

namespace kassay::cpu {
using namespace pic::fused;

void solve_fields(const SolveFields& a, Context& context) {
  if (a.rho_prev.size() == 0) return;
  const Index Nz = a.kz.size(), fields = a.push ? a.fields.extent(0) : 0;
  const unsigned effort = planning_effort(a.fields.size());
  const FftwPlan& forward = context.cached<FftwPlan>(static_cast<int>(Nz), FFTW_FORWARD, effort);
  const FftwPlan& backward = context.cached<FftwPlan>(static_cast<int>(Nz), FFTW_BACKWARD, effort);
  const View<Complex> shifts = scratch<Complex>(context, Nz, 0);
  for (Index j = 0; j < Nz; ++j) shifts[j] = pic::shift_factor(a.shift[j], a.n_move);
  // The padding keeps lines whose length is a power of two out of each other's cache sets.
  const std::array<Index, 4> shape{4 + a.fields.extent(0), 1, 1, Nz + 20};
  const Index per_thread = shape[0] * shape[3];
  const View<Complex> buffers = scratch<Complex>(context, context.threads * per_thread, 1);

  const auto solve = [&](Index line) {
    const SolveFields own = one_line(a, line, {&buffers[omp_get_thread_num() * per_thread], shape});
    const auto stored = [&](View<Complex, 4> stack, Index c) { return &stack.slice(c)[line * Nz]; };
    const auto load = [&](View<Complex, 4> from, View<Complex, 4> to, Index count) {
      for (Index c = 0; c < count; ++c) {
        bring_to_cache(stored(from, c), Nz);
        forward.execute(stored(from, c), to.slice(c).data());
      }
    };
    load(a.sources, own.sources, sources_used(a));
    load(a.fields, own.fields, fields);
    HWY_DYNAMIC_DISPATCH(solve_line)(own, shifts.data());
    for (Index c = 0; c < fields; ++c)
      backward.execute(own.fields.slice(c).data(), stored(a.fields, c));
    for (Index c = 0; c < sources_used(a); ++c) {
      if (!a.push && c < 3) {
        backward.execute(own.sources.slice(c).data(), stored(a.sources, c));
      } else {
        std::copy_n(own.sources.slice(c).data(), Nz, stored(a.sources, c));
      }
    }
  };
  parallel_for(context, a.kr.size(), solve, 1);
}

}  // namespace kassay::cpu
#endif
