// The functions by which kernels use texture and surface objects.
#pragma once

#include <cstddef>
#include <type_traits>

#include "../channel_descriptor.h"
#include "keywords.hpp"

namespace kassay::emulator {

/// The four channels of a texel, each as the bits of a float or of a 32-bit integer.
struct Texel {
  unsigned channels[4];
};

enum class Geometry { line = 1, plane, volume, cube };

__device__ Texel fetch_texel(cudaTextureObject_t texture, int index);
__device__ Texel sample_texture(cudaTextureObject_t texture, Geometry geometry, float x, float y,
                                float z, int layer, float level);
__device__ Texel gather_texels(cudaTextureObject_t texture, float x, float y, int channel);

/// Where these bytes of a surface are, or null if they are outside it and the mode allows that.
__device__ void* locate_in_surface(cudaSurfaceObject_t surface, int x, int y, int z,
                                   std::size_t bytes, cudaSurfaceBoundaryMode mode);

template <class T>
__device__ T from_texel(Texel texel) {
  using Scalar = typename Channels<T>::Scalar;
  struct {
    Scalar channels[Channels<T>::count];
  } result;
  for (int i = 0; i < Channels<T>::count; ++i) {
    if constexpr (std::is_same_v<Scalar, float>) {
      result.channels[i] = __builtin_bit_cast(float, texel.channels[i]);
    } else {
      static_assert(std::is_integral_v<Scalar> && sizeof(Scalar) <= 4, "no texel has this type");
      result.channels[i] = static_cast<Scalar>(texel.channels[i]);
    }
  }
  return __builtin_bit_cast(T, result);
}

}  // namespace kassay::emulator

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists
#define KASSAY_LIST(...) __VA_ARGS__

/// Each fetch returns its value, or stores it through a first argument.
#define KASSAY_FETCH(name, parameters, call)                                            \
  template <class T>                                                                    \
  __device__ T name(cudaTextureObject_t texture, KASSAY_LIST parameters) {              \
    return kassay::emulator::from_texel<T>(kassay::emulator::call);                     \
  }                                                                                     \
  template <class T>                                                                    \
  __device__ void name(T* value, cudaTextureObject_t texture, KASSAY_LIST parameters) { \
    *value = kassay::emulator::from_texel<T>(kassay::emulator::call);                   \
  }

#define KASSAY_SAMPLE(name, parameters, geometry, ...)                                        \
  KASSAY_FETCH(name, parameters,                                                              \
               sample_texture(texture, kassay::emulator::Geometry::geometry, __VA_ARGS__, 0)) \
  KASSAY_FETCH(name##Lod, (KASSAY_LIST parameters, float level),                              \
               sample_texture(texture, kassay::emulator::Geometry::geometry, __VA_ARGS__, level))

/// x is in bytes. The access is an ordinary one, and is checked as that.
#define KASSAY_SURFACE(name, parameters, ...)                                                    \
  template <class T>                                                                             \
  __device__ T name##read(cudaSurfaceObject_t surface, KASSAY_LIST parameters,                   \
                          cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                 \
    void* const at = kassay::emulator::locate_in_surface(surface, __VA_ARGS__, sizeof(T), mode); \
    return at != nullptr ? *static_cast<const T*>(at) : T();                                     \
  }                                                                                              \
  template <class T>                                                                             \
  __device__ void name##read(T* value, cudaSurfaceObject_t surface, KASSAY_LIST parameters,      \
                             cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {              \
    void* const at = kassay::emulator::locate_in_surface(surface, __VA_ARGS__, sizeof(T), mode); \
    *value = at != nullptr ? *static_cast<const T*>(at) : T();                                   \
  }                                                                                              \
  template <class T>                                                                             \
  __device__ void name##write(T value, cudaSurfaceObject_t surface, KASSAY_LIST parameters,      \
                              cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {             \
    void* const at = kassay::emulator::locate_in_surface(surface, __VA_ARGS__, sizeof(T), mode); \
    if (at != nullptr) *static_cast<T*>(at) = value;                                             \
  }
// NOLINTEND(bugprone-macro-parentheses)

KASSAY_FETCH(tex1Dfetch, (int x), fetch_texel(texture, x))
KASSAY_FETCH(tex2Dgather, (float x, float y, int channel = 0),
             gather_texels(texture, x, y, channel))

KASSAY_SAMPLE(tex1D, (float x), line, x, 0, 0, 0)
KASSAY_SAMPLE(tex2D, (float x, float y), plane, x, y, 0, 0)
KASSAY_SAMPLE(tex3D, (float x, float y, float z), volume, x, y, z, 0)
KASSAY_SAMPLE(texCubemap, (float x, float y, float z), cube, x, y, z, 0)
KASSAY_SAMPLE(tex1DLayered, (float x, int layer), line, x, 0, 0, layer)
KASSAY_SAMPLE(tex2DLayered, (float x, float y, int layer), plane, x, y, 0, layer)
KASSAY_SAMPLE(texCubemapLayered, (float x, float y, float z, int layer), cube, x, y, z, layer)

KASSAY_SURFACE(surf1D, (int x), x, 0, 0)
KASSAY_SURFACE(surf2D, (int x, int y), x, y, 0)
KASSAY_SURFACE(surf3D, (int x, int y, int z), x, y, z)
KASSAY_SURFACE(surfCubemap, (int x, int y, int face), x, y, face)
KASSAY_SURFACE(surf1DLayered, (int x, int layer), x, 0, layer)
KASSAY_SURFACE(surf2DLayered, (int x, int y, int layer), x, y, layer)
KASSAY_SURFACE(surfCubemapLayered, (int x, int y, int layer_face), x, y, layer_face)

#undef KASSAY_SURFACE
#undef KASSAY_SAMPLE
#undef KASSAY_FETCH
#undef KASSAY_LIST
