#include "kernels/pic/boundary/elements.hpp"
#include "kernels/pic/for_each_node.hpp"

namespace kassay::cpu {

void wrap_particles(const WrapParticles& a, Context& context) {
  // Few are outside, and counting them is a loop that the compiler vectorises.
  parallel_chunks(context, a.z.size(), 4096, [&](Index first, Index count) {
    vectorised([a, first, end = first + count] {
      constexpr Index group = 16;
      Index i = first;
      for (; i + group <= end; i += group) {
        for (const Index line : {0, 8}) __builtin_prefetch(&a.z[i] + 256 + line);
        Index outside = 0;
#pragma omp simd reduction(+ : outside)
        for (Index k = i; k < i + group; ++k) outside += (a.z[k] < a.zmin) | (a.z[k] >= a.zmax);
        for (Index k = i; k < i + group && outside > 0; ++k) pic::wrap_particle(a, k);
      }
      for (; i < end; ++i) pic::wrap_particle(a, i);
    });
  });
}

void shift_spectral(const ShiftSpectral& a, Context& context) {
  const auto shift_row = [a](Index row) {
    const Complex factor = pic::shift_factor(a.shift[row % a.shift.size()], a.n_move);
    const Index Nr = a.field.extent(2);
    vectorised([factor, line = View<Complex>(&a.field[row * Nr], {Nr})] {
      for (Complex& value : line) value *= factor;
    });
  };
  parallel_for(context, a.field.extent(0) * a.field.extent(1), shift_row, 16);
}

void damp_z(const DampZ& a, Context& context) {
  for_each_node<pic::damp_z>(a, pic::damped(a), context);
}

void damp_pml(const DampPml& a, Context& context) {
  for_each_node<pic::damp_pml>(a, pic::damped(a), context);
}

}  // namespace kassay::cpu
