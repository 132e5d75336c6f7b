// A stand-in for CUB's warp-wide scan.
#pragma once

#include "../../emulated/collective.hpp"

inline namespace kassay_emulated {
namespace cub {

template <class T, int Size = 32>
class WarpScan : public kassay::emulator::WarpCollective<Size> {
 public:
  using kassay::emulator::WarpCollective<Size>::WarpCollective;

  __device__ T Broadcast(T input, unsigned source) { return this->begin().from(source, input); }

  template <class Combine>
  __device__ void Scan(T input, T& inclusive, T& exclusive, Combine combine) {
    const auto lanes = this->begin();
    inclusive = lanes.scan(input, combine);
    exclusive = lanes.from(lanes.rank() - 1, inclusive);
    if (lanes.rank() == 0) exclusive = kassay::emulator::undefined(input);
  }
  template <class Combine>
  __device__ void Scan(T input, T& inclusive, T& exclusive, T initial, Combine combine) {
    const bool is_first = this->begin().rank() == 0;
    Scan(is_first ? static_cast<T>(combine(initial, input)) : input, inclusive, exclusive, combine);
    if (is_first) exclusive = initial;
  }

  template <class Combine>
  __device__ void InclusiveScan(T input, T& output, Combine combine) {
    output = this->begin().scan(input, combine);
  }
  template <class Combine>
  __device__ void InclusiveScan(T input, T& output, T initial, Combine combine) {
    Scan(input, output, input, initial, combine);
  }
  template <class Combine>
  __device__ void ExclusiveScan(T input, T& output, Combine combine) {
    Scan(input, input, output, combine);
  }
  template <class Combine>
  __device__ void ExclusiveScan(T input, T& output, T initial, Combine combine) {
    Scan(input, input, output, initial, combine);
  }

  // An aggregate leaves out the initial value.
  template <class Combine>
  __device__ void InclusiveScan(T input, T& output, Combine combine, T& aggregate) {
    aggregate = total(input, combine);
    InclusiveScan(input, output, combine);
  }
  template <class Combine>
  __device__ void InclusiveScan(T input, T& output, T initial, Combine combine, T& aggregate) {
    aggregate = total(input, combine);
    InclusiveScan(input, output, initial, combine);
  }
  template <class Combine>
  __device__ void ExclusiveScan(T input, T& output, Combine combine, T& aggregate) {
    aggregate = total(input, combine);
    ExclusiveScan(input, output, combine);
  }
  template <class Combine>
  __device__ void ExclusiveScan(T input, T& output, T initial, Combine combine, T& aggregate) {
    aggregate = total(input, combine);
    ExclusiveScan(input, output, initial, combine);
  }

  __device__ void InclusiveSum(T input, T& output) { InclusiveScan(input, output, std::plus()); }
  __device__ void InclusiveSum(T input, T& output, T& aggregate) {
    InclusiveScan(input, output, std::plus(), aggregate);
  }
  __device__ void ExclusiveSum(T input, T& output) {
    ExclusiveScan(input, output, T{}, std::plus());
  }
  __device__ void ExclusiveSum(T input, T& output, T& aggregate) {
    ExclusiveScan(input, output, T{}, std::plus(), aggregate);
  }

 private:
  template <class Combine>
  __device__ T total(T input, Combine combine) {
    return Broadcast(this->begin().scan(input, combine), Size - 1);
  }
};

}  // namespace cub
}  // namespace kassay_emulated
