#include "simulation/transforms.hpp"

#include "kassay/pic/transform.hpp"

namespace kassay::simulation {
namespace {

bool starts_pair(View<Complex, 4> stack, Index c) {
  return stack.extent(0) > 1 && hankel_orders.at(c) == order_of_p;
}

}  // namespace

Transforms::Transforms(Machine& machine, const Tables& tables, Index first_mode, Index Nm, Index Nz)
    : machine_(machine),
      work_(machine.allocate<Complex>("transform work", 4, Nm, Nz, tables.kr.extent(1))) {
  for (const HankelOrder order : {order_of_m, order_of_z, order_of_p}) {
    M_.at(order) = machine.upload("M", tables.M.slice(order).range(first_mode, Nm));
    invM_.at(order) = machine.upload("invM", tables.invM.slice(order).range(first_mode, Nm));
  }
}

void Transforms::to_spectral(View<Complex, 4> real, View<Complex, 4> spectral) {
  const View<Complex, 3> r = work_.slice(0), t = work_.slice(1), p = work_.slice(2),
                         m = work_.slice(3);
  for (Index c = 0; c < real.extent(0); c += starts_pair(real, c) ? 2 : 1) {
    machine_.run(Fft{real.slice(c), r});
    if (starts_pair(real, c)) {
      machine_.run(Fft{real.slice(c + 1), t});
      machine_.run(RtToPm{r, t, p, m});
      machine_.run(Hankel{p, M_[order_of_p], spectral.slice(c)});
      machine_.run(Hankel{m, M_[order_of_m], spectral.slice(c + 1)});
    } else {
      machine_.run(Hankel{r, M_[order_of_z], spectral.slice(c)});
    }
  }
}

void Transforms::to_real(View<Complex, 4> spectral, View<Complex, 4> real) {
  const View<Complex, 3> r = work_.slice(0), t = work_.slice(1), p = work_.slice(2),
                         m = work_.slice(3);
  for (Index c = 0; c < spectral.extent(0); c += starts_pair(spectral, c) ? 2 : 1) {
    if (starts_pair(spectral, c)) {
      machine_.run(Hankel{spectral.slice(c), invM_[order_of_p], p});
      machine_.run(Hankel{spectral.slice(c + 1), invM_[order_of_m], m});
      machine_.run(PmToRt{p, m, r, t});
      machine_.run(InverseFft{t, real.slice(c + 1)});
    } else {
      machine_.run(Hankel{spectral.slice(c), invM_[order_of_z], r});
    }
    machine_.run(InverseFft{r, real.slice(c)});
  }
}

void Transforms::fft(View<Complex, 4> from, View<Complex, 4> to) {
  for (Index c = 0; c < from.extent(0); ++c) machine_.run(Fft{from.slice(c), to.slice(c)});
}

void Transforms::ifft(View<Complex, 4> from, View<Complex, 4> to) {
  for (Index c = 0; c < from.extent(0); ++c) machine_.run(InverseFft{from.slice(c), to.slice(c)});
}

}  // namespace kassay::simulation
