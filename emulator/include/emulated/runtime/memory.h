// Device, pinned, managed and stream-ordered memory.
#pragma once

#include <stddef.h>

#include "streams.h"

#define cudaHostAllocDefault 0x00
#define cudaHostAllocPortable 0x01
#define cudaHostAllocMapped 0x02
#define cudaHostAllocWriteCombined 0x04
#define cudaHostRegisterDefault 0x00
#define cudaHostRegisterPortable 0x01
#define cudaHostRegisterMapped 0x02
#define cudaHostRegisterIoMemory 0x04
#define cudaHostRegisterReadOnly 0x08
#define cudaMemAttachGlobal 0x01
#define cudaMemAttachHost 0x02
#define cudaMemAttachSingle 0x04
#define cudaIpcMemLazyEnablePeerAccess 0x01

typedef struct cudaExtent {
  size_t width, height, depth;
} cudaExtent;

typedef struct cudaPitchedPtr {
  void* ptr;
  size_t pitch, xsize, ysize;
} cudaPitchedPtr;

KASSAY_PURE cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
  return KASSAY_VALUE(cudaExtent, width, height, depth);
}
KASSAY_PURE cudaPitchedPtr make_cudaPitchedPtr(void* data, size_t pitch, size_t width,
                                               size_t height) {
  return KASSAY_VALUE(cudaPitchedPtr, data, pitch, width, height);
}

typedef enum cudaMemoryType {
  cudaMemoryTypeUnregistered = 0,
  cudaMemoryTypeHost = 1,
  cudaMemoryTypeDevice = 2,
  cudaMemoryTypeManaged = 3,
} cudaMemoryType;

typedef struct cudaPointerAttributes {
  cudaMemoryType type;
  int device;
  void *devicePointer, *hostPointer;
  long reserved[8];
} cudaPointerAttributes;

KASSAY_CALL(cudaMalloc, void** pointer, size_t bytes);
KASSAY_CALL(cudaMallocPitch, void** pointer, size_t* pitch, size_t width, size_t height);
KASSAY_CALL(cudaMalloc3D, cudaPitchedPtr* pointer, cudaExtent extent);
KASSAY_CALL(cudaFree, void* pointer);
KASSAY_CALL(cudaMemGetInfo, size_t* available, size_t* total);
KASSAY_CALL(cudaPointerGetAttributes, cudaPointerAttributes* attributes, const void* pointer);

// Pinned memory.

KASSAY_CALL(cudaMallocHost, void** pointer, size_t bytes);
KASSAY_CALL(cudaHostAlloc, void** pointer, size_t bytes, unsigned flags);
KASSAY_CALL(cudaFreeHost, void* pointer);
KASSAY_CALL(cudaHostRegister, void* pointer, size_t bytes, unsigned flags);
KASSAY_CALL(cudaHostUnregister, void* pointer);
KASSAY_CALL(cudaHostGetDevicePointer, void** device, void* host, unsigned flags);

// Managed memory.

typedef enum cudaMemLocationType {
  cudaMemLocationTypeInvalid = 0,
  cudaMemLocationTypeNone = 0,
  cudaMemLocationTypeDevice = 1,
  cudaMemLocationTypeHost = 2,
  cudaMemLocationTypeHostNuma = 3,
  cudaMemLocationTypeHostNumaCurrent = 4,
} cudaMemLocationType;

typedef struct cudaMemLocation {
  cudaMemLocationType type;
  int id;
} cudaMemLocation;

typedef enum cudaMemoryAdvise {
  cudaMemAdviseSetReadMostly = 1,
  cudaMemAdviseUnsetReadMostly = 2,
  cudaMemAdviseSetPreferredLocation = 3,
  cudaMemAdviseUnsetPreferredLocation = 4,
  cudaMemAdviseSetAccessedBy = 5,
  cudaMemAdviseUnsetAccessedBy = 6,
} cudaMemoryAdvise;

KASSAY_CALL(cudaMallocManaged, void** pointer, size_t bytes,
            unsigned flags KASSAY_DEFAULT(cudaMemAttachGlobal));
KASSAY_CALL(cudaMemPrefetchAsync, const void* pointer, size_t bytes, cudaMemLocation to,
            unsigned flags, cudaStream_t stream KASSAY_DEFAULT(nullptr));
KASSAY_CALL(cudaMemAdvise, const void* pointer, size_t bytes, cudaMemoryAdvise advice,
            cudaMemLocation location);
