#pragma once

#include "kassay/nufft.hpp"
#include "reference/reference.hpp"

namespace kassay::reference {

Reference<Spread2d> spread_2d;
Reference<Spread3d> spread_3d;
Reference<Nufft2d> nufft_2d;
Reference<Nufft3d> nufft_3d;

/// One element of f, by its flat position.
Complex nufft_2d_element(const Nufft2d& a, Index position);
Complex nufft_3d_element(const Nufft3d& a, Index position);

}  // namespace kassay::reference
