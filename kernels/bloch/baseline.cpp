#include "kernels/bloch/baseline.hpp"

#include "kernels/runtime/streaming.hpp"

namespace kassay::cpu {

void copy_matrices(const CopyMatrices& a, Context& context) {
  parallel_copy(context, a.src.data(), a.src.size(), a.dst.data());
}

void scale_vectors(const ScaleVectors& a, Context& context) {
  for_each_element<bloch::scale_vector>(a, a.s.size(), context);
}

void multiply_matrices(const MultiplyMatrices& a, Context& context) {
  for_each_element<bloch::multiply_matrix>(a, a.a.extent(0), context);
}

void apply_matrices(const ApplyMatrices& a, Context& context) {
  for_each_element<bloch::apply_matrix>(a, a.a.extent(0), context);
}

void simulate_spins(const SimulateSpins& a, Context& context) {
  parallel_for(context, a.t1.size(), [a](Index s) { bloch::simulate_spin(a, s); }, 1);
}

}  // namespace kassay::cpu
