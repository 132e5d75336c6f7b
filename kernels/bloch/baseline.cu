// baseline: a thread for each matrix, vector or spin.
#include "kernels/bloch/baseline.hpp"
#include "kernels/runtime/launch.cuh"

namespace kassay::cuda {
namespace {

__global__ void copy_matrices_kernel(CopyMatrices a) {
  const Index i = thread_index();
  if (i < a.src.extent(0))
    bloch::store(bloch::load<bloch::Matrix>(a.src.data(), i), a.dst.data(), i);
}

__global__ void scale_vectors_kernel(ScaleVectors a) {
  if (thread_index() < a.s.size()) bloch::scale_vector(a, thread_index());
}

__global__ void multiply_matrices_kernel(MultiplyMatrices a) {
  if (thread_index() < a.a.extent(0)) bloch::multiply_matrix(a, thread_index());
}

__global__ void apply_matrices_kernel(ApplyMatrices a) {
  if (thread_index() < a.a.extent(0)) bloch::apply_matrix(a, thread_index());
}

__global__ void simulate_spins_kernel(SimulateSpins a) {
  if (thread_index() < a.t1.size()) bloch::simulate_spin(a, thread_index());
}

}  // namespace

void copy_matrices(const CopyMatrices& a, Context& context) {
  launch(copy_matrices_kernel, a.src.extent(0), context, a);
}

void scale_vectors(const ScaleVectors& a, Context& context) {
  launch(scale_vectors_kernel, a.s.size(), context, a);
}

void multiply_matrices(const MultiplyMatrices& a, Context& context) {
  launch(multiply_matrices_kernel, a.a.extent(0), context, a);
}

void apply_matrices(const ApplyMatrices& a, Context& context) {
  launch(apply_matrices_kernel, a.a.extent(0), context, a);
}

void simulate_spins(const SimulateSpins& a, Context& context) {
  launch(simulate_spins_kernel, a.t1.size(), context, a);
}

}  // namespace kassay::cuda
