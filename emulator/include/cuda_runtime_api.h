// The supported part of the CUDA runtime API. Constants have CUDA's values.
#pragma once
#define __CUDA_RUNTIME_API_H__

#include <stddef.h>

#include "vector_types.h"

#define CUDART_VERSION 13000

// Global, as in CUDA, so that a function that takes a handle has one name in all code.
typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef struct CUgraph_st* cudaGraph_t;
typedef struct CUgraphExec_st* cudaGraphExec_t;
typedef struct CUgraphNode_st* cudaGraphNode_t;

#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)

typedef enum cudaError {
  cudaSuccess = 0,
  cudaErrorInvalidValue = 1,
  cudaErrorMemoryAllocation = 2,
  cudaErrorInvalidConfiguration = 9,
  cudaErrorInvalidPitchValue = 12,
  cudaErrorStubLibrary = 34,
  cudaErrorInsufficientDriver = 35,
  cudaErrorInvalidDeviceFunction = 98,
  cudaErrorNoDevice = 100,
  cudaErrorInvalidDevice = 101,
  cudaErrorInvalidResourceHandle = 400,
  cudaErrorIllegalState = 401,
  cudaErrorNotReady = 600,
  cudaErrorIllegalAddress = 700,
  cudaErrorLaunchOutOfResources = 701,
  cudaErrorLaunchTimeout = 702,
  cudaErrorAssert = 710,
  cudaErrorMisalignedAddress = 716,
  cudaErrorLaunchFailure = 719,
  cudaErrorNotSupported = 801,
  cudaErrorStreamCaptureUnsupported = 900,
  cudaErrorStreamCaptureInvalidated = 901,
  cudaErrorGraphExecUpdateFailure = 910,
  cudaErrorUnknown = 999,
} cudaError;
typedef cudaError cudaError_t;

KASSAY_CALL(cudaGetLastError, void);
KASSAY_CALL(cudaPeekAtLastError, void);
KASSAY_FUNCTION(const char*, cudaGetErrorName, cudaError_t error);
KASSAY_FUNCTION(const char*, cudaGetErrorString, cudaError_t error);

typedef struct cudaDeviceProp {
  char name[256];
  size_t totalGlobalMem, totalConstMem;
  size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
  size_t reservedSharedMemPerBlock;
  int regsPerBlock, regsPerMultiprocessor;
  int warpSize, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
  int multiProcessorCount, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor;
  int major, minor;
  int memoryBusWidth, l2CacheSize, ECCEnabled;
  int pciDomainID, pciBusID, pciDeviceID;
} cudaDeviceProp;

typedef enum cudaDeviceAttr {
  cudaDevAttrMaxThreadsPerBlock = 1,
  cudaDevAttrMaxBlockDimX = 2,
  cudaDevAttrMaxBlockDimY = 3,
  cudaDevAttrMaxBlockDimZ = 4,
  cudaDevAttrMaxGridDimX = 5,
  cudaDevAttrMaxGridDimY = 6,
  cudaDevAttrMaxGridDimZ = 7,
  cudaDevAttrMaxSharedMemoryPerBlock = 8,
  cudaDevAttrWarpSize = 10,
  cudaDevAttrMaxRegistersPerBlock = 12,
  cudaDevAttrClockRate = 13,
  cudaDevAttrMultiProcessorCount = 16,
  cudaDevAttrMemoryClockRate = 36,
  cudaDevAttrGlobalMemoryBusWidth = 37,
  cudaDevAttrL2CacheSize = 38,
  cudaDevAttrMaxThreadsPerMultiProcessor = 39,
  cudaDevAttrComputeCapabilityMajor = 75,
  cudaDevAttrComputeCapabilityMinor = 76,
  cudaDevAttrMaxSharedMemoryPerMultiprocessor = 81,
  cudaDevAttrMaxRegistersPerMultiprocessor = 82,
  cudaDevAttrMaxSharedMemoryPerBlockOptin = 97,
  cudaDevAttrMaxBlocksPerMultiprocessor = 106,
} cudaDeviceAttr;

KASSAY_CALL(cudaGetDeviceCount, int* count);
KASSAY_CALL(cudaGetDevice, int* device);
KASSAY_CALL(cudaSetDevice, int device);
KASSAY_CALL(cudaGetDeviceProperties, cudaDeviceProp* properties, int device);
KASSAY_CALL(cudaDeviceGetAttribute, int* value, cudaDeviceAttr attribute, int device);
KASSAY_CALL(cudaDriverGetVersion, int* version);
KASSAY_CALL(cudaRuntimeGetVersion, int* version);

