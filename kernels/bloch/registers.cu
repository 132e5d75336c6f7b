// registers: a spin is three numbers and there are no matrices. The pulses' sines and cosines are
// tabulated once, and the decay factors change only when TR does. Echoes pass through shared
// memory, so that the stores along the pulse axis coalesce.
#include "kernels/bloch/spin.hpp"
#include "kernels/runtime/launch.cuh"
#include "kernels/runtime/scratch.cuh"
#include "kernels/runtime/shared_memory.cuh"

namespace kassay::cuda {
namespace {

using bloch::Pulse;

constexpr int staged_pulses = 8;
constexpr int pitch = staged_pulses + 1;  // So that the threads' rows start in different banks.

class Spin {
 public:
  __device__ explicit Spin(bloch::Tissue tissue) : tissue_(tissue), mz_(tissue.pd) {}

  __device__ void invert(double ti) {
    m_ = {0, 0};
    mz_ = tissue_.pd - (mz_ + tissue_.pd) * tissue_.longitudinal(ti);
  }

  /// Gives the echo, half of `tr` after the pulse.
  __device__ Complex advance(Pulse pulse, double tr) {
    if (tr != tr_) {
      tr_ = tr;
      half_decay_ = tissue_.transverse(tr / 2);
      recovery_ = tissue_.longitudinal(tr);
    }
    const Complex echo =
        half_decay_ * Complex{m_.re, pulse.cos_flip * m_.im - pulse.sin_flip * mz_};
    mz_ = tissue_.pd + (pulse.sin_flip * m_.im + pulse.cos_flip * mz_ - tissue_.pd) * recovery_;
    m_ = echo * half_decay_ * pulse.to_next;
    return echo;
  }

 private:
  bloch::Tissue tissue_;
  Complex m_{0, 0}, half_decay_{1, 0};
  double mz_, tr_ = 0, recovery_ = 1;
};

__global__ void tabulate_pulses_kernel(SimulateSpins a, View<Pulse> pulses) {
  const Index k = thread_index();
  if (k < pulses.size()) pulses[k] = bloch::pulse_of(a, k);
}

__global__ void simulate_spins_registers_kernel(SimulateSpins a, View<Pulse> pulses) {
  extern __shared__ Complex echoes[];
  const Index first_spin = thread_index() - threadIdx.x;
  Spin spin(bloch::tissue_of(a, thread_index()));
  for (Index pass = 1; pass < a.repeats; ++pass) {
    spin.invert(a.ti);
    for (Index k = 0; k < pulses.size(); ++k) spin.advance(pulses[k], a.tr[k]);
  }

  spin.invert(a.ti);
  for (Index first = 0; first < pulses.size(); first += staged_pulses) {
    const auto count = static_cast<int>(min(Index{staged_pulses}, pulses.size() - first));
    for (int k = 0; k < count; ++k) {
      echoes[threadIdx.x * pitch + k] = spin.advance(pulses[first + k], a.tr[first + k]);
    }
    __syncthreads();
    for (int i = threadIdx.x; i < staged_pulses * static_cast<int>(blockDim.x); i += blockDim.x) {
      const int s = i / staged_pulses, k = i % staged_pulses;
      if (first_spin + s < a.t1.size() && k < count)
        a.signal(first_spin + s, first + k) = echoes[s * pitch + k];
    }
    __syncthreads();
  }
}

}  // namespace

void simulate_spins_registers(const SimulateSpins& a, Context& context) {
  const View<Pulse> pulses = scratch<Pulse>(context, a.tr.size());
  launch(tabulate_pulses_kernel, pulses.size(), context, a, pulses);
  Geometry geometry = thread_per(a.t1.size(), context, 128);
  geometry.shared_bytes = sizeof(Complex) * pitch * geometry.block.x;
  allow_shared_memory(simulate_spins_registers_kernel, geometry.shared_bytes);
  launch(simulate_spins_registers_kernel, geometry, context, a, pulses);
}

}  // namespace kassay::cuda
