// A 16-bit real and its pair, with their functions. cuda_fp16.h and cuda_bf16.h each include this,
// as C++11, having defined:
//   KASSAY_REAL, KASSAY_PAIR    the types
//   KASSAY_WORD                 what stands for the real in the names of functions
//   KASSAY_FORMAT               its kassay::emulator::Format
//   KASSAY_IMPLICIT             whether it converts to and from other numbers
//   KASSAY_OPERATORS, KASSAY_PAIR_OPERATORS
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and operators

#define KASSAY_PASTE(a, b, c) a##b##c
#define KASSAY_JOIN(a, b, c) KASSAY_PASTE(a, b, c)
#define KASSAY_NAME(before, after) KASSAY_JOIN(before, KASSAY_WORD, after)
#define KASSAY_RAW KASSAY_JOIN(KASSAY_REAL, _raw, )
#define KASSAY_RAW_PAIR KASSAY_JOIN(KASSAY_PAIR, _raw, )
#define KASSAY_ANYWHERE __host__ __device__ inline
#define KASSAY_WIDEN KASSAY_NAME(__, 2float)
#define KASSAY_NARROW KASSAY_NAME(__double2, )

struct alignas(2) KASSAY_RAW {
  unsigned short x;
};
struct alignas(4) KASSAY_RAW_PAIR {
  unsigned short x, y;
};

struct alignas(2) KASSAY_REAL {
  KASSAY_REAL() = default;
  __host__ __device__ constexpr KASSAY_REAL(const KASSAY_RAW& raw) : __x(raw.x) {}
  __host__ __device__ operator KASSAY_RAW() const { return {__x}; }
  __host__ __device__ operator KASSAY_RAW() const volatile { return {__x}; }
  __host__ __device__ KASSAY_REAL& operator=(const KASSAY_RAW& raw) { return __x = raw.x, *this; }
  __host__ __device__ volatile KASSAY_REAL& operator=(const KASSAY_RAW& raw) volatile {
    __x = raw.x;
    return *this;
  }
  __host__ __device__ volatile KASSAY_REAL& operator=(const volatile KASSAY_RAW& raw) volatile {
    __x = raw.x;
    return *this;
  }

#if KASSAY_IMPLICIT
#define KASSAY_FROM(T, exact)                                                                      \
  __host__ __device__ KASSAY_REAL(T x) : __x(kassay::emulator::narrow(KASSAY_FORMAT, exact(x))) {} \
  __host__ __device__ KASSAY_REAL& operator=(T x) { return *this = KASSAY_REAL(x); }
#define KASSAY_TO(T)                                                                        \
  __host__ __device__ operator T() const {                                                  \
    return kassay::emulator::to_integer<T>(float(*this), kassay::emulator::Rounding::zero); \
  }
#define KASSAY_BOTH_WAYS(T, exact) KASSAY_FROM(T, exact) KASSAY_TO(T)
  KASSAY_FROM(float, double)
  KASSAY_FROM(double, double)
  KASSAY_BOTH_WAYS(short, double)
  KASSAY_BOTH_WAYS(unsigned short, double)
  KASSAY_BOTH_WAYS(int, double)
  KASSAY_BOTH_WAYS(unsigned, double)
  KASSAY_BOTH_WAYS(long, kassay::emulator::sticky_double)
  KASSAY_BOTH_WAYS(unsigned long, kassay::emulator::sticky_double)
  KASSAY_BOTH_WAYS(long long, kassay::emulator::sticky_double)
  KASSAY_BOTH_WAYS(unsigned long long, kassay::emulator::sticky_double)
  KASSAY_TO(char)
  KASSAY_TO(signed char)
  KASSAY_TO(unsigned char)
#undef KASSAY_BOTH_WAYS
#undef KASSAY_TO
#undef KASSAY_FROM
  __host__ __device__ operator float() const { return kassay::emulator::widen(KASSAY_FORMAT, __x); }
  __host__ __device__ constexpr operator bool() const { return (__x & 0x7FFF) != 0; }
#endif

