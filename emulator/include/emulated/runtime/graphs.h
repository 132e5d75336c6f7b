// Graphs, which are captured from streams or built node by node.
#pragma once

#include "copies.h"
#include "launches.h"

typedef struct CUgraph_st* cudaGraph_t;
typedef struct CUgraphExec_st* cudaGraphExec_t;
typedef struct CUgraphNode_st* cudaGraphNode_t;
typedef unsigned long long cudaGraphConditionalHandle;

typedef enum cudaGraphNodeType {
  cudaGraphNodeTypeKernel = 0,
  cudaGraphNodeTypeMemcpy = 1,
  cudaGraphNodeTypeMemset = 2,
  cudaGraphNodeTypeHost = 3,
  cudaGraphNodeTypeGraph = 4,
  cudaGraphNodeTypeEmpty = 5,
  cudaGraphNodeTypeWaitEvent = 6,
  cudaGraphNodeTypeEventRecord = 7,
  cudaGraphNodeTypeExtSemaphoreSignal = 8,
  cudaGraphNodeTypeExtSemaphoreWait = 9,
  cudaGraphNodeTypeMemAlloc = 10,
  cudaGraphNodeTypeMemFree = 11,
  cudaGraphNodeTypeConditional = 13,
  cudaGraphNodeTypeCount = 14,
} cudaGraphNodeType;

typedef enum cudaGraphConditionalNodeType {
  cudaGraphCondTypeIf = 0,
  cudaGraphCondTypeWhile = 1,
  cudaGraphCondTypeSwitch = 2,
} cudaGraphConditionalNodeType;

enum cudaGraphConditionalHandleFlags {
  cudaGraphCondAssignDefault = 1,
};

typedef struct cudaKernelNodeParams {
  void* func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
} cudaKernelNodeParams, cudaKernelNodeParamsV2;

typedef struct cudaMemcpyNodeParams {
  int flags, reserved[3];
  cudaMemcpy3DParms copyParams;
} cudaMemcpyNodeParams;

typedef struct cudaMemsetParams {
  void* dst;
  size_t pitch;
  unsigned value, elementSize;
  size_t width, height;
} cudaMemsetParams, cudaMemsetParamsV2;

typedef struct cudaHostNodeParams {
  cudaHostFn_t fn;
  void* userData;
} cudaHostNodeParams, cudaHostNodeParamsV2;

typedef struct cudaChildGraphNodeParams {
  cudaGraph_t graph;
} cudaChildGraphNodeParams;

typedef struct cudaEventRecordNodeParams {
  cudaEvent_t event;
} cudaEventRecordNodeParams, cudaEventWaitNodeParams;

typedef struct cudaMemAllocNodeParams {
  cudaMemPoolProps poolProps;
  const cudaMemAccessDesc* accessDescs;
  size_t accessDescCount, bytesize;
  void* dptr;
} cudaMemAllocNodeParams, cudaMemAllocNodeParamsV2;

typedef struct cudaMemFreeNodeParams {
  void* dptr;
} cudaMemFreeNodeParams;

typedef struct cudaConditionalNodeParams {
  cudaGraphConditionalHandle handle;
  cudaGraphConditionalNodeType type;
  unsigned size;
  cudaGraph_t* phGraph_out;
} cudaConditionalNodeParams;

typedef struct cudaGraphNodeParams {
  cudaGraphNodeType type;
  int reserved0[3];
  __extension__ union {
    long long reserved1[29];
    cudaKernelNodeParams kernel;
    cudaMemcpyNodeParams memcpy;
    cudaMemsetParams memset;
    cudaHostNodeParams host;
    cudaChildGraphNodeParams graph;
    cudaEventRecordNodeParams eventRecord, eventWait;
    cudaMemAllocNodeParams alloc;
    cudaMemFreeNodeParams free;
    cudaConditionalNodeParams conditional;
  };
  long long reserved2;
} cudaGraphNodeParams;

/// Only the ordinary kind of edge, which is all zeros, is supported.
typedef struct cudaGraphEdgeData_st {
  unsigned char from_port, to_port, type, reserved[5];
} cudaGraphEdgeData;

// Capture.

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

enum cudaStreamUpdateCaptureDependenciesFlags {
  cudaStreamAddCaptureDependencies = 0,
  cudaStreamSetCaptureDependencies = 1,
};

KASSAY_CALL(cudaStreamBeginCapture, cudaStream_t stream, cudaStreamCaptureMode mode);
KASSAY_CALL(cudaStreamBeginCaptureToGraph, cudaStream_t stream, cudaGraph_t graph,
            const cudaGraphNode_t* after, const cudaGraphEdgeData* edges, size_t count,
            cudaStreamCaptureMode mode);
