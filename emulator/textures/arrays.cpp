#include "emulator/textures/arrays.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "emulator/api/call.hpp"
#include "emulator/api/memory.hpp"
#include "emulator/api/streams.hpp"

namespace kassay::emulator {
namespace {

using Arrays = Handles<cudaArray_t, Array>;
using Mipmaps = Handles<cudaMipmappedArray_t, std::vector<cudaArray_t>>;

constexpr unsigned depth_is_layers = cudaArrayLayered | cudaArrayCubemap;

bool is_valid(cudaExtent extent, unsigned flags) {
  const auto [width, height, depth] = extent;
  const bool is_layered = (flags & cudaArrayLayered) != 0;
  if (width == 0) return false;
  if ((flags & cudaArrayCubemap) != 0)
    return width == height && (is_layered ? depth > 0 && depth % 6 == 0 : depth == 6);
  return is_layered ? depth > 0 : height > 0 || depth == 0;
}

cudaError_t create(cudaArray_t* handle, const cudaChannelFormatDesc& description, cudaExtent extent,
                   unsigned flags) {
  require_no_strict_capture();
  if (!is_valid(extent, flags)) return cudaErrorInvalidValue;
  const TexelFormat format(description);
  const size_t height = std::max<size_t>(extent.height, 1),
               depth = std::max<size_t>(extent.depth, 1);
  const size_t pitch = extent.width * format.bytes();
  Buffer* const buffer = allocate_on(current_device, pitch * height * depth);
  if (buffer == nullptr) return cudaErrorMemoryAllocation;
  char* const data = reinterpret_cast<char*>(buffer->start);
  *handle = Arrays::create(
      {{data, format, extent.width, height, depth, pitch}, description, extent, flags});
  return cudaSuccess;
}

void destroy(cudaArray_t handle) {
  require_no_strict_capture();
  finish_all();
  free_allocation(allocation_at(require_array(handle).image.data));
  Arrays::destroy(handle);
}

}  // namespace

TexelFormat::TexelFormat(const cudaChannelFormatDesc& description)
    : kind(description.f), channel_bytes(description.x / 8) {
  const auto [x, y, z, w, f] = description;
  channels = y == 0 ? 1 : z == 0 ? 2 : 4;
  const bool are_alike = y == (channels > 1 ? x : 0) && z == (channels > 2 ? x : 0) && w == z;
  const bool has_size = x == 16 || x == 32 || (x == 8 && f != cudaChannelFormatKindFloat);
  if (!are_alike || !has_size || f > cudaChannelFormatKindFloat) {
    throw Fault{
        Kind::invalid_call,
        fmt::format("there is no texel of kind {} with {}, {}, {} and {} bits", +f, x, y, z, w)};
  }
}

const Array& require_array(cudaArray_const_t handle) {
  return require(Arrays::find(const_cast<cudaArray_t>(handle)), "array");
}

const std::vector<cudaArray_t>& require_mipmap(cudaMipmappedArray_const_t handle) {
  return require(Mipmaps::find(const_cast<cudaMipmappedArray_t>(handle)), "mipmapped array");
}

}  // namespace kassay::emulator

using namespace kassay::emulator;

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return checked_call(__func__, [&] { return create(array, *format, {width, height, 0}, flags); });
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned flags) {
  return checked_call(__func__, [&] { return create(array, *format, extent, flags); });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_t handle) {
  return checked_call(__func__, [&] {
    const Array& array = require_array(handle);
    give(format, array.description);
    give(extent, array.extent);
    give(flags, array.flags);
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return checked_call(__func__, [&] { *format = require_array(array).description; });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return releasing_call(__func__, [&] {
    if (array != nullptr) destroy(array);
  });
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* mipmap,
                                     const cudaChannelFormatDesc* format, cudaExtent extent,
                                     unsigned levels, unsigned flags) {
  return checked_call(__func__, [&] {
    const bool is_volume = (flags & depth_is_layers) == 0;
    const size_t longest =
        std::max({extent.width, extent.height, is_volume ? extent.depth : 0, size_t{1}});
    const auto halve = [](size_t& size) { size = size > 1 ? size / 2 : size; };
    std::vector<cudaArray_t> arrays;
    while (arrays.size() < std::clamp<size_t>(levels, 1, std::bit_width(longest))) {
      cudaArray_t level = nullptr;
      if (const cudaError_t status = create(&level, *format, extent, flags)) {
        std::ranges::for_each(arrays, destroy);
        return status;
      }
      arrays.push_back(level);
      halve(extent.width);
      halve(extent.height);
      if (is_volume) halve(extent.depth);
    }
    *mipmap = Mipmaps::create(arrays);
    return cudaSuccess;
  });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t mipmap,
                                       unsigned level) {
  return checked_call(__func__, [&] {
    const std::vector<cudaArray_t>& levels = require_mipmap(mipmap);
    if (level >= levels.size()) return cudaErrorInvalidValue;
    *array = levels[level];
    return cudaSuccess;
  });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  return releasing_call(__func__, [&] {
    if (mipmap == nullptr) return;
    std::ranges::for_each(require_mipmap(mipmap), destroy);
    Mipmaps::destroy(mipmap);
  });
}