 protected:
  unsigned short __x;  // libcu++ knows this name.
};

struct alignas(4) KASSAY_PAIR {
  KASSAY_REAL x, y;

  KASSAY_PAIR() = default;
  __host__ __device__ constexpr KASSAY_PAIR(const KASSAY_REAL& low, const KASSAY_REAL& high)
      : x(low), y(high) {}
  __host__ __device__ KASSAY_PAIR(const KASSAY_RAW_PAIR& raw)
      : x(KASSAY_RAW{raw.x}), y(KASSAY_RAW{raw.y}) {}
  __host__ __device__ operator KASSAY_RAW_PAIR() const {
    return {KASSAY_RAW(x).x, KASSAY_RAW(y).x};
  }
};

// Conversions.

KASSAY_ANYWHERE unsigned short KASSAY_NAME(__, _as_ushort)(KASSAY_REAL a) {
  return a.operator KASSAY_RAW().x;
}
KASSAY_ANYWHERE short KASSAY_NAME(__, _as_short)(KASSAY_REAL a) {
  return KASSAY_NAME(__, _as_ushort)(a);
}
KASSAY_ANYWHERE KASSAY_REAL KASSAY_NAME(__ushort_as_, )(unsigned short bits) {
  return KASSAY_RAW{bits};
}
KASSAY_ANYWHERE KASSAY_REAL KASSAY_NAME(__short_as_, )(short bits) {
  return KASSAY_NAME(__ushort_as_, )(bits);
}
KASSAY_ANYWHERE float KASSAY_WIDEN(KASSAY_REAL a) {
  return kassay::emulator::widen(KASSAY_FORMAT, KASSAY_NAME(__, _as_ushort)(a));
}

#define KASSAY_FROM(T, name, exact, mode)                                                \
  KASSAY_ANYWHERE KASSAY_REAL name(T x) {                                                \
    using namespace kassay::emulator;                                                    \
    return KASSAY_NAME(__ushort_as_, )(narrow(KASSAY_FORMAT, exact(x), Rounding::mode)); \
  }
#define KASSAY_TO(T, name, mode)                                                               \
  KASSAY_ANYWHERE T name(KASSAY_REAL a) {                                                      \
    return kassay::emulator::to_integer<T>(KASSAY_WIDEN(a), kassay::emulator::Rounding::mode); \
  }