typedef struct cudaFuncAttributes {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, maxDynamicSharedSizeBytes;
} cudaFuncAttributes;

typedef enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
  cudaFuncAttributePreferredSharedMemoryCarveout = 9,
} cudaFuncAttribute;
typedef enum cudaFuncCache {
  cudaFuncCachePreferNone = 0,
  cudaFuncCachePreferShared = 1,
  cudaFuncCachePreferL1 = 2,
  cudaFuncCachePreferEqual = 3,
} cudaFuncCache;

KASSAY_CALL(cudaFuncGetAttributes, cudaFuncAttributes* attributes, const void* kernel);
KASSAY_CALL(cudaFuncSetAttribute, const void* kernel, cudaFuncAttribute attribute, int value);
KASSAY_CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor, int* blocks, const void* kernel,
            int threads, size_t shared_bytes);

typedef enum cudaMemcpyKind {
  cudaMemcpyHostToHost = 0,
  cudaMemcpyHostToDevice = 1,
  cudaMemcpyDeviceToHost = 2,
  cudaMemcpyDeviceToDevice = 3,
  cudaMemcpyDefault = 4,
} cudaMemcpyKind;

#define cudaHostAllocDefault 0
#define cudaHostAllocPortable 1
#define cudaHostAllocMapped 2
#define cudaHostAllocWriteCombined 4

#define cudaMemAttachGlobal 1

typedef enum cudaMemLocationType {
  cudaMemLocationTypeDevice = 1,
  cudaMemLocationTypeHost = 2
} cudaMemLocationType;
typedef struct cudaMemLocation {
  cudaMemLocationType type;
  int id;
} cudaMemLocation;

KASSAY_CALL(cudaMalloc, void** pointer, size_t bytes);
KASSAY_CALL(cudaMallocPitch, void** pointer, size_t* pitch, size_t width, size_t height);
KASSAY_CALL(cudaMallocManaged, void** pointer, size_t bytes,
            unsigned flags KASSAY_DEFAULT(cudaMemAttachGlobal));
KASSAY_CALL(cudaMemPrefetchAsync, const void* pointer, size_t bytes, cudaMemLocation to,
            unsigned flags, cudaStream_t stream KASSAY_DEFAULT(0));
KASSAY_CALL(cudaFree, void* pointer);
KASSAY_CALL(cudaMallocAsync, void** pointer, size_t bytes, cudaStream_t stream);
KASSAY_CALL(cudaFreeAsync, void* pointer, cudaStream_t stream);
KASSAY_CALL(cudaMallocHost, void** pointer, size_t bytes);
KASSAY_CALL(cudaHostAlloc, void** pointer, size_t bytes, unsigned flags);
KASSAY_CALL(cudaHostGetDevicePointer, void** device, void* host, unsigned flags);
KASSAY_CALL(cudaFreeHost, void* pointer);
KASSAY_CALL(cudaMemGetInfo, size_t* available, size_t* total);
KASSAY_CALL(cudaMemcpy, void* target, const void* source, size_t bytes, cudaMemcpyKind kind);
KASSAY_CALL(cudaMemcpyAsync, void* target, const void* source, size_t bytes, cudaMemcpyKind kind,
            cudaStream_t stream KASSAY_DEFAULT(0));
KASSAY_CALL(cudaMemcpy2D, void* target, size_t target_pitch, const void* source,
            size_t source_pitch, size_t width, size_t height, cudaMemcpyKind kind);
KASSAY_CALL(cudaMemcpy2DAsync, void* target, size_t target_pitch, const void* source,
            size_t source_pitch, size_t width, size_t height, cudaMemcpyKind kind,
            cudaStream_t stream KASSAY_DEFAULT(0));
KASSAY_CALL(cudaMemset, void* target, int value, size_t bytes);
KASSAY_CALL(cudaMemsetAsync, void* target, int value, size_t bytes,
            cudaStream_t stream KASSAY_DEFAULT(0));
KASSAY_CALL(cudaMemset2D, void* target, size_t pitch, int value, size_t width, size_t height);
KASSAY_CALL(cudaMemset2DAsync, void* target, size_t pitch, int value, size_t width, size_t height,
            cudaStream_t stream KASSAY_DEFAULT(0));

