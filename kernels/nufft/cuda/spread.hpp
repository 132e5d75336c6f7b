// The two ways to spread on a GPU, which the transforms use too.
#pragma once

#include "kernels/nufft/spreading.hpp"

namespace kassay::cuda {

template <int Dim, class Window>
void spread_directly(const nufft::Spreading<Dim, Window>& job, Context& context);

template <int Dim, class Window>
void spread_binned(const nufft::Spreading<Dim, Window>& job, Context& context);

}  // namespace kassay::cuda
