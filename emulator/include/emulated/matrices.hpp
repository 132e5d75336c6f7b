// Matrices that are spread over the lanes of a warp, as tensor cores hold them.
#pragma once

#include <cstdint>

#include "keywords.hpp"

namespace kassay::emulator {

enum class Element : std::uint8_t { s4, u4, s8, u8, s32, e4m3, e5m2, f16, bf16, tf32, f32, f64 };

constexpr int bits_in(Element element) {
  constexpr int bits[] = {4, 4, 8, 8, 32, 8, 8, 16, 16, 32, 32, 64};
  return bits[static_cast<int>(element)];
}

struct Place {
  int row, column;
};

/// The matrix is cut into tiles of 8 rows, taken downwards and then across. Four lanes share each
/// row of a tile, and each has `run` neighbouring elements of it.
constexpr Place place_of(int element, int lane, int rows, int run) {
  const int tile = element / run, tiles_down = rows / 8;
  return {tile % tiles_down * 8 + lane / 4,
          (tile / tiles_down * 4 + lane % 4) * run + element % run};
}

/// A factor's run fills a register. B is held as its transpose.
constexpr int run_of_factor(Element element) {
  return bits_in(element) < 32 ? 32 / bits_in(element) : 1;
}
inline constexpr int run_of_sum = 2;

/// D = A B + C, where A has m rows and k columns.
struct MatrixProduct {
  int m, n, k;
  Element d, a, b, c;
  bool is_finite;  ///< A sum that overflows gives the nearest finite value.
};

/// All 32 lanes must call it, each with its own elements, packed. `d` may be `c`.
__device__ void multiply_in_warp(const MatrixProduct& product, void* d, const void* a,
                                 const void* b, const void* c);

}  // namespace kassay::emulator
