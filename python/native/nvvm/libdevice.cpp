// NVIDIA's libdevice, from the C library and the emulator's own headers.
#include <cmath>
#include <cstdlib>

#include "emulator/include/emulated/intrinsics.hpp"
#include "emulator/include/emulated/maths.hpp"
#include "python/native/nvvm/functions.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define INTRINSIC(name) functions.add("__nv_" #name, __##name)
#define UNARY(name)                                     \
  functions.add<double, double>("__nv_" #name, ::name); \
  functions.add("__nv_" #name "f", ::name##f)
#define BINARY(name)                                            \
  functions.add<double, double, double>("__nv_" #name, ::name); \
  functions.add("__nv_" #name "f", ::name##f)
#define ROUNDED(name)   \
  INTRINSIC(name##_rn); \
  INTRINSIC(name##_rz); \
  INTRINSIC(name##_ru); \
  INTRINSIC(name##_rd)
#define CONVERSIONS(Real) \
  ROUNDED(Real##2int);    \
  ROUNDED(Real##2uint);   \
  ROUNDED(Real##2ll);     \
  ROUNDED(Real##2ull);    \
  ROUNDED(int2##Real);    \
  ROUNDED(uint2##Real);   \
  ROUNDED(ll2##Real);     \
  ROUNDED(ull2##Real)
#define ARITHMETIC(letter) \
  ROUNDED(letter##add);    \
  ROUNDED(letter##sub);    \
  ROUNDED(letter##mul);    \
  ROUNDED(letter##div);    \
  ROUNDED(letter##rcp);    \
  ROUNDED(letter##sqrt)
// NOLINTEND(bugprone-macro-parentheses)

namespace kassay::python {
namespace {

using namespace emulator;

void add_common_maths(Functions& functions) {
  // clang-format off
  UNARY(acos); UNARY(acosh); UNARY(asin); UNARY(asinh); UNARY(atan); UNARY(atanh); UNARY(cbrt);
  UNARY(ceil); UNARY(cos); UNARY(cosh); UNARY(cospi); UNARY(erf); UNARY(erfc); UNARY(erfcinv);
  UNARY(erfcx); UNARY(erfinv); UNARY(exp); UNARY(exp10); UNARY(exp2); UNARY(expm1); UNARY(fabs);
  UNARY(floor); UNARY(j0); UNARY(j1); UNARY(lgamma); UNARY(log); UNARY(log10); UNARY(log1p);
  UNARY(log2); UNARY(logb); UNARY(nearbyint); UNARY(normcdf); UNARY(normcdfinv); UNARY(rcbrt);
  UNARY(rint); UNARY(round); UNARY(rsqrt); UNARY(sin); UNARY(sinh); UNARY(sinpi); UNARY(sqrt);
  UNARY(tan); UNARY(tanh); UNARY(tgamma); UNARY(trunc); UNARY(y0); UNARY(y1);
  BINARY(atan2); BINARY(copysign); BINARY(fdim); BINARY(fmax); BINARY(fmin); BINARY(fmod);
  BINARY(hypot); BINARY(nextafter); BINARY(pow); BINARY(remainder);
  // clang-format on
}

/// `f` is the suffix of their names, and `d` that of a few which differ.
template <class T>
void add_other_maths(Functions& functions, const std::string& f, const std::string& d) {
  functions.add("__nv_fma" + f, +[](T a, T b, T c) { return std::fma(a, b, c); });
  functions.add("__nv_powi" + f, +[](T x, int n) -> T { return std::pow(x, n); });
  functions.add("__nv_ldexp" + f, +[](T x, int n) { return std::ldexp(x, n); });
  functions.add("__nv_scalbn" + f, +[](T x, int n) { return std::scalbn(x, n); });
  functions.add("__nv_ilogb" + f, +[](T x) { return std::ilogb(x); });
  functions.add("__nv_jn" + f, +[](int n, T x) -> T { return jn(n, x); });
  functions.add("__nv_yn" + f, +[](int n, T x) -> T { return yn(n, x); });
  functions.add("__nv_frexp" + f, +[](T x, int* exponent) { return std::frexp(x, exponent); });
  functions.add("__nv_modf" + f, +[](T x, T* whole) { return std::modf(x, whole); });
  functions.add("__nv_remquo" + f, +[](T x, T y, int* n) { return std::remquo(x, y, n); });
  functions.add<void, T, T*, T*>("__nv_sincos" + f, sincos);
  functions.add<void, T, T*, T*>("__nv_sincospi" + f, sincospi);
  functions.add(
      "__nv_llrint" + f, +[](T x) { return to_integer<long long>(x, Rounding::nearest); });
  functions.add(
      "__nv_llround" + f,
      +[](T x) { return to_integer<long long>(std::round(x), Rounding::zero); });
  functions.add("__nv_isnan" + d, +[](T x) -> int { return std::isnan(x); });
  functions.add("__nv_isinf" + d, +[](T x) -> int { return std::isinf(x); });
  functions.add("__nv_signbit" + d, +[](T x) -> int { return std::signbit(x); });
  functions.add(
      f.empty() ? "__nv_isfinited" : "__nv_finitef", +[](T x) -> int { return std::isfinite(x); });
}

/// These are as accurate here as the others.
void add_fast_maths(Functions& functions) {
  for (const std::string name :
       {"cosf", "exp10f", "expf", "log10f", "log2f", "logf", "powf", "sincosf", "sinf", "tanf"}) {
    functions.add_alias("__nv_fast_" + name, "__nv_" + name);
  }
  functions.add_alias("tanh.approx.f32", "__nv_tanhf");
  functions.add("__nv_fast_fdividef", __fdividef);
}

void add_intrinsics(Functions& functions) {
  // clang-format off
  ARITHMETIC(d); ARITHMETIC(f); CONVERSIONS(double); CONVERSIONS(float);
  ROUNDED(fma); ROUNDED(fmaf); ROUNDED(double2float);
  INTRINSIC(brev); INTRINSIC(brevll); INTRINSIC(byte_perm); INTRINSIC(clz); INTRINSIC(clzll);
  INTRINSIC(ffs); INTRINSIC(ffsll); INTRINSIC(popc); INTRINSIC(popcll); INTRINSIC(hadd);
  INTRINSIC(rhadd); INTRINSIC(uhadd); INTRINSIC(urhadd); INTRINSIC(sad); INTRINSIC(usad);
  INTRINSIC(mul24); INTRINSIC(umul24); INTRINSIC(mulhi); INTRINSIC(umulhi); INTRINSIC(mul64hi);
  INTRINSIC(umul64hi); INTRINSIC(frsqrt_rn); INTRINSIC(saturatef); INTRINSIC(float_as_int);
  INTRINSIC(int_as_float); INTRINSIC(double_as_longlong); INTRINSIC(longlong_as_double);
  INTRINSIC(double2hiint); INTRINSIC(double2loint); INTRINSIC(hiloint2double);
  // clang-format on
  functions.add("__nv_abs", +[](int x) { return std::abs(x); });
  functions.add("__nv_llabs", +[](long long x) { return std::abs(x); });
  functions.add("__nv_min", min<int, int>);
  functions.add("__nv_max", max<int, int>);
  functions.add("__nv_umin", umin);
  functions.add("__nv_umax", umax);
  functions.add("__nv_llmin", llmin);
  functions.add("__nv_llmax", llmax);
  functions.add("__nv_ullmin", ullmin);
  functions.add("__nv_ullmax", ullmax);
  functions.add("__nv_float2half_rn", +[](float x) { return narrow(Format::half, x); });
  functions.add("__nv_half2float", +[](std::uint16_t x) { return widen(Format::half, x); });
}

/// LLVM leaves a value that is out of range undefined, where a GPU has its rules. A narrow integer
/// gets the low bits of 32.
template <class Real>
void add_truncations(Functions& functions, const std::string& real) {
  const auto add = [&]<class Integer>(const std::string& name) {
    functions.add(name, +[](Real x) { return to_integer<Integer>(x, Rounding::zero); });
  };
  for (const char* narrow : {" i8", " i16", " i32"}) {
    add.template operator()<std::int32_t>("fptosi " + real + narrow);
    add.template operator()<std::uint32_t>("fptoui " + real + narrow);
  }
  add.template operator()<std::int64_t>("fptosi " + real + " i64");
  add.template operator()<std::uint64_t>("fptoui " + real + " i64");
}

}  // namespace

void add_libdevice(Functions& functions) {
  add_common_maths(functions);
  add_other_maths<double>(functions, "", "d");
  add_other_maths<float>(functions, "f", "f");
  add_fast_maths(functions);
  add_intrinsics(functions);
  add_truncations<double>(functions, "double");
  add_truncations<float>(functions, "float");
}

}  // namespace kassay::python