#define cudaStreamDefault 0
#define cudaStreamNonBlocking 1
#define cudaEventDefault 0
#define cudaEventBlockingSync 1
#define cudaEventDisableTiming 2
#define cudaEventWaitDefault 0

KASSAY_CALL(cudaDeviceSynchronize, void);
KASSAY_CALL(cudaDeviceReset, void);
KASSAY_CALL(cudaStreamCreate, cudaStream_t* stream);
KASSAY_CALL(cudaStreamCreateWithFlags, cudaStream_t* stream, unsigned flags);
KASSAY_CALL(cudaStreamCreateWithPriority, cudaStream_t* stream, unsigned flags, int priority);
KASSAY_CALL(cudaDeviceGetStreamPriorityRange, int* least, int* greatest);
KASSAY_CALL(cudaStreamQuery, cudaStream_t stream);
KASSAY_CALL(cudaStreamDestroy, cudaStream_t stream);
KASSAY_CALL(cudaStreamSynchronize, cudaStream_t stream);
KASSAY_CALL(cudaStreamWaitEvent, cudaStream_t stream, cudaEvent_t event,
            unsigned flags KASSAY_DEFAULT(0));
KASSAY_CALL(cudaEventCreate, cudaEvent_t* event);
KASSAY_CALL(cudaEventCreateWithFlags, cudaEvent_t* event, unsigned flags);
KASSAY_CALL(cudaEventDestroy, cudaEvent_t event);
KASSAY_CALL(cudaEventRecord, cudaEvent_t event, cudaStream_t stream KASSAY_DEFAULT(0));
KASSAY_CALL(cudaEventSynchronize, cudaEvent_t event);
KASSAY_CALL(cudaEventQuery, cudaEvent_t event);
KASSAY_CALL(cudaEventElapsedTime, float* milliseconds, cudaEvent_t start, cudaEvent_t end);

typedef enum cudaStreamCaptureMode {
  cudaStreamCaptureModeGlobal = 0,
  cudaStreamCaptureModeThreadLocal = 1,
  cudaStreamCaptureModeRelaxed = 2,
} cudaStreamCaptureMode;
typedef enum cudaStreamCaptureStatus {
  cudaStreamCaptureStatusNone = 0,
  cudaStreamCaptureStatusActive = 1,
  cudaStreamCaptureStatusInvalidated = 2,
} cudaStreamCaptureStatus;
typedef enum cudaGraphExecUpdateResult {
  cudaGraphExecUpdateSuccess = 0,
  cudaGraphExecUpdateError = 1,
  cudaGraphExecUpdateErrorTopologyChanged = 2,
  cudaGraphExecUpdateErrorNodeTypeChanged = 3,
  cudaGraphExecUpdateErrorFunctionChanged = 4,
  cudaGraphExecUpdateErrorParametersChanged = 5,
} cudaGraphExecUpdateResult;
typedef struct cudaGraphExecUpdateResultInfo {
  cudaGraphExecUpdateResult result;
  cudaGraphNode_t errorNode, errorFromNode;
} cudaGraphExecUpdateResultInfo;

KASSAY_CALL(cudaStreamBeginCapture, cudaStream_t stream, cudaStreamCaptureMode mode);
KASSAY_CALL(cudaStreamEndCapture, cudaStream_t stream, cudaGraph_t* graph);
KASSAY_CALL(cudaStreamIsCapturing, cudaStream_t stream, cudaStreamCaptureStatus* status);
KASSAY_CALL(cudaGraphInstantiate, cudaGraphExec_t* executable, cudaGraph_t graph,
            unsigned long long flags KASSAY_DEFAULT(0));
KASSAY_CALL(cudaGraphExecUpdate, cudaGraphExec_t executable, cudaGraph_t graph,
            cudaGraphExecUpdateResultInfo* info);
KASSAY_CALL(cudaGraphUpload, cudaGraphExec_t executable, cudaStream_t stream);
KASSAY_CALL(cudaGraphLaunch, cudaGraphExec_t executable, cudaStream_t stream);
KASSAY_CALL(cudaGraphDestroy, cudaGraph_t graph);
KASSAY_CALL(cudaGraphExecDestroy, cudaGraphExec_t executable);
