// Jacobi relaxation of Laplace's equation on a grid whose border is fixed.
#pragma once

#include "kassay/context.hpp"

namespace kassay {

/// One sweep: a_new is the mean of a's four neighbours, and error is a_new - a. The borders of
/// both keep their contents.
struct Jacobi {
  In<double, "n, m"> a;
  InOut<double, "n, m"> a_new, error;
};

/// Several sweeps, each of the result of the one before. max_update is the largest change that
/// the last one made.
struct JacobiSolve {
  Index sweeps;
  InOut<double, "n, m"> a;
  Out<double, ""> max_update;
};

namespace cuda {
Kernel<Jacobi> jacobi, jacobi_register_rows;
Kernel<JacobiSolve> jacobi_solve, jacobi_solve_shared_tile;
}  // namespace cuda

namespace cpu {
Kernel<Jacobi> jacobi, jacobi_streaming;
Kernel<JacobiSolve> jacobi_solve, jacobi_solve_wavefront;
}  // namespace cpu

}  // namespace kassay
