// Spreads onto a fine grid, and transforms it an axis at a time with FFTW. Each pass keeps only
// the wanted modes, so the next has half as many rows. `baseline` has the Gaussian and spreads
// point by point; `semicircle` has the narrower window, and bins.
#include <omp.h>

#include "kernels/nufft/cpu/spread.hpp"
#include "kernels/runtime/fftw.hpp"
#include "kernels/runtime/host_scratch.hpp"
#include "kernels/runtime/streaming.hpp"

namespace kassay::cpu {
using namespace nufft;
namespace {

/// What divides the window out of each mode of an axis.
template <class Window>
struct Corrections : std::vector<double> {
  Corrections(Index modes, double eps) {
    const Window window = Window::for_modes(modes, eps);
    for (Index i = 0; i < modes; ++i) push_back(1 / window.transform(i - modes / 2));
  }
};

enum Slot { fine_grid, spare_grid, spectra };

/// Transforms each row, and writes its corrected modes as a column of `result`. After one such pass
/// for each axis, the axes are in their first order again.
void transform_rows(View<const Complex, 2> rows, int sign, const std::vector<double>& corrections,
                    Complex* result, Context& context) {
  constexpr Index rows_at_once = 8;  // So that whole cache lines of the result are written.
  const auto nodes = static_cast<int>(rows.extent(1));
  const Index modes = std::ssize(corrections),
              pitch = nodes + 4;             // Rows must not share cache sets.
  constexpr int longest_measured = 1 << 14;  // Measuring a longer transform takes many seconds.
  const unsigned effort = nodes > longest_measured ? FFTW_ESTIMATE : planning_effort(rows.size());
  const FftwPlan& plan = context.cached<FftwPlan>(nodes, sign, effort);
  const View<Complex, 3> buffers(
      scratch<Complex>(context, context.threads * rows_at_once * pitch, spectra).data(),
      {context.threads, rows_at_once, pitch});

  parallel_chunks(context, rows.extent(0), rows_at_once, [&](Index first, Index count) {
    const View<Complex, 2> own = buffers.slice(omp_get_thread_num());
    for (Index r = 0; r < count; ++r) plan.execute(&rows(first + r, 0), &own(r, 0));
    for (Index i = 0; i < modes; ++i) {
      const Index node = node_of_mode(i, modes, nodes);
      const double correction = corrections[i];
      Complex* column = result + i * rows.extent(0) + first;
      for (Index r = 0; r < count; ++r) column[r] = correction * own(r, node);
    }
  });
}

template <class Nufft, int Dim, class Window>
void transform(const Nufft& a, Spreading<Dim, Window> job, Kernel<Spreading<Dim, Window>>* spread,
               Context& context) {
  Index size = job.grid_size();
  job.grid = scratch<Complex>(context, size, fine_grid).data();
  parallel_zero(context, job.grid, size);
  spread(job, context);

  Complex *from = job.grid, *to = scratch<Complex>(context, size / 2, spare_grid).data();
  for (int axis = Dim - 1; axis >= 0; --axis) {
    const Index nodes = job.windows[axis].nodes, rows = size / nodes;
    transform_rows({from, {rows, nodes}}, a.sign > 0 ? FFTW_BACKWARD : FFTW_FORWARD,
                   context.cached<Corrections<Window>>(a.n_modes[axis], a.eps),
                   axis == 0 ? a.f.data() : to, context);
    size = rows * a.n_modes[axis];
    std::swap(from, to);
  }
}

}  // namespace

void nufft_2d(const Nufft2d& a, Context& context) {
  transform(a, without_products(fine_spreading<Gaussian>(a)), spread_directly<2>, context);
}

void nufft_3d(const Nufft3d& a, Context& context) {
  transform(a, fine_spreading<Gaussian>(a), spread_directly<3>, context);
}

void nufft_2d_semicircle(const Nufft2d& a, Context& context) {
  transform(a, fine_spreading<Semicircle>(a), spread_binned, context);
}

void nufft_3d_semicircle(const Nufft3d& a, Context& context) {
  transform(a, fine_spreading<Semicircle>(a), spread_binned, context);
}

}  // namespace kassay::cpu
