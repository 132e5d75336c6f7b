// Copies and fills.
#pragma once

#include "textures.h"

typedef enum cudaMemcpyKind {
  cudaMemcpyHostToHost = 0,
  cudaMemcpyHostToDevice = 1,
  cudaMemcpyDeviceToHost = 2,
  cudaMemcpyDeviceToDevice = 3,
  cudaMemcpyDefault = 4,
} cudaMemcpyKind;

typedef struct cudaPos {
  size_t x, y, z;
} cudaPos;

KASSAY_PURE cudaPos make_cudaPos(size_t x, size_t y, size_t z) {
  return KASSAY_VALUE(cudaPos, x, y, z);
}

typedef struct cudaMemcpy3DParms {
  cudaArray_t srcArray;
  cudaPos srcPos;
  cudaPitchedPtr srcPtr;
  cudaArray_t dstArray;
  cudaPos dstPos;
  cudaPitchedPtr dstPtr;
  cudaExtent extent;
  cudaMemcpyKind kind;
} cudaMemcpy3DParms;

/// Declares the blocking call and its twin that takes a stream.
#define KASSAY_CALLS(name, ...)   \
  KASSAY_CALL(name, __VA_ARGS__); \
  KASSAY_CALL(name##Async, __VA_ARGS__, cudaStream_t stream KASSAY_DEFAULT(nullptr))

KASSAY_CALLS(cudaMemcpy, void* target, const void* source, size_t bytes, cudaMemcpyKind kind);
KASSAY_CALLS(cudaMemcpyPeer, void* target, int target_device, const void* source, int source_device,
             size_t bytes);
KASSAY_CALLS(cudaMemcpy2D, void* target, size_t target_pitch, const void* source,
             size_t source_pitch, size_t width, size_t height, cudaMemcpyKind kind);
KASSAY_CALLS(cudaMemcpy3D, const cudaMemcpy3DParms* copy);

KASSAY_CALLS(cudaMemcpyToArray, cudaArray_t target, size_t x, size_t y, const void* source,
             size_t bytes, cudaMemcpyKind kind);
KASSAY_CALLS(cudaMemcpyFromArray, void* target, cudaArray_const_t source, size_t x, size_t y,
             size_t bytes, cudaMemcpyKind kind);
KASSAY_CALLS(cudaMemcpy2DToArray, cudaArray_t target, size_t x, size_t y, const void* source,
             size_t pitch, size_t width, size_t height, cudaMemcpyKind kind);
KASSAY_CALLS(cudaMemcpy2DFromArray, void* target, size_t pitch, cudaArray_const_t source, size_t x,
             size_t y, size_t width, size_t height, cudaMemcpyKind kind);
KASSAY_CALL(cudaMemcpy2DArrayToArray, cudaArray_t target, size_t target_x, size_t target_y,
            cudaArray_const_t source, size_t source_x, size_t source_y, size_t width, size_t height,
            cudaMemcpyKind kind KASSAY_DEFAULT(cudaMemcpyDeviceToDevice));

KASSAY_CALL(cudaGetSymbolAddress, void** pointer, const void* symbol);
KASSAY_CALL(cudaGetSymbolSize, size_t* bytes, const void* symbol);
KASSAY_CALL(cudaMemcpyToSymbol, const void* symbol, const void* source, size_t bytes,
            size_t offset KASSAY_DEFAULT(0),
            cudaMemcpyKind kind KASSAY_DEFAULT(cudaMemcpyHostToDevice));
KASSAY_CALL(cudaMemcpyToSymbolAsync, const void* symbol, const void* source, size_t bytes,
            size_t offset, cudaMemcpyKind kind, cudaStream_t stream KASSAY_DEFAULT(nullptr));
KASSAY_CALL(cudaMemcpyFromSymbol, void* target, const void* symbol, size_t bytes,
            size_t offset KASSAY_DEFAULT(0),
            cudaMemcpyKind kind KASSAY_DEFAULT(cudaMemcpyDeviceToHost));
KASSAY_CALL(cudaMemcpyFromSymbolAsync, void* target, const void* symbol, size_t bytes,
            size_t offset, cudaMemcpyKind kind, cudaStream_t stream KASSAY_DEFAULT(nullptr));

KASSAY_CALLS(cudaMemset, void* target, int value, size_t bytes);
KASSAY_CALLS(cudaMemset2D, void* target, size_t pitch, int value, size_t width, size_t height);
KASSAY_CALLS(cudaMemset3D, cudaPitchedPtr target, int value, cudaExtent extent);

#undef KASSAY_CALLS