KASSAY_CALL(cudaStreamAttachMemAsync, cudaStream_t stream, void* pointer,
            size_t bytes KASSAY_DEFAULT(0), unsigned flags KASSAY_DEFAULT(cudaMemAttachSingle));

// Stream-ordered memory.

typedef struct CUmemPoolHandle_st* cudaMemPool_t;

typedef enum cudaMemPoolAttr {
  cudaMemPoolReuseFollowEventDependencies = 1,
  cudaMemPoolReuseAllowOpportunistic = 2,
  cudaMemPoolReuseAllowInternalDependencies = 3,
  cudaMemPoolAttrReleaseThreshold = 4,
  cudaMemPoolAttrReservedMemCurrent = 5,
  cudaMemPoolAttrReservedMemHigh = 6,
  cudaMemPoolAttrUsedMemCurrent = 7,
  cudaMemPoolAttrUsedMemHigh = 8,
} cudaMemPoolAttr;

typedef enum cudaMemAllocationType {
  cudaMemAllocationTypeInvalid = 0,
  cudaMemAllocationTypePinned = 1,
  cudaMemAllocationTypeManaged = 2,
  cudaMemAllocationTypeMax = 2147483647,
} cudaMemAllocationType;

typedef enum cudaMemAllocationHandleType {
  cudaMemHandleTypeNone = 0,
  cudaMemHandleTypePosixFileDescriptor = 1,
  cudaMemHandleTypeWin32 = 2,
  cudaMemHandleTypeWin32Kmt = 4,
  cudaMemHandleTypeFabric = 8,
} cudaMemAllocationHandleType;

typedef enum cudaMemAccessFlags {
  cudaMemAccessFlagsProtNone = 0,
  cudaMemAccessFlagsProtRead = 1,
  cudaMemAccessFlagsProtReadWrite = 3,
} cudaMemAccessFlags;

typedef struct cudaMemAccessDesc {
  cudaMemLocation location;
  cudaMemAccessFlags flags;
} cudaMemAccessDesc;

typedef struct cudaMemPoolProps {
  cudaMemAllocationType allocType;
  cudaMemAllocationHandleType handleTypes;
  cudaMemLocation location;
  void* win32SecurityAttributes;
  size_t maxSize;
  unsigned short usage;
  unsigned char reserved[54];
} cudaMemPoolProps;

KASSAY_CALL(cudaMallocAsync, void** pointer, size_t bytes, cudaStream_t stream);
KASSAY_CALL(cudaMallocFromPoolAsync, void** pointer, size_t bytes, cudaMemPool_t pool,
            cudaStream_t stream);
KASSAY_CALL(cudaFreeAsync, void* pointer, cudaStream_t stream);
KASSAY_CALL(cudaMemPoolCreate, cudaMemPool_t* pool, const cudaMemPoolProps* properties);
KASSAY_CALL(cudaMemPoolDestroy, cudaMemPool_t pool);
KASSAY_CALL(cudaDeviceGetDefaultMemPool, cudaMemPool_t* pool, int device);
KASSAY_CALL(cudaDeviceGetMemPool, cudaMemPool_t* pool, int device);
KASSAY_CALL(cudaDeviceSetMemPool, int device, cudaMemPool_t pool);
KASSAY_CALL(cudaMemPoolSetAttribute, cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value);
KASSAY_CALL(cudaMemPoolGetAttribute, cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value);
KASSAY_CALL(cudaMemPoolSetAccess, cudaMemPool_t pool, const cudaMemAccessDesc* list, size_t count);
KASSAY_CALL(cudaMemPoolGetAccess, cudaMemAccessFlags* flags, cudaMemPool_t pool,
            cudaMemLocation* location);
KASSAY_CALL(cudaMemPoolTrimTo, cudaMemPool_t pool, size_t bytes);

// Sharing between processes, which is refused when it is reached.

typedef struct cudaIpcMemHandle_st {
  char reserved[64];
} cudaIpcMemHandle_t;

typedef struct cudaIpcEventHandle_st {
  char reserved[64];
} cudaIpcEventHandle_t;

KASSAY_REFUSED(cudaError_t, cudaIpcGetMemHandle)
KASSAY_REFUSED(cudaError_t, cudaIpcOpenMemHandle)
KASSAY_REFUSED(cudaError_t, cudaIpcCloseMemHandle)
KASSAY_REFUSED(cudaError_t, cudaIpcGetEventHandle)
KASSAY_REFUSED(cudaError_t, cudaIpcOpenEventHandle)
