// What a program's own kernels are registered with. docs/own-kernels.md explains it. Unlike the
// other headers it needs kassay_add_program, not just kassay::kernels.
#pragma once

#include "bench/harness/entry.hpp"
