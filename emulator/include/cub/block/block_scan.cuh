// A stand-in for CUB's block-wide scan.
#pragma once

#include <concepts>

#include "../../emulated/collective.hpp"

inline namespace kassay_emulated {
namespace cub {

enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

/// In each call, the input and the output are one item or an array of them. After them come: an
/// initial value, or none; the operator, unless it is a sum; and a place for the block's aggregate,
/// a callback that gives the block's prefix, or neither.
template <class T, int X, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1>
class BlockScan : public kassay::emulator::BlockCollective<T, X, Y, Z> {
  using Base = kassay::emulator::BlockCollective<T, X, Y, Z>;

 public:
  using Base::Base;

  template <class In, class Out, class... Last>
  __device__ void InclusiveSum(const In& input, Out& output, Last&... last) {
    scan<true>(input, output, nullptr, std::plus(), last...);
  }
  template <class In, class Out, class... Last>
  __device__ void ExclusiveSum(const In& input, Out& output, Last&... last) {
    const T zero{};
    scan<false>(input, output, &zero, std::plus(), last...);
  }

  template <class In, class Out, std::invocable<T&, T&> Combine, class... Last>
  __device__ void InclusiveScan(const In& input, Out& output, Combine combine, Last&... last) {
    scan<true>(input, output, nullptr, combine, last...);
  }
  template <class In, class Out, std::invocable<T&, T&> Combine, class... Last>
  __device__ void ExclusiveScan(const In& input, Out& output, Combine combine, Last&... last) {
    scan<false>(input, output, nullptr, combine, last...);
  }
  template <class In, class Out, std::invocable<T&, T&> Combine, class... Last>
  __device__ void InclusiveScan(const In& input, Out& output, T initial, Combine combine,
                                Last&... last) {
    scan<true>(input, output, &initial, combine, last...);
  }
  template <class In, class Out, std::invocable<T&, T&> Combine, class... Last>
  __device__ void ExclusiveScan(const In& input, Out& output, T initial, Combine combine,
                                Last&... last) {
    scan<false>(input, output, &initial, combine, last...);
  }

 private:
  /// What comes before a thread's items, of which there may be nothing.
  struct Prefix {
    T value;
    bool exists;

    template <class Combine>
    __device__ void append(T item, Combine& combine) {
      value = exists ? static_cast<T>(combine(value, item)) : item;
      exists = true;
    }
  };

  template <bool Inclusive, class Combine, class... Last>
  __device__ void scan(T input, T& output, const T* initial, Combine combine, Last&... last) {
    T items[] = {input};
    scan<Inclusive>(items, items, initial, combine, last...);
    output = items[0];
  }

  template <bool Inclusive, int Count, class Combine, class... Last>
  __device__ void scan(const T (&input)[Count], T (&output)[Count], const T* initial,
                       Combine combine, Last&... last) {
    const auto lanes = Base::lanes();
    const T through_own = lanes.scan(Base::fold(input, combine), combine);
    const T before_own = lanes.from(lanes.rank() - 1, through_own);
    if (lanes.rank() == lanes.size() - 1) this->slots_[Base::warp()] = through_own;
    __syncthreads();

    Prefix prefix{initial ? *initial : kassay::emulator::undefined(through_own),
                  initial != nullptr};
    (use_aggregate(last, prefix, combine), ...);
    for (int warp = 0; warp < Base::warp(); ++warp) prefix.append(this->slots_[warp], combine);
    if (lanes.rank() != 0) prefix.append(before_own, combine);
    for (int i = 0; i < Count; ++i) {
      const T before = prefix.value;
      prefix.append(input[i], combine);
      output[i] = Inclusive ? prefix.value : before;
    }
  }

  template <class Last, class Combine>
  __device__ void use_aggregate(Last& last, Prefix& prefix, Combine combine) {
    T aggregate = this->slots_[0];
    for (int warp = 1; warp < Base::warps; ++warp)
      aggregate = combine(aggregate, this->slots_[warp]);
    if constexpr (std::is_same_v<Last, T>) {
      last = aggregate;
    } else {
      // The whole first warp calls it, and the first thread's answer counts.
      if (Base::warp() == 0) aggregate = last(aggregate);
      if (Base::rank() == 0) this->slots_[Base::warps] = aggregate;
      __syncthreads();
      prefix = {this->slots_[Base::warps], true};
    }
  }
};

}  // namespace cub
}  // namespace kassay_emulated
