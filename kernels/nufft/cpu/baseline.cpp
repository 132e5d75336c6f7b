// baseline: each point adds straight to the grid, atomically if there are other threads.
#include "kernels/nufft/cpu/spread.hpp"
#include "kernels/runtime/parallel.hpp"

namespace kassay::cpu {
using namespace nufft;

template <int Dim>
void spread_directly(const Spreading<Dim, Gaussian>& job, Context& context) {
  const auto add = [grid = job.grid](Index node, Complex value) { grid[node] += value; };
  const auto add_atomically = [grid = job.grid](Index node, Complex value) {
#pragma omp atomic
    grid[node].re += value.re;
#pragma omp atomic
    grid[node].im += value.im;
  };
  const auto spread = [&](Index point) {
    context.threads == 1 ? spread_point(job, point, add) : spread_point(job, point, add_atomically);
  };
  parallel_for(context, job.strengths.size(), spread, 64);
}

template void spread_directly(const Spreading<2, Gaussian>&, Context&);
template void spread_directly(const Spreading<3, Gaussian>&, Context&);

void spread_2d(const Spread2d& a, Context& context) {
  spread_directly(without_products(gaussian_spreading(a)), context);
}

void spread_3d(const Spread3d& a, Context& context) {
  spread_directly(gaussian_spreading(a), context);
}

}  // namespace kassay::cpu
