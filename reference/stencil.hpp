#pragma once

#include "kassay/stencil.hpp"
#include "reference/reference.hpp"

namespace kassay::reference {

Reference<Jacobi> jacobi;
Reference<JacobiSolve> jacobi_solve;

}  // namespace kassay::reference
