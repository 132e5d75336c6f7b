// The two ways to spread on a CPU, which the transforms use too.
#pragma once

#include "kernels/nufft/spreading.hpp"

namespace kassay::cpu {

template <int Dim>
void spread_directly(const nufft::Spreading<Dim, nufft::Gaussian>& job, Context& context);

void spread_binned(const nufft::Spreading<2, nufft::Semicircle>& job, Context& context);
void spread_binned(const nufft::Spreading<3, nufft::Semicircle>& job, Context& context);

}  // namespace kassay::cpu
