// Narrow reals, directed rounding, packed integers and special functions.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <math_constants.h>

#include "check.cuh"

namespace {

__host__ __device__ unsigned bits(__half x) { return __half_as_ushort(x); }
__host__ __device__ unsigned bits(__nv_bfloat16 x) { return __bfloat16_as_ushort(x); }

/// Every finite half, and the float halfway to the next.
__host__ __device__ bool converts(unsigned pattern) {
  const int exponent = pattern >> 10, fraction = pattern % 1024;
  const float step = ldexpf(1, max(exponent, 1) - 25),
              x = step * (fraction + (exponent != 0 ? 1024 : 0));
  const float tie = x + step / 2;
  return __half2float(__ushort_as_half(pattern)) == x &&
         bits(__float2half(-x)) == 0x8000 + pattern &&
         bits(__float2half_rn(tie)) == pattern + pattern % 2 &&
         bits(__float2half_rn(nextafterf(tie, 0))) == pattern &&
         bits(__float2half_rz(tie)) == pattern && bits(__float2half_ru(tie)) == pattern + 1 &&
         bits(__float2half_rd(-tie)) == 0x8001 + pattern;
}

__global__ void conversions() { CHECK(converts(blockIdx.x * blockDim.x + threadIdx.x)); }

__global__ void halves(__half2* pair) {
  const __half two = 2, nan = CUDART_NAN_FP16;
  CHECK(float(two * two + two) == 6 && int(-two / __half(0.75f)) == -2);
  CHECK(float(__half(2048) + __half(1)) == 2048 && __hisinf(__half(-300) * __half(300)) == -1);
  CHECK(float(__hfma(__half(45), __half(47), __half(-2114))) == 1);
  CHECK(__hmax(nan, two) == two && __hisnan(__hmax_nan(nan, two)) &&
        __hadd_sat(two, two) == __half(1));
  CHECK(nan != nan && !__hne(nan, two) && __hltu(nan, two));
  CHECK(__half2int_rn(__half(2.5f)) == 2 && __half2uint_rz(-two) == 0 && __half2int_rz(nan) == 0);
  CHECK(hsqrt(__half(9)) == __half(3) && bits(hexp(__half(1))) == 0x4170);

  const __half2 z = __floats2half2_rn(1, 2);
  CHECK(__hcmadd(z, z, z) == __floats2half2_rn(-2, 6));
  CHECK(__hgt2_mask(z, __half2half2(__half(1.5f))) == 0xFFFF0000);
  CHECK(__low2float(__shfl_xor_sync(~0U, __float2half2_rn(threadIdx.x), 1)) == (threadIdx.x ^ 1));
  atomicAdd(pair, z);
  __syncthreads();
  CHECK(__high2float(*pair) == 64);
}

__global__ void other_formats() {
  CHECK(bits(__float2bfloat16(1.00390625f)) == 0x3F80 &&
        bits(__float2bfloat16(1.01171875f)) == 0x3F82);
  CHECK(bits(__float2bfloat16_rz(CUDART_MAX_NORMAL_F)) == 0x7F7F);
  // Rounded to a double first, each of these would be a tie.
  CHECK(bits(__ll2bfloat16_rn((257LL << 54) + 1)) == 0x5E81);
  CHECK(float(__hfma(__nv_bfloat16(7), __nv_bfloat16(37), __nv_bfloat16(-1e-30f))) == 258);
  CHECK(__nv_fp8_e4m3(1000.f).__x == 0x7E && float(__nv_fp8_e4m3(0.3f)) == 0.3125f);
  CHECK(__nv_cvt_float_to_fp8(1e6f, __NV_NOSAT, __NV_E5M2) == 0x7C);
  CHECK(float4(__nv_fp8x4_e5m2(make_float4(1, 2, 3, -4))).w == -4);
}

__global__ void rounding(float tiny) {
  CHECK(__fadd_ru(1, tiny) == 1 + 0x1p-23f && __fsub_rz(1, tiny) == 1 - 0x1p-24f && 1 + tiny == 1);
  CHECK(__ddiv_ru(1, 3) - __ddiv_rd(1, 3) == 0x1p-54 && __dsqrt_ru(2) - __dsqrt_rz(2) == 0x1p-52);
  CHECK(__fma_rd(-tiny, tiny, 1) == 1 - 0x1p-53 && __double2float_rd(0.1) < 0.1);
  CHECK(__ull2float_rz(~0ULL) == 0x1.FFFFFEp63f && __int2float_ru(16777217) == 16777218);
}

__global__ void packed() {
  CHECK(__vadd4(0xFF7F0102, 0x01010101) == 0x00800203 &&
        __vaddss4(0xFF7F0102, 0x01010101) == 0x007F0203);
  CHECK(__vsubus2(0x00050009, 0x00070002) == 7 && __vabsss4(0x80FF0100) == 0x7F010100);
  CHECK(__vcmpgts4(0x01FF0500, 0x00000500) == 0xFF000000 &&
        __vsetgtu4(0x01FF0500, 0x0500) == 0x01010000);
  CHECK(__vsadu4(0x01020304, 0x04030201) == 8 && __vavgu2(0x00010004, 0x00020004) == 0x00020004);
  CHECK(__vimax3_s32(-1, 5, 2) == 5 &&
        __viaddmin_s16x2_relu(0xFFFF0002, 0xFFFF0003, 0x00090009) == 5);
  CHECK(__dp4a(0x01FF0203, 0x0AFF0101, 100) == 116 &&
        __dp2a_hi(0x00020003U, 0x05070000U, 1U) == 32);
  CHECK(__fns(0b101100, 0, 2) == 3 && __fns(0b101100, 4, -2) == 2 && __hadd(-3, 0) == -2);
}

__device__ bool is_near(double x, double expected) {
  return fabs(x - expected) <= 1e-14 * fabs(expected);
}

__global__ void special() {
  CHECK(is_near(erfinv(0.5), 0.47693627620446987) && is_near(erfinv(erf(-1.25)), -1.25));
  CHECK(is_near(erfcinv(erfc(20.0)), 20) && is_near(normcdfinv(0.975), 1.9599639845400542));
  CHECK(erfinv(0.0) == 0 && erfinv(-1.0) == -CUDART_INF && isnan(erfcinv(3.0)));
  CHECK(is_near(erfcx(1.0), 0.42758357615580700) && is_near(erfcx(100.0), 0.0056416137829894329));
  CHECK(is_near(cyl_bessel_i0(1.0), 1.2660658777520084) &&
        is_near(cyl_bessel_i1(-10.0), -2670.9883037012547));
  const double sides[] = {1, 2, 2, 4};
  CHECK(is_near(norm(4, sides), 5) && is_near(rnorm4d(1, 2, 2, 4), 0.2));
}

}  // namespace

int main() {
  require_device();
  __half2* pair = nullptr;
  cudaMalloc(&pair, sizeof *pair);
  cudaMemset(pair, 0, sizeof *pair);
  EXPECT(converts(0x3555));
  conversions<<<31, 1024>>>();
  halves<<<1, 32>>>(pair);
  other_formats<<<1, 1>>>();
  rounding<<<1, 1>>>(1e-10f);
  packed<<<1, 1>>>();
  special<<<1, 1>>>();
  return verdict();
}