#define KASSAY_BOTH_WAYS(T, word, suffix, mode)                            \
  KASSAY_FROM(T, KASSAY_NAME(__##word##2, _##suffix), sticky_double, mode) \
  KASSAY_TO(T, KASSAY_NAME(__, 2##word##_##suffix), mode)
#define KASSAY_MODE(suffix, mode)                                    \
  KASSAY_FROM(float, KASSAY_NAME(__float2, _##suffix), double, mode) \
  KASSAY_BOTH_WAYS(short, short, suffix, mode)                       \
  KASSAY_BOTH_WAYS(unsigned short, ushort, suffix, mode)             \
  KASSAY_BOTH_WAYS(int, int, suffix, mode)                           \
  KASSAY_BOTH_WAYS(unsigned, uint, suffix, mode)                     \
  KASSAY_BOTH_WAYS(long long, ll, suffix, mode)                      \
  KASSAY_BOTH_WAYS(unsigned long long, ull, suffix, mode)
KASSAY_FROM(double, KASSAY_NARROW, double, nearest)
KASSAY_FROM(float, KASSAY_NAME(__float2, ), double, nearest)
KASSAY_TO(signed char, KASSAY_NAME(__, 2char_rz), zero)
KASSAY_TO(unsigned char, KASSAY_NAME(__, 2uchar_rz), zero)
KASSAY_MODE(rn, nearest)
KASSAY_MODE(rz, zero)
KASSAY_MODE(ru, up)
KASSAY_MODE(rd, down)
#undef KASSAY_MODE
#undef KASSAY_BOTH_WAYS
#undef KASSAY_TO
#undef KASSAY_FROM

KASSAY_ANYWHERE KASSAY_PAIR KASSAY_NAME(make_, 2)(KASSAY_REAL x, KASSAY_REAL y) { return {x, y}; }
KASSAY_ANYWHERE KASSAY_PAIR KASSAY_NAME(__halves2, 2)(KASSAY_REAL x, KASSAY_REAL y) {
  return {x, y};
}
KASSAY_ANYWHERE KASSAY_PAIR KASSAY_JOIN(KASSAY_NAME(__, 2), KASSAY_WORD, 2)(KASSAY_REAL a) {
  return {a, a};
}
KASSAY_ANYWHERE KASSAY_PAIR KASSAY_NAME(__floats2, 2_rn)(float x, float y) {
  return {KASSAY_NARROW(x), KASSAY_NARROW(y)};
}
KASSAY_ANYWHERE KASSAY_PAIR KASSAY_NAME(__float2, 2_rn)(float x) {
  return {KASSAY_NARROW(x), KASSAY_NARROW(x)};
}
KASSAY_ANYWHERE KASSAY_PAIR KASSAY_NAME(__float22, 2_rn)(float2 a) {
  return {KASSAY_NARROW(a.x), KASSAY_NARROW(a.y)};
}
KASSAY_ANYWHERE float2 KASSAY_NAME(__, 22float2)(KASSAY_PAIR a) {
  return {KASSAY_WIDEN(a.x), KASSAY_WIDEN(a.y)};
}
KASSAY_ANYWHERE float __low2float(KASSAY_PAIR a) { return KASSAY_WIDEN(a.x); }
KASSAY_ANYWHERE float __high2float(KASSAY_PAIR a) { return KASSAY_WIDEN(a.y); }
KASSAY_ANYWHERE KASSAY_REAL KASSAY_NAME(__low2, )(KASSAY_PAIR a) { return a.x; }
KASSAY_ANYWHERE KASSAY_REAL KASSAY_NAME(__high2, )(KASSAY_PAIR a) { return a.y; }
KASSAY_ANYWHERE KASSAY_PAIR KASSAY_NAME(__low2, 2)(KASSAY_PAIR a) { return {a.x, a.x}; }
KASSAY_ANYWHERE KASSAY_PAIR KASSAY_NAME(__high2, 2)(KASSAY_PAIR a) { return {a.y, a.y}; }
KASSAY_ANYWHERE KASSAY_PAIR KASSAY_NAME(__lows2, 2)(KASSAY_PAIR a, KASSAY_PAIR b) {
  return {a.x, b.x};
}
KASSAY_ANYWHERE KASSAY_PAIR KASSAY_NAME(__highs2, 2)(KASSAY_PAIR a, KASSAY_PAIR b) {
  return {a.y, b.y};
}
KASSAY_ANYWHERE KASSAY_PAIR __lowhigh2highlow(KASSAY_PAIR a) { return {a.y, a.x}; }

// Arithmetic. A double has so many more bits that rounding twice gives no second error.

#define KASSAY_UNARY(name, pair_name, result)       \
  KASSAY_ANYWHERE KASSAY_REAL name(KASSAY_REAL a) { \
    const double x = KASSAY_WIDEN(a);               \
    return KASSAY_NARROW(result);                   \
  }                                                 \
  KASSAY_ANYWHERE KASSAY_PAIR pair_name(KASSAY_PAIR a) { return {name(a.x), name(a.y)}; }
#define KASSAY_BINARY(name, pair_name, result)                          \
  KASSAY_ANYWHERE KASSAY_REAL name(KASSAY_REAL a, KASSAY_REAL b) {      \
    const double x = KASSAY_WIDEN(a), y = KASSAY_WIDEN(b);              \
    return KASSAY_NARROW(result);                                       \
  }                                                                     \
  KASSAY_ANYWHERE KASSAY_PAIR pair_name(KASSAY_PAIR a, KASSAY_PAIR b) { \
    return {name(a.x, b.x), name(a.y, b.y)};                            \
  }
#define KASSAY_ARITHMETIC(name, result)                  \
  KASSAY_BINARY(__h##name, __h##name##2, result)         \
  KASSAY_BINARY(__h##name##_rn, __h##name##2_rn, result) \
  KASSAY_BINARY(__h##name##_sat, __h##name##2_sat, kassay::emulator::within_unit(result))
#define KASSAY_EXTREME(name, sign)                                                 \
  KASSAY_BINARY(__h##name, __h##name##2, kassay::emulator::extreme_of(sign, x, y)) \
  KASSAY_BINARY(__h##name##_nan, __h##name##2_nan,                                 \
                __builtin_isunordered(x, y) ? x + y : kassay::emulator::extreme_of(sign, x, y))
#define KASSAY_FUSED(suffix, result)                                                         \
  KASSAY_ANYWHERE KASSAY_REAL __hfma##suffix(KASSAY_REAL a, KASSAY_REAL b, KASSAY_REAL c) {  \
    const double x =                                                                         \
        kassay::emulator::sticky_fma(KASSAY_WIDEN(a), KASSAY_WIDEN(b), KASSAY_WIDEN(c));     \
    return KASSAY_NARROW(result);                                                            \
  }                                                                                          \
  KASSAY_ANYWHERE KASSAY_PAIR __hfma2##suffix(KASSAY_PAIR a, KASSAY_PAIR b, KASSAY_PAIR c) { \
    return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)};                   \
  }
#define KASSAY_MATHS(name) KASSAY_UNARY(h##name, h2##name, __builtin_##name(x))
KASSAY_ARITHMETIC(add, x + y)
KASSAY_ARITHMETIC(sub, x - y)
KASSAY_ARITHMETIC(mul, (x * y))
KASSAY_BINARY(__hdiv, __h2div, x / y)
KASSAY_EXTREME(max, 1)
KASSAY_EXTREME(min, -1)
KASSAY_FUSED(, x)
KASSAY_FUSED(_sat, kassay::emulator::within_unit(x))
KASSAY_FUSED(_relu, x <= 0 ? 0 : x)
KASSAY_UNARY(__habs, __habs2, __builtin_fabs(x))
KASSAY_UNARY(__hneg, __hneg2, -x)
KASSAY_UNARY(hrcp, h2rcp, 1 / x)
KASSAY_UNARY(hrsqrt, h2rsqrt, 1 / __builtin_sqrt(x))
KASSAY_UNARY(htanh_approx, h2tanh_approx, __builtin_tanh(x))
KASSAY_MATHS(ceil)
KASSAY_MATHS(cos)
KASSAY_MATHS(exp)
KASSAY_MATHS(exp10)
KASSAY_MATHS(exp2)
KASSAY_MATHS(floor)
KASSAY_MATHS(log)
KASSAY_MATHS(log10)
KASSAY_MATHS(log2)
KASSAY_MATHS(rint)
KASSAY_MATHS(sin)
KASSAY_MATHS(sqrt)
KASSAY_MATHS(tanh)
KASSAY_MATHS(trunc)
#undef KASSAY_MATHS
#undef KASSAY_FUSED
#undef KASSAY_EXTREME
#undef KASSAY_ARITHMETIC
#undef KASSAY_BINARY
#undef KASSAY_UNARY

/// The pairs are complex numbers.
KASSAY_ANYWHERE KASSAY_PAIR __hcmadd(KASSAY_PAIR a, KASSAY_PAIR b, KASSAY_PAIR c) {
  return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

// Comparisons. Those that end in u hold for a NaN.

#define KASSAY_COMPARISON(name, result)                                              \
  KASSAY_ANYWHERE bool __h##name(KASSAY_REAL a, KASSAY_REAL b) {                     \
    const float x = KASSAY_WIDEN(a), y = KASSAY_WIDEN(b);                            \
    return result;                                                                   \
  }                                                                                  \
  KASSAY_ANYWHERE KASSAY_PAIR __h##name##2(KASSAY_PAIR a, KASSAY_PAIR b) {           \
    return {KASSAY_NARROW(__h##name(a.x, b.x)), KASSAY_NARROW(__h##name(a.y, b.y))}; \
  }                                                                                  \
  KASSAY_ANYWHERE unsigned __h##name##2_mask(KASSAY_PAIR a, KASSAY_PAIR b) {         \
    return __h##name(a.x, b.x) * 0xFFFFU + __h##name(a.y, b.y) * 0xFFFF0000U;        \
  }                                                                                  \
  KASSAY_ANYWHERE bool __hb##name##2(KASSAY_PAIR a, KASSAY_PAIR b) {                 \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                               \
  }
#define KASSAY_COMPARISONS(name, result) \
  KASSAY_COMPARISON(name, result)        \
  KASSAY_COMPARISON(name##u, __builtin_isunordered(x, y) || (result))
KASSAY_COMPARISONS(eq, x == y)
KASSAY_COMPARISONS(ne, __builtin_islessgreater(x, y))
KASSAY_COMPARISONS(le, x <= y)
KASSAY_COMPARISONS(ge, x >= y)
KASSAY_COMPARISONS(lt, x < y)
KASSAY_COMPARISONS(gt, x > y)
#undef KASSAY_COMPARISONS
#undef KASSAY_COMPARISON

KASSAY_ANYWHERE int __hisinf(KASSAY_REAL a) { return __builtin_isinf_sign(KASSAY_WIDEN(a)); }
KASSAY_ANYWHERE bool __hisnan(KASSAY_REAL a) { return __hneu(a, a); }
KASSAY_ANYWHERE KASSAY_PAIR __hisnan2(KASSAY_PAIR a) { return __hneu2(a, a); }

// Operators.

#define KASSAY_OPERATOR(T, symbol, function)                                           \
  KASSAY_ANYWHERE T operator symbol(const T& a, const T& b) { return function(a, b); } \
  KASSAY_ANYWHERE T& operator symbol##=(T & a, const T & b) { return a = function(a, b); }
#define KASSAY_STEP(T, symbol, function, one)                                \
  KASSAY_ANYWHERE T& operator symbol(T & a) { return a = function(a, one); } \
  KASSAY_ANYWHERE T operator symbol(T& a, int) {                             \
    const T before = a;                                                      \
    a = function(a, one);                                                    \
    return before;                                                           \
  }
#define KASSAY_TEST(T, symbol, function) \
  KASSAY_ANYWHERE bool operator symbol(const T& a, const T& b) { return function(a, b); }
#define KASSAY_ALL_OPERATORS(T, two, both, divide, one) \
  KASSAY_OPERATOR(T, +, __hadd##two)                    \
  KASSAY_OPERATOR(T, -, __hsub##two)                    \
  KASSAY_OPERATOR(T, *, __hmul##two)                    \
  KASSAY_OPERATOR(T, /, divide)                         \
  KASSAY_STEP(T, ++, __hadd##two, one)                  \
  KASSAY_STEP(T, --, __hsub##two, one)                  \
  KASSAY_TEST(T, ==, __h##both##eq##two)                \
  KASSAY_TEST(T, !=, __h##both##neu##two)               \
  KASSAY_TEST(T, <, __h##both##lt##two)                 \
  KASSAY_TEST(T, >, __h##both##gt##two)                 \
  KASSAY_TEST(T, <=, __h##both##le##two)                \
  KASSAY_TEST(T, >=, __h##both##ge##two)                \
  KASSAY_ANYWHERE T operator+(const T& a) { return a; } \
  KASSAY_ANYWHERE T operator-(const T& a) { return __hneg##two(a); }
#if KASSAY_OPERATORS
KASSAY_ALL_OPERATORS(KASSAY_REAL, , , __hdiv, KASSAY_NARROW(1))
#endif
#if KASSAY_PAIR_OPERATORS
KASSAY_ALL_OPERATORS(KASSAY_PAIR, 2, b, __h2div, KASSAY_NAME(__float2, 2_rn)(1))
#endif
#undef KASSAY_ALL_OPERATORS
#undef KASSAY_TEST
#undef KASSAY_STEP
#undef KASSAY_OPERATOR

#ifdef __CUDACC__

// What only a device has: each passes on the bits.

#define KASSAY_SHUFFLE(T, name, Operand)                                                    \
  __device__ inline T name(unsigned mask, T value, Operand operand, int width = 32) {       \
    using namespace kassay::emulator;                                                       \
    return from_bits<T>(name(mask, static_cast<unsigned>(to_bits(value)), operand, width)); \
  }
#define KASSAY_LOAD(T, Bits, name)                                                       \
  __device__ inline T name(const T* address) {                                           \
    return kassay::emulator::from_bits<T>(name(reinterpret_cast<const Bits*>(address))); \
  }
#define KASSAY_STORE(T, name) \
  __device__ inline void name(T* address, T value) { *address = value; }
#define KASSAY_ON_DEVICE(T, Bits, add)                                    \
  KASSAY_SHUFFLE(T, __shfl_sync, int)                                     \
  KASSAY_SHUFFLE(T, __shfl_up_sync, unsigned)                             \
  KASSAY_SHUFFLE(T, __shfl_down_sync, unsigned)                           \
  KASSAY_SHUFFLE(T, __shfl_xor_sync, int)                                 \
  KASSAY_LOAD(T, Bits, __ldg)                                             \
  KASSAY_LOAD(T, Bits, __ldca)                                            \
  KASSAY_LOAD(T, Bits, __ldcg)                                            \
  KASSAY_LOAD(T, Bits, __ldcs)                                            \
  KASSAY_LOAD(T, Bits, __ldcv)                                            \
  KASSAY_LOAD(T, Bits, __ldlu)                                            \
  KASSAY_STORE(T, __stwb)                                                 \
  KASSAY_STORE(T, __stcg)                                                 \
  KASSAY_STORE(T, __stcs)                                                 \
  KASSAY_STORE(T, __stwt)                                                 \
  __device__ inline T atomicAdd(T* address, T value) {                    \
    using namespace kassay::emulator;                                     \
    return update_atomically(address, Atomic::update, Scope::device,      \
                             [value](T old) { return add(old, value); }); \
  }
KASSAY_ON_DEVICE(KASSAY_REAL, unsigned short, __hadd)
KASSAY_ON_DEVICE(KASSAY_PAIR, unsigned, __hadd2)
#undef KASSAY_ON_DEVICE
#undef KASSAY_STORE
#undef KASSAY_LOAD
#undef KASSAY_SHUFFLE

#endif

// NOLINTEND(bugprone-macro-parentheses)
#undef KASSAY_NARROW
#undef KASSAY_WIDEN
#undef KASSAY_ANYWHERE
#undef KASSAY_RAW_PAIR
#undef KASSAY_RAW
#undef KASSAY_NAME
#undef KASSAY_JOIN
#undef KASSAY_PASTE

#undef KASSAY_PAIR_OPERATORS
#undef KASSAY_OPERATORS
#undef KASSAY_IMPLICIT
#undef KASSAY_FORMAT
#undef KASSAY_WORD
#undef KASSAY_PAIR
#undef KASSAY_REAL
