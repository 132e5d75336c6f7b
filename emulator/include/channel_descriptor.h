// The format of an array or a texture whose elements have a given type.
#pragma once

#include "cuda_runtime_api.h"

#ifdef __cplusplus

namespace kassay {
namespace emulator {

/// `Scalar` is the type of each of the `count` channels of a scalar or a vector.
template <class T, class = void>
struct Channels {
  using Scalar = T;
  enum { count = 1 };
};

template <class T>
struct Channels<T, decltype(void(T::x))> {
  using Scalar = decltype(T::x);
  enum { count = sizeof(T) / sizeof(Scalar) };
};

template <class T>
constexpr cudaChannelFormatKind channel_kind(const T*) {
  return T(-1) < T(1) ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned;
}
constexpr cudaChannelFormatKind channel_kind(const float*) { return cudaChannelFormatKindFloat; }
constexpr cudaChannelFormatKind channel_kind(const double*) { return cudaChannelFormatKindNone; }

}  // namespace emulator
}  // namespace kassay

template <class T>
static constexpr cudaChannelFormatDesc cudaCreateChannelDesc() {
  using Of = kassay::emulator::Channels<T>;
  using Scalar = typename Of::Scalar;
#define KASSAY_BITS(channel) (Of::count > (channel) ? 8 * int{sizeof(Scalar)} : 0)
  return {KASSAY_BITS(0), KASSAY_BITS(1), KASSAY_BITS(2), KASSAY_BITS(3),
          kassay::emulator::channel_kind(static_cast<const Scalar*>(nullptr))};
#undef KASSAY_BITS
}

static constexpr cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return {16, 0, 0, 0, cudaChannelFormatKindFloat};
}
static constexpr cudaChannelFormatDesc cudaCreateChannelDescHalf1() {
  return {16, 0, 0, 0, cudaChannelFormatKindFloat};
}
static constexpr cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return {16, 16, 0, 0, cudaChannelFormatKindFloat};
}
static constexpr cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return {16, 16, 16, 16, cudaChannelFormatKindFloat};
}

#endif
