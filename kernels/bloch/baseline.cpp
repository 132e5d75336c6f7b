#include "kernels/bloch/baseline.hpp"

#include "kernels/runtime/parallel.hpp"

namespace kassay::cpu {

void copy_matrices(const CopyMatrices& a, Context& context) {
  parallel_copy(context, a.src.data(), a.src.size(), a.dst.data());
}

void scale_vectors(const ScaleVectors& a, Context& context) {
  parallel_for(context, a.s.size(), [a](Index i) { bloch::scale_vector(a, i); });
}

void multiply_matrices(const MultiplyMatrices& a, Context& context) {
  parallel_for(context, a.a.extent(0), [a](Index i) { bloch::multiply_matrix(a, i); });
}

void apply_matrices(const ApplyMatrices& a, Context& context) {
  parallel_for(context, a.a.extent(0), [a](Index i) { bloch::apply_matrix(a, i); });
}

void simulate_spins(const SimulateSpins& a, Context& context) {
  parallel_for(context, a.t1.size(), [a](Index s) { bloch::simulate_spin(a, s); }, 1);
}

}  // namespace kassay::cpu
