// Stand-ins for CUB's prefix sums, over pointers.
#pragma once

#include <vector>

#include "../../emulated/library.hpp"

inline namespace kassay_emulated {
namespace cub {

class DeviceScan {
 public:
  template <class In, class Out, class Count>
  static cudaError_t InclusiveSum(void* scratch, size_t& scratch_bytes, const In* in, Out* out,
                                  Count count, cudaStream_t stream = nullptr) {
    return scan<true>({"cub::DeviceScan::InclusiveSum", scratch, scratch_bytes,
                       static_cast<size_t>(count), stream},
                      in, out);
  }

  template <class In, class Out, class Count>
  static cudaError_t ExclusiveSum(void* scratch, size_t& scratch_bytes, const In* in, Out* out,
                                  Count count, cudaStream_t stream = nullptr) {
    return scan<false>({"cub::DeviceScan::ExclusiveSum", scratch, scratch_bytes,
                        static_cast<size_t>(count), stream},
                       in, out);
  }

 private:
  /// As in CUB, the input's type decides that of the sum, however wide the output is.
  template <bool Inclusive, class In, class Out>
  static cudaError_t scan(kassay::emulator::CubCall call, const In* in, Out* out) {
    std::vector<Out> sums;
    decltype(In{} + In{}) sum{};
    for (const In& item : call.read(in)) {
      sums.push_back(Inclusive ? sum + item : sum);
      sum = sum + item;
    }
    call.write(out, sums);
    return call.status();
  }
};

}  // namespace cub
}  // namespace kassay_emulated
