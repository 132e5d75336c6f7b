// baseline: each thread but the first deposits into its own copy of the grid.
#include "kernels/pic/particles/deposit.hpp"

#include <algorithm>

#include "kernels/runtime/host_scratch.hpp"
#include "kernels/runtime/parallel.hpp"

namespace kassay::cpu {
namespace {

template <int Width, class Deposit>
void deposit(const Deposit& a, Context& context) {
  constexpr int components = pic::components<Deposit>;
  const auto targets = pic::targets(a);
  const pic::Grid grid = pic::grid_of(a, targets[0]);
  const Index size = targets[0].size(), count = a.x.size();
  const Index parts = std::clamp<Index>(count / 256, 1, context.threads);
  const View<Complex> copies = scratch<Complex>(context, (parts - 1) * components * size);
  std::ranges::fill(copies, Complex{});
  const auto grid_of_part = [&](Index part, int c) {
    return part == 0 ? targets[c].data() : &copies[((part - 1) * components + c) * size];
  };

  const auto deposit_part = [&](Index part) {
    for (Index i = count * part / parts; i < count * (part + 1) / parts; ++i) {
      const pic::Location at = pic::locate(grid, a.x[i], a.y[i], a.z[i]);
      for (Index m = 0; m < targets[0].extent(0); ++m) {
        pic::scatter<Width>(a, i, at, m, [&](int c, int dj, int dn, Complex value) {
          const Index element = pic::stencil_element<Width>(grid, m, at.z.node, at.r.node, dj, dn);
          grid_of_part(part, c)[element] += value;
        });
      }
    }
  };
  parallel_for(context, parts, deposit_part, 1);

  for (Index part = 1; part < parts; ++part) {
    for (int c = 0; c < components; ++c) {
      const Complex* copy = grid_of_part(part, c);
      parallel_for(context, size, [&](Index i) { targets[c][i] += copy[i]; });
    }
  }
}

}  // namespace

void deposit_charge(const DepositCharge& a, Context& context) {
  a.shape == cubic_shape ? deposit<4>(a, context) : deposit<2>(a, context);
}

void deposit_current(const DepositCurrent& a, Context& context) {
  a.shape == cubic_shape ? deposit<4>(a, context) : deposit<2>(a, context);
}

}  // namespace kassay::cpu
