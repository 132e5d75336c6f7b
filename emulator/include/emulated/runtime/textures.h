// Arrays, and the texture and surface objects through which kernels use them.
#pragma once

#include "memory.h"

typedef struct cudaArray* cudaArray_t;
typedef const struct cudaArray* cudaArray_const_t;
typedef struct cudaMipmappedArray* cudaMipmappedArray_t;
typedef const struct cudaMipmappedArray* cudaMipmappedArray_const_t;
typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;

#define cudaArrayDefault 0x00
#define cudaArrayLayered 0x01
#define cudaArraySurfaceLoadStore 0x02
#define cudaArrayCubemap 0x04
#define cudaArrayTextureGather 0x08

typedef enum cudaChannelFormatKind {
  cudaChannelFormatKindSigned = 0,
  cudaChannelFormatKindUnsigned = 1,
  cudaChannelFormatKindFloat = 2,
  cudaChannelFormatKindNone = 3,
} cudaChannelFormatKind;

/// The bits of each channel.
typedef struct cudaChannelFormatDesc {
  int x, y, z, w;
  cudaChannelFormatKind f;
} cudaChannelFormatDesc;

KASSAY_PURE cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                        cudaChannelFormatKind kind) {
  return KASSAY_VALUE(cudaChannelFormatDesc, x, y, z, w, kind);
}

KASSAY_CALL(cudaMallocArray, cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
            size_t height KASSAY_DEFAULT(0), unsigned flags KASSAY_DEFAULT(0));
KASSAY_CALL(cudaMalloc3DArray, cudaArray_t* array, const cudaChannelFormatDesc* format,
            cudaExtent extent, unsigned flags KASSAY_DEFAULT(0));
KASSAY_CALL(cudaArrayGetInfo, cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
            cudaArray_t array);
KASSAY_CALL(cudaGetChannelDesc, cudaChannelFormatDesc* format, cudaArray_const_t array);
KASSAY_CALL(cudaFreeArray, cudaArray_t array);
KASSAY_CALL(cudaMallocMipmappedArray, cudaMipmappedArray_t* mipmap,
            const cudaChannelFormatDesc* format, cudaExtent extent, unsigned levels,
            unsigned flags KASSAY_DEFAULT(0));
KASSAY_CALL(cudaGetMipmappedArrayLevel, cudaArray_t* array, cudaMipmappedArray_const_t mipmap,
            unsigned level);
KASSAY_CALL(cudaFreeMipmappedArray, cudaMipmappedArray_t mipmap);

typedef enum cudaResourceType {
  cudaResourceTypeArray = 0,
  cudaResourceTypeMipmappedArray = 1,
  cudaResourceTypeLinear = 2,
  cudaResourceTypePitch2D = 3,
} cudaResourceType;

typedef struct cudaResourceDesc {
  cudaResourceType resType;
  union {
    struct {
      cudaArray_t array;
    } array;
    struct {
      cudaMipmappedArray_t mipmap;
    } mipmap;
    struct {
      void* devPtr;
      cudaChannelFormatDesc desc;
      size_t sizeInBytes;
    } linear;
    struct {
      void* devPtr;
      cudaChannelFormatDesc desc;
      size_t width, height, pitchInBytes;
    } pitch2D;
    int reserved[32];
  } res;
  unsigned flags;
} cudaResourceDesc;

typedef enum cudaTextureAddressMode {
  cudaAddressModeWrap = 0,
  cudaAddressModeClamp = 1,
  cudaAddressModeMirror = 2,
  cudaAddressModeBorder = 3,
} cudaTextureAddressMode;

typedef enum cudaTextureFilterMode {
  cudaFilterModePoint = 0,
  cudaFilterModeLinear = 1,
} cudaTextureFilterMode;

typedef enum cudaTextureReadMode {
  cudaReadModeElementType = 0,
  cudaReadModeNormalizedFloat = 1,
} cudaTextureReadMode;

typedef enum cudaSurfaceBoundaryMode {
  cudaBoundaryModeZero = 0,
  cudaBoundaryModeClamp = 1,
  cudaBoundaryModeTrap = 2,
} cudaSurfaceBoundaryMode;

typedef struct cudaTextureDesc {
  cudaTextureAddressMode addressMode[3];
  cudaTextureFilterMode filterMode;
  cudaTextureReadMode readMode;
  int sRGB;
  float borderColor[4];
  int normalizedCoords;
  unsigned maxAnisotropy;
  cudaTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  int disableTrilinearOptimization, seamlessCubemap;
} cudaTextureDesc;

/// Incomplete, since views are not supported.
struct cudaResourceViewDesc;

KASSAY_CALL(cudaCreateTextureObject, cudaTextureObject_t* texture, const cudaResourceDesc* resource,
            const cudaTextureDesc* sampling, const struct cudaResourceViewDesc* view);
KASSAY_CALL(cudaGetTextureObjectResourceDesc, cudaResourceDesc* resource,
            cudaTextureObject_t texture);
KASSAY_CALL(cudaGetTextureObjectTextureDesc, cudaTextureDesc* sampling,
            cudaTextureObject_t texture);
KASSAY_CALL(cudaDestroyTextureObject, cudaTextureObject_t texture);
KASSAY_CALL(cudaCreateSurfaceObject, cudaSurfaceObject_t* surface,
            const cudaResourceDesc* resource);
KASSAY_CALL(cudaGetSurfaceObjectResourceDesc, cudaResourceDesc* resource,
            cudaSurfaceObject_t surface);
KASSAY_CALL(cudaDestroySurfaceObject, cudaSurfaceObject_t surface);
