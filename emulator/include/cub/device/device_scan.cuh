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
    return kassay::emulator::queue_cub("cub::DeviceScan::InclusiveSum", scratch, scratch_bytes,
                                       count, stream, [=] { scan<true>(in, out, count); });
  }

  template <class In, class Out, class Count>
  static cudaError_t ExclusiveSum(void* scratch, size_t& scratch_bytes, const In* in, Out* out,
                                  Count count, cudaStream_t stream = nullptr) {
    return kassay::emulator::queue_cub("cub::DeviceScan::ExclusiveSum", scratch, scratch_bytes,
                                       count, stream, [=] { scan<false>(in, out, count); });
  }

 private:
  /// As in CUB, the input's type decides that of the sum, however wide the output is.
  template <bool Inclusive, class In, class Out>
  static void scan(const In* in, Out* out, size_t count) {
    std::vector<Out> sums;
    decltype(In{} + In{}) sum{};
    for (const In& item : kassay::emulator::download(in, count)) {
      sums.push_back(Inclusive ? sum + item : sum);
      sum = sum + item;
    }
    kassay::emulator::upload(out, sums);
  }
};

}  // namespace cub
}  // namespace kassay_emulated
