// CUDA arrays, which are kept row by row in ordinary device memory.
#pragma once

#include <cstddef>
#include <vector>

#include "emulator/include/cuda_runtime_api.h"

namespace kassay::emulator {

/// What a texel holds.
struct TexelFormat {
  /// Throws a Fault unless a device has such a format.
  explicit TexelFormat(const cudaChannelFormatDesc& description);

  std::size_t bytes() const { return channels * channel_bytes; }

  cudaChannelFormatKind kind;
  int channels, channel_bytes;
};

/// Texels in device memory. Layers and the faces of cubes count as depth, and no size is zero.
struct Image {
  char* data;
  TexelFormat format;
  std::size_t width, height, depth, pitch;

  char* at(std::size_t x, std::size_t y, std::size_t z) const {
    return data + (z * height + y) * pitch + x * format.bytes();
  }
};

struct Array {
  Image image;
  // As they were given.
  cudaChannelFormatDesc description;
  cudaExtent extent;
  unsigned flags;
};

const Array& require_array(cudaArray_const_t handle);

/// The levels, from the largest.
const std::vector<cudaArray_t>& require_mipmap(cudaMipmappedArray_const_t handle);

}  // namespace kassay::emulator
