// The commoner of CUDA's constants.
#pragma once

#include <math.h>

#define CUDART_INF __builtin_inf()
#define CUDART_INF_F __builtin_inff()
#define CUDART_NAN __builtin_nan("")
#define CUDART_NAN_F __builtin_nanf("")
#define CUDART_PI M_PI
#define CUDART_PI_F static_cast<float>(M_PI)
#define CUDART_SQRT_TWO M_SQRT2
#define CUDART_SQRT_TWO_F static_cast<float>(M_SQRT2)
#define CUDART_LN2 M_LN2
#define CUDART_LN2_F static_cast<float>(M_LN2)
