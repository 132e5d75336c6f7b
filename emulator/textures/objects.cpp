#include "emulator/textures/objects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "emulator/api/call.hpp"
#include "emulator/api/operand.hpp"
#include "emulator/api/streams.hpp"
#include "emulator/include/emulated/textures.hpp"
#include "emulator/runtime/scheduler.hpp"

namespace kassay::emulator {
namespace {

struct Surface {
  Image image;
  cudaResourceDesc resource;
};

using Textures = Handles<cudaTextureObject_t, Texture>;
using Surfaces = Handles<cudaSurfaceObject_t, Surface>;

/// How much of it lies in an allocation is checked at each fetch.
Image image_in_memory(void* data, const cudaChannelFormatDesc& description, size_t width,
                      size_t height, size_t pitch) {
  const Operand memory("the texture's memory", data, 0);
  if (pitch % properties_of(current_device).texturePitchAlignment != 0) {
    throw Fault{Kind::invalid_call, "the pitch is not a multiple of texturePitchAlignment"};
  }
  return {static_cast<char*>(data), TexelFormat(description), width, height, 1, pitch};
}

std::vector<Image> levels_of(const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeArray)
    return {require_array(resource.res.array.array).image};
  if (resource.resType == cudaResourceTypeLinear) {
    const auto& [data, description, bytes] = resource.res.linear;
    return {image_in_memory(data, description, bytes / TexelFormat(description).bytes(), 1, 0)};
  }
  if (resource.resType == cudaResourceTypePitch2D) {
    const auto& [data, description, width, height, pitch] = resource.res.pitch2D;
    if (width == 0 || height == 0) throw Fault{Kind::invalid_call, "the texture is empty"};
    return {image_in_memory(data, description, width, height, pitch)};
  }
  std::vector<Image> levels;
  for (cudaArray_t level : require_mipmap(resource.res.mipmap.mipmap))
    levels.push_back(require_array(level).image);
  return levels;
}

}  // namespace

const Texture& texture_of(cudaTextureObject_t handle) {
  const Texture* const texture = Textures::find(handle);
  if (texture == nullptr)
    stop_launch({Kind::use_after_free, "the texture object was destroyed, or never created"});
  return *texture;
}

void* locate_in_surface(cudaSurfaceObject_t handle, int x, int y, int z, std::size_t bytes,
                        cudaSurfaceBoundaryMode mode) {
  const Surface* const surface = Surfaces::find(handle);
  if (surface == nullptr)
    stop_launch({Kind::use_after_free, "the surface object was destroyed, or never created"});
  const Image& image = surface->image;
  const auto nearest = [](int coordinate, std::int64_t last) {
    return std::max<std::int64_t>(0, std::min<std::int64_t>(coordinate, last));
  };
  const auto near_x = nearest(x, image.pitch - bytes), near_y = nearest(y, image.height - 1),
             near_z = nearest(z, image.depth - 1);
  if (mode == cudaBoundaryModeClamp || (near_x == x && near_y == y && near_z == z))
    return image.at(0, near_y, near_z) + near_x;
  if (mode == cudaBoundaryModeZero) return nullptr;
  stop_launch({Kind::overrun,
               fmt::format("access of {} bytes at ({}, {}, {}) of a surface of {} bytes x {} x {}",
                           bytes, x, y, z, image.pitch, image.height, image.depth)});
}

}  // namespace kassay::emulator

using namespace kassay::emulator;

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling,
                                    const cudaResourceViewDesc* view) {
  return checked_call(__func__, [&] {
    if (view != nullptr) throw unsupported("views of a texture's resource");
    if (sampling->sRGB != 0) throw unsupported("sRGB textures");
    if (sampling->seamlessCubemap != 0) throw unsupported("seamless cubemaps");
    std::vector<Image> levels = levels_of(*resource);
    const TexelFormat format = levels.front().format;
    const bool is_float = format.kind == cudaChannelFormatKindFloat;
    const bool is_normalised =
        !is_float && format.channel_bytes < 4 && sampling->readMode == cudaReadModeNormalizedFloat;
    const bool filters = sampling->filterMode == cudaFilterModeLinear ||
                         (levels.size() > 1 && sampling->mipmapFilterMode == cudaFilterModeLinear);
    if (filters && !is_float && !is_normalised && resource->resType != cudaResourceTypeLinear) {
      throw Fault{Kind::invalid_call, "only a texture that is read as reals can be filtered"};
    }
    *texture = Textures::create({std::move(levels), *resource, *sampling, is_normalised});
  });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaTextureObject_t texture) {
  return checked_call(
      __func__, [&] { *resource = require(Textures::find(texture), "texture object").resource; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling,
                                            cudaTextureObject_t texture) {
  return checked_call(
      __func__, [&] { *sampling = require(Textures::find(texture), "texture object").sampling; });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return releasing_call(__func__, [&] {
    return texture == 0 || Textures::destroy(texture) ? cudaSuccess : cudaErrorInvalidValue;
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface,
                                    const cudaResourceDesc* resource) {
  return checked_call(__func__, [&] {
    if (resource->resType != cudaResourceTypeArray)
      throw Fault{Kind::invalid_call, "a surface's resource must be an array"};
    *surface = Surfaces::create({require_array(resource->res.array.array).image, *resource});
  });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaSurfaceObject_t surface) {
  return checked_call(
      __func__, [&] { *resource = require(Surfaces::find(surface), "surface object").resource; });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return releasing_call(__func__, [&] {
    return surface == 0 || Surfaces::destroy(surface) ? cudaSuccess : cudaErrorInvalidValue;
  });
}
