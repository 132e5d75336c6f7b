#include "emulator/include/emulated/matrices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "emulator/include/emulated/narrow.hpp"
#include "emulator/include/emulated/synchronisation.hpp"
#include "emulator/runtime/limits.hpp"
#include "emulator/runtime/scheduler.hpp"

namespace kassay::emulator {
namespace {

constexpr unsigned all_lanes = ~0U;

template <class T>
T read(const void* data, int i) {
  T value;
  std::memcpy(&value, static_cast<const T*>(data) + i, sizeof value);
  return value;
}

template <class T>
void write(void* data, int i, T value) {
  std::memcpy(static_cast<T*>(data) + i, &value, sizeof value);
}

double read(Element element, const void* data, int i) {
  const auto nibble = [&] { return read<std::uint8_t>(data, i / 2) >> i % 2 * 4 & 15; };
  switch (element) {
    case Element::s4:
      return (nibble() ^ 8) - 8;
    case Element::u4:
      return nibble();
    case Element::s8:
      return read<std::int8_t>(data, i);
    case Element::u8:
      return read<std::uint8_t>(data, i);
    case Element::s32:
      return read<std::int32_t>(data, i);
    case Element::e4m3:
      return widen(Format::e4m3, read<std::uint8_t>(data, i));
    case Element::e5m2:
      return widen(Format::e5m2, read<std::uint8_t>(data, i));
    case Element::f16:
      return widen(Format::half, read<std::uint16_t>(data, i));
    case Element::bf16:
      return widen(Format::bfloat, read<std::uint16_t>(data, i));
    case Element::tf32:
      return widen(Format::tf32, read<std::uint32_t>(data, i));
    case Element::f32:
      return read<float>(data, i);
    case Element::f64:
      break;
  }
  return read<double>(data, i);
}

template <class T>
double finite(double x) {
  return std::isnan(x) ? 0
                       : std::clamp<double>(x, std::numeric_limits<T>::lowest(),
                                            std::numeric_limits<T>::max());
}

void write_sum(const MatrixProduct& product, void* data, int i, double sum) {
  const bool is_finite = product.is_finite;
  if (product.d == Element::s32) {
    write<std::uint32_t>(data, i, static_cast<std::int64_t>(is_finite ? finite<int>(sum) : sum));
  } else if (product.d == Element::f16) {
    write<std::uint16_t>(
        data, i,
        narrow(Format::half, is_finite ? finite<float>(sum) : sum, Rounding::nearest, is_finite));
  } else if (product.d == Element::f32) {
    write<float>(data, i, is_finite ? finite<float>(sum) : sum);
  } else {
    write(data, i, sum);
  }
}

/// A row of A and a column of B both have k elements.
struct Factors {
  static constexpr int most = 16 * 64;
  double a[most], b[most];
};

void publish(double* matrix, int rows, int k, Element element, const void* own, int lane) {
  for (int i = 0; i < rows * k / lanes_per_warp; ++i) {
    const Place place = place_of(i, lane, rows, run_of_factor(element));
    matrix[place.row * k + place.column] = read(element, own, i);
  }
}

}  // namespace

void multiply_in_warp(const MatrixProduct& product, void* d, const void* a, const void* b,
                      const void* c) {
  if (const unsigned present = vote_in_warp(all_lanes, true); present != all_lanes) {
    stop_launch({Kind::barrier_misuse,
                 fmt::format("a matrix product needs all 32 lanes, and lane {} is absent",
                             std::countr_one(present))});
  }
  // The first lane lends its stack.
  Factors own;
  Factors& factors = *shuffle<WarpOperation::index>(all_lanes, &own, 0, lanes_per_warp);
  const int lane = running.order.thread % lanes_per_warp, k = product.k;
  publish(factors.a, product.m, k, product.a, a, lane);
  publish(factors.b, product.n, k, product.b, b, lane);
  vote_in_warp(all_lanes, true);

  double sums[8];
  const int count = product.m * product.n / lanes_per_warp;
  for (int i = 0; i < count; ++i) {
    const Place place = place_of(i, lane, product.m, run_of_sum);
    const double *row = factors.a + place.row * k, *column = factors.b + place.column * k;
    double sum = read(product.c, c, i);
    for (int j = 0; j < k; ++j) {
      sum = product.d == Element::f64 ? std::fma(row[j], column[j], sum) : sum + row[j] * column[j];
    }
    sums[i] = sum;
  }
  for (int i = 0; i < count; ++i) write_sum(product, d, i, sums[i]);
  vote_in_warp(all_lanes, true);
}

}  // namespace kassay::emulator
