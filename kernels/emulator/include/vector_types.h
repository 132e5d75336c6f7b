// CUDA's vector types, with its sizes and alignments.
#pragma once

inline namespace kassay_emulated {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define KASSAY_VECTORS_2_3(name, T)                             \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };            \
  struct name##3 { T x, y, z; };                                \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; } \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }
#define KASSAY_VECTORS_2_3_4(name, T)                      \
  KASSAY_VECTORS_2_3(name, T)                              \
  struct alignas(4 * sizeof(T)) name##4 { T x, y, z, w; }; \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
// NOLINTEND(bugprone-macro-parentheses)

KASSAY_VECTORS_2_3_4(char, signed char)
KASSAY_VECTORS_2_3_4(uchar, unsigned char)
KASSAY_VECTORS_2_3_4(short, short)
KASSAY_VECTORS_2_3_4(ushort, unsigned short)
KASSAY_VECTORS_2_3_4(int, int)
KASSAY_VECTORS_2_3_4(uint, unsigned)
KASSAY_VECTORS_2_3_4(float, float)
// CUDA 13 deprecates the four-element forms of these.
KASSAY_VECTORS_2_3(long, long)
KASSAY_VECTORS_2_3(ulong, unsigned long)
KASSAY_VECTORS_2_3(longlong, long long)
KASSAY_VECTORS_2_3(ulonglong, unsigned long long)
KASSAY_VECTORS_2_3(double, double)

#undef KASSAY_VECTORS_2_3_4
#undef KASSAY_VECTORS_2_3

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

}  // namespace kassay_emulated