KASSAY_CALL(cudaStreamEndCapture, cudaStream_t stream, cudaGraph_t* graph);
KASSAY_CALL(cudaStreamIsCapturing, cudaStream_t stream, cudaStreamCaptureStatus* status);
KASSAY_CALL(cudaStreamGetCaptureInfo, cudaStream_t stream, cudaStreamCaptureStatus* status,
            unsigned long long* id KASSAY_DEFAULT(nullptr),
            cudaGraph_t* graph KASSAY_DEFAULT(nullptr),
            const cudaGraphNode_t** after KASSAY_DEFAULT(nullptr),
            const cudaGraphEdgeData** edges KASSAY_DEFAULT(nullptr),
            size_t* count KASSAY_DEFAULT(nullptr));
KASSAY_CALL(cudaStreamUpdateCaptureDependencies, cudaStream_t stream, cudaGraphNode_t* after,
            const cudaGraphEdgeData* edges, size_t count, unsigned flags KASSAY_DEFAULT(0));
KASSAY_CALL(cudaThreadExchangeStreamCaptureMode, cudaStreamCaptureMode* mode);

// A graph's shape.

KASSAY_CALL(cudaGraphCreate, cudaGraph_t* graph, unsigned flags);
KASSAY_CALL(cudaGraphClone, cudaGraph_t* clone, cudaGraph_t graph);
KASSAY_CALL(cudaGraphNodeFindInClone, cudaGraphNode_t* found, cudaGraphNode_t original,
            cudaGraph_t clone);
