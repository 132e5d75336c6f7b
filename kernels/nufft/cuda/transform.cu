// Spreads onto a fine grid, transforms it with cuFFT, and divides out the window. `baseline` has
// the Gaussian and a thread a point; `semicircle` has the narrower window, and bins.
#include "kernels/nufft/cuda/spread.hpp"
#include "kernels/runtime/fft.cuh"
#include "kernels/runtime/launch.cuh"
#include "kernels/runtime/scratch.cuh"

namespace kassay::cuda {
using namespace nufft;
namespace {

template <class Window>
__global__ void corrections_kernel(Window window, View<double> corrections) {
  const Index i = thread_index();
  if (i < corrections.size()) corrections[i] = 1 / window.transform(i - corrections.size() / 2);
}

template <int Dim>
struct Corrections {
  const double* along[Dim];
};

template <int Dim, class Window>
__global__ void deconvolve_kernel(Spreading<Dim, Window> job, Corrections<Dim> corrections,
                                  View<Complex, Dim> f) {
  if (thread_index() >= f.size()) return;
  Index rest = thread_index(), node = 0, stride = 1;
  double factor = 1;
  for (int axis = Dim - 1; axis >= 0; --axis) {
    const Index i = rest % f.extent(axis);
    factor *= corrections.along[axis][i];
    node += stride * node_of_mode(i, f.extent(axis), job.windows[axis].nodes);
    stride *= job.windows[axis].nodes;
    rest /= f.extent(axis);
  }
  f[thread_index()] = factor * job.grid[node];
}

template <class Window>
const FftPlan& plan_for(const Window (&windows)[2], Context& context) {
  return context.cached<FftPlan>(windows[0].nodes, windows[1].nodes);
}

template <class Window>
const FftPlan& plan_for(const Window (&windows)[3], Context& context) {
  return context.cached<FftPlan>(windows[0].nodes, windows[1].nodes, windows[2].nodes);
}

template <class Nufft, int Dim, class Window>
void transform(const Nufft& a, Spreading<Dim, Window> job, Kernel<Spreading<Dim, Window>>* spread,
               Context& context) {
  job.grid = scratch<Complex>(context, job.grid_size()).data();
  check(cudaMemsetAsync(job.grid, 0, job.grid_size() * sizeof(Complex), stream_of(context)));
  spread(job, context);
  plan_for(job.windows, context)
      .execute(job.grid, job.grid, a.sign > 0 ? CUFFT_INVERSE : CUFFT_FORWARD, context);

  Corrections<Dim> corrections{};
  for (int axis = 0; axis < Dim; ++axis) {
    const View<double> table = scratch<double>(context, a.n_modes[axis], axis);
    launch(corrections_kernel<Window>, table.size(), context, job.windows[axis], table);
    corrections.along[axis] = table.data();
  }
  launch(deconvolve_kernel<Dim, Window>, a.f.size(), context, job, corrections,
         View<Complex, Dim>(a.f));
}

}  // namespace

void nufft_2d(const Nufft2d& a, Context& context) {
  transform(a, without_products(fine_spreading<Gaussian>(a)), spread_directly<2, Gaussian>,
            context);
}

void nufft_3d(const Nufft3d& a, Context& context) {
  transform(a, fine_spreading<Gaussian>(a), spread_directly<3, Gaussian>, context);
}

void nufft_2d_semicircle(const Nufft2d& a, Context& context) {
  transform(a, fine_spreading<Semicircle>(a), spread_binned<2, Semicircle>, context);
}

void nufft_3d_semicircle(const Nufft3d& a, Context& context) {
  transform(a, fine_spreading<Semicircle>(a), spread_binned<3, Semicircle>, context);
}

}  // namespace kassay::cuda
