// Stand-ins for CUB's device-wide reductions, over pointers.
#pragma once

#include <limits>
#include <vector>

#include "../../emulated/library.hpp"
#include "../thread/thread_operators.cuh"

inline namespace kassay_emulated {
namespace cub {

class DeviceReduce {
 public:
  template <class In, class Out, class Count, class Combine, class T>
  static cudaError_t Reduce(void* scratch, size_t& scratch_bytes, const In* in, Out* out,
                            Count count, Combine combine, T initial,
                            cudaStream_t stream = nullptr) {
    using namespace kassay::emulator;
    return queue_cub("cub::DeviceReduce", scratch, scratch_bytes, count, stream, [=]() mutable {
      using Total = std::decay_t<std::invoke_result_t<Combine&, T, In>>;
      std::vector<Total> parts(1, initial);
      for (const In& item : download(in, count)) parts.push_back(item);
      // In pairs, since a device's rounding errors do not grow as those of a running sum do.
      for (size_t step = 1; step < parts.size(); step *= 2) {
        for (size_t i = step; i < parts.size(); i += 2 * step)
          parts[i - step] = combine(parts[i - step], parts[i]);
      }
      upload(out, std::vector<Out>(1, parts[0]));
    });
  }

  template <class In, class Out, class Count>
  static cudaError_t Sum(void* scratch, size_t& scratch_bytes, const In* in, Out* out, Count count,
                         cudaStream_t stream = nullptr) {
    return Reduce(scratch, scratch_bytes, in, out, count, std::plus(), Out{}, stream);
  }
  template <class In, class Out, class Count>
  static cudaError_t Min(void* scratch, size_t& scratch_bytes, const In* in, Out* out, Count count,
                         cudaStream_t stream = nullptr) {
    return Reduce(scratch, scratch_bytes, in, out, count, cuda::minimum(),
                  std::numeric_limits<In>::max(), stream);
  }
  template <class In, class Out, class Count>
  static cudaError_t Max(void* scratch, size_t& scratch_bytes, const In* in, Out* out, Count count,
                         cudaStream_t stream = nullptr) {
    return Reduce(scratch, scratch_bytes, in, out, count, cuda::maximum(),
                  std::numeric_limits<In>::lowest(), stream);
  }
};

}  // namespace cub
}  // namespace kassay_emulated