KASSAY_CALL(cudaGraphDestroy, cudaGraph_t graph);
KASSAY_CALL(cudaGraphDestroyNode, cudaGraphNode_t node);
KASSAY_CALL(cudaGraphGetNodes, cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
KASSAY_CALL(cudaGraphGetRootNodes, cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
KASSAY_CALL(cudaGraphGetEdges, cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
            cudaGraphEdgeData* edges, size_t* count);
KASSAY_CALL(cudaGraphNodeGetDependencies, cudaGraphNode_t node, cudaGraphNode_t* nodes,
            cudaGraphEdgeData* edges, size_t* count);
KASSAY_CALL(cudaGraphNodeGetDependentNodes, cudaGraphNode_t node, cudaGraphNode_t* nodes,
            cudaGraphEdgeData* edges, size_t* count);
KASSAY_CALL(cudaGraphAddDependencies, cudaGraph_t graph, const cudaGraphNode_t* from,
            const cudaGraphNode_t* to, const cudaGraphEdgeData* edges, size_t count);
KASSAY_CALL(cudaGraphRemoveDependencies, cudaGraph_t graph, const cudaGraphNode_t* from,
            const cudaGraphNode_t* to, const cudaGraphEdgeData* edges, size_t count);
KASSAY_CALL(cudaGraphDebugDotPrint, cudaGraph_t graph, const char* path, unsigned flags);

// Nodes.

/// Declares a call that adds a node to a graph, after some others.
#define KASSAY_ADD(name, ...)                                                               \
  KASSAY_CALL(name, cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, \
              __VA_ARGS__)

KASSAY_ADD(cudaGraphAddNode, const cudaGraphEdgeData* edges, size_t count,
           cudaGraphNodeParams* parameters);
KASSAY_ADD(cudaGraphAddEmptyNode, size_t count);
KASSAY_ADD(cudaGraphAddKernelNode, size_t count, const cudaKernelNodeParams* kernel);
KASSAY_ADD(cudaGraphAddMemcpyNode, size_t count, const cudaMemcpy3DParms* copy);
KASSAY_ADD(cudaGraphAddMemcpyNode1D, size_t count, void* target, const void* source, size_t bytes,
           cudaMemcpyKind kind);
KASSAY_ADD(cudaGraphAddMemsetNode, size_t count, const cudaMemsetParams* fill);
KASSAY_ADD(cudaGraphAddHostNode, size_t count, const cudaHostNodeParams* host);
KASSAY_ADD(cudaGraphAddChildGraphNode, size_t count, cudaGraph_t child);
KASSAY_ADD(cudaGraphAddEventRecordNode, size_t count, cudaEvent_t event);
KASSAY_ADD(cudaGraphAddEventWaitNode, size_t count, cudaEvent_t event);
KASSAY_ADD(cudaGraphAddMemAllocNode, size_t count, cudaMemAllocNodeParams* allocation);
KASSAY_ADD(cudaGraphAddMemFreeNode, size_t count, void* pointer);

#undef KASSAY_ADD

/// Declares the calls that change a node: in its graph, and in an executable made from that.
#define KASSAY_SETTERS(name, ...)                                  \
  KASSAY_CALL(cudaGraph##name, cudaGraphNode_t node, __VA_ARGS__); \
  KASSAY_CALL(cudaGraphExec##name, cudaGraphExec_t executable, cudaGraphNode_t node, __VA_ARGS__)

KASSAY_SETTERS(NodeSetParams, cudaGraphNodeParams* parameters);
KASSAY_SETTERS(KernelNodeSetParams, const cudaKernelNodeParams* kernel);
KASSAY_SETTERS(MemcpyNodeSetParams, const cudaMemcpy3DParms* copy);
KASSAY_SETTERS(MemcpyNodeSetParams1D, void* target, const void* source, size_t bytes,
               cudaMemcpyKind kind);
KASSAY_SETTERS(MemsetNodeSetParams, const cudaMemsetParams* fill);
KASSAY_SETTERS(HostNodeSetParams, const cudaHostNodeParams* host);

#undef KASSAY_SETTERS

KASSAY_CALL(cudaGraphNodeGetType, cudaGraphNode_t node, cudaGraphNodeType* type);
KASSAY_CALL(cudaGraphChildGraphNodeGetGraph, cudaGraphNode_t node, cudaGraph_t* graph);
KASSAY_CALL(cudaGraphConditionalHandleCreate, cudaGraphConditionalHandle* condition,
            cudaGraph_t graph, unsigned first_value KASSAY_DEFAULT(0),
            unsigned flags KASSAY_DEFAULT(0));
KASSAY_FUNCTION(__device__ void, cudaGraphSetConditional, cudaGraphConditionalHandle condition,
                unsigned value);

// Executables.

enum cudaGraphInstantiateFlags {
  cudaGraphInstantiateFlagAutoFreeOnLaunch = 1,
  cudaGraphInstantiateFlagUpload = 2,
  cudaGraphInstantiateFlagDeviceLaunch = 4,
  cudaGraphInstantiateFlagUseNodePriority = 8,
};

typedef enum cudaGraphExecUpdateResult {
  cudaGraphExecUpdateSuccess = 0,
  cudaGraphExecUpdateError = 1,
  cudaGraphExecUpdateErrorTopologyChanged = 2,
  cudaGraphExecUpdateErrorNodeTypeChanged = 3,
  cudaGraphExecUpdateErrorFunctionChanged = 4,
  cudaGraphExecUpdateErrorParametersChanged = 5,
  cudaGraphExecUpdateErrorNotSupported = 6,
  cudaGraphExecUpdateErrorUnsupportedFunctionChange = 7,
  cudaGraphExecUpdateErrorAttributesChanged = 8,
} cudaGraphExecUpdateResult;

typedef struct cudaGraphExecUpdateResultInfo_st {
  cudaGraphExecUpdateResult result;
  cudaGraphNode_t errorNode, errorFromNode;
} cudaGraphExecUpdateResultInfo;

typedef enum cudaGraphMemAttributeType {
  cudaGraphMemAttrUsedMemCurrent = 0,
  cudaGraphMemAttrUsedMemHigh = 1,
  cudaGraphMemAttrReservedMemCurrent = 2,
  cudaGraphMemAttrReservedMemHigh = 3,
} cudaGraphMemAttributeType;

KASSAY_CALL(cudaGraphInstantiate, cudaGraphExec_t* executable, cudaGraph_t graph,
            unsigned long long flags KASSAY_DEFAULT(0));
KASSAY_CALL(cudaGraphInstantiateWithFlags, cudaGraphExec_t* executable, cudaGraph_t graph,
            unsigned long long flags KASSAY_DEFAULT(0));
KASSAY_CALL(cudaGraphExecUpdate, cudaGraphExec_t executable, cudaGraph_t graph,
            cudaGraphExecUpdateResultInfo* info);
KASSAY_CALL(cudaGraphNodeSetEnabled, cudaGraphExec_t executable, cudaGraphNode_t node,
            unsigned is_enabled);
KASSAY_CALL(cudaGraphNodeGetEnabled, cudaGraphExec_t executable, cudaGraphNode_t node,
            unsigned* is_enabled);
KASSAY_CALL(cudaGraphUpload, cudaGraphExec_t executable, cudaStream_t stream);
KASSAY_CALL(cudaGraphLaunch, cudaGraphExec_t executable, cudaStream_t stream);
KASSAY_CALL(cudaGraphExecDestroy, cudaGraphExec_t executable);
KASSAY_CALL(cudaDeviceGetGraphMemAttribute, int device, cudaGraphMemAttributeType attribute,
            void* value);
KASSAY_CALL(cudaDeviceGraphMemTrim, int device);
