// baseline: a row at a time, and one trip through memory for every sweep.
#include <cmath>

#include "kernels/runtime/host_scratch.hpp"
#include "kernels/runtime/parallel.hpp"
#include "kernels/stencil/sweep.hpp"

namespace kassay::cpu {
namespace {

constexpr Index rows_worth_a_thread = 16;

/// Gives the row's largest change in the last pass, and otherwise 0.
double sweep_row(const stencil::Pass& pass, Index j) {
  const Index columns = pass.from.extent(1);
  if (pass.sweeps == 0 || !stencil::is_interior(pass.from, j, 1)) {
    std::ranges::copy(pass.from.slice(j), &pass.to(j, 0));
    return 0;
  }
  for (const Index i : {Index{0}, columns - 1}) pass.to(j, i) = pass.from(j, i);
  for (Index i = 1; i < columns - 1; ++i) pass.to(j, i) = stencil::mean_around(pass.from, j, i);
  double update = 0;
  for (Index i = 0; pass.is_last && i < columns; ++i) {
    update = std::max(update, std::abs(pass.to(j, i) - pass.from(j, i)));
  }
  return update;
}

}  // namespace

void jacobi(const Jacobi& a, Context& context) {
  if (!stencil::has_interior(a.a)) return;
  const auto relax_row = [a](Index row) {
    for (Index i = 1; i < a.a.extent(1) - 1; ++i) stencil::relax_cell(a, row + 1, i);
  };
  parallel_for(context, a.a.extent(0) - 2, relax_row, rows_worth_a_thread);
}

void jacobi_solve(const JacobiSolve& a, Context& context) {
  a.max_update[0] = 0;
  if (a.sweeps == 0 || !stencil::has_interior(a.a)) return;
  const View<double> updates = scratch<double>(context, a.a.extent(0), 1);
  stencil::for_each_pass(a, scratch<double>(context, a.a.size()).data(), 1, [&](const auto& pass) {
    parallel_for(
        context, updates.size(), [&](Index j) { updates[j] = sweep_row(pass, j); },
        rows_worth_a_thread);
  });
  a.max_update[0] = std::ranges::max(updates);
}

}  // namespace kassay::cpu
