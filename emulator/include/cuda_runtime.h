// The supported part of CUDA, forced into every emulated file as nvcc forces its own.
#pragma once
#define __CUDA_RUNTIME_H__

// Tells clang-tidy that device code may call the C library, but not the C++ that <math.h> includes.
#ifdef __CUDA__
#include <array>
#include <new>
#pragma clang force_cuda_host_device begin
#endif
// First, because the rewriter turns the standard library's built-in copies into calls of these.
#include <string.h>

// As nvcc does.
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#ifdef __CUDA__
#pragma clang force_cuda_host_device end
#endif

#include "cuda_runtime_api.h"

#ifdef __CUDACC__
#include "emulated/atomics.hpp"
#include "emulated/cooperation.hpp"
#include "emulated/intrinsics.hpp"
#include "emulated/kernel.hpp"
#include "emulated/lanes.hpp"
#include "emulated/loads.hpp"
#include "emulated/maths.hpp"
#include "emulated/ptx.hpp"
#include "emulated/saturation.hpp"
#include "emulated/synchronisation.hpp"
#include "emulated/undefined.hpp"
#endif

#ifdef __cplusplus

namespace kassay {
namespace emulator {

template <class T>
void** untyped(T** pointer) {
  return (void**)pointer;
}

void* device_copy_of(const void* symbol);

template <class T>
char* address_in(const T& symbol, size_t offset = 0) {
  const void* const shadow = const_cast<char*>(&reinterpret_cast<const volatile char&>(symbol));
  return static_cast<char*>(device_copy_of(shadow)) + offset;
}

}  // namespace emulator
}  // namespace kassay

template <class T>
static inline cudaError_t cudaMalloc(T** pointer, size_t bytes) {
  return cudaMalloc(kassay::emulator::untyped(pointer), bytes);
}
template <class T>
static inline cudaError_t cudaMallocAsync(T** pointer, size_t bytes, cudaStream_t stream) {
  return cudaMallocAsync(kassay::emulator::untyped(pointer), bytes, stream);
}
template <class T>
static inline cudaError_t cudaMallocPitch(T** pointer, size_t* pitch, size_t width, size_t height) {
  return cudaMallocPitch(kassay::emulator::untyped(pointer), pitch, width, height);
}
template <class T>
static inline cudaError_t cudaMallocManaged(T** pointer, size_t bytes,
                                            unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged(kassay::emulator::untyped(pointer), bytes, flags);
}
template <class T>
static inline cudaError_t cudaMallocHost(T** pointer, size_t bytes, unsigned flags = 0) {
  return cudaHostAlloc(kassay::emulator::untyped(pointer), bytes, flags);
}
template <class T>
static inline cudaError_t cudaHostAlloc(T** pointer, size_t bytes, unsigned flags) {
  return cudaHostAlloc(kassay::emulator::untyped(pointer), bytes, flags);
}
template <class T>
static inline cudaError_t cudaHostGetDevicePointer(T** device, void* host, unsigned flags) {
  return cudaHostGetDevicePointer(kassay::emulator::untyped(device), host, flags);
}

template <class T>
static inline cudaError_t cudaGetSymbolAddress(void** pointer, const T& symbol) {
  *pointer = kassay::emulator::address_in(symbol);
  return cudaSuccess;
}
template <class T>
static inline cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* source, size_t bytes,
                                             size_t offset = 0,
                                             cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpy(kassay::emulator::address_in(symbol, offset), source, bytes, kind);
}
template <class T>
static inline cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* source, size_t bytes,
                                                  size_t offset = 0,
                                                  cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                                  cudaStream_t stream = nullptr) {
  return cudaMemcpyAsync(kassay::emulator::address_in(symbol, offset), source, bytes, kind, stream);
}
template <class T>
static inline cudaError_t cudaMemcpyFromSymbol(void* target, const T& symbol, size_t bytes,
                                               size_t offset = 0,
                                               cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpy(target, kassay::emulator::address_in(symbol, offset), bytes, kind);
}
template <class T>
static inline cudaError_t cudaMemcpyFromSymbolAsync(void* target, const T& symbol, size_t bytes,
                                                    size_t offset = 0,
                                                    cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                                    cudaStream_t stream = nullptr) {
  return cudaMemcpyAsync(target, kassay::emulator::address_in(symbol, offset), bytes, kind, stream);
}

template <class T>
static inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, T* kernel) {
  return cudaFuncGetAttributes(attributes, reinterpret_cast<const void*>(kernel));
}
template <class T>
static inline cudaError_t cudaFuncSetAttribute(T* kernel, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel), attribute, value);
}
template <class T>
static inline cudaError_t cudaFuncSetCacheConfig(T* /*kernel*/, cudaFuncCache /*preference*/) {
  return cudaSuccess;
}
template <class T>
static inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, T* kernel,
                                                                        int threads,
                                                                        size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      blocks, reinterpret_cast<const void*>(kernel), threads, shared_bytes);
}
template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int* grid, int* threads, T* kernel,
                                                             size_t shared_bytes = 0,
                                                             int most_threads = 0) {
  cudaFuncAttributes attributes{};
  int multiprocessors = 0;
  cudaFuncGetAttributes(&attributes, kernel);
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  const bool is_limited = most_threads > 0 && most_threads < attributes.maxThreadsPerBlock;
  *threads = is_limited ? most_threads : attributes.maxThreadsPerBlock;
  const cudaError_t status =
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(grid, kernel, *threads, shared_bytes);
  *grid *= multiprocessors;
  return status;
}

static inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
  return cudaEventCreateWithFlags(event, flags);
}
static inline cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable,
                                                        cudaGraph_t graph,
                                                        unsigned long long flags = 0) {
  return cudaGraphInstantiate(executable, graph, flags);
}
static inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                               cudaGraphNode_t* /*error*/, char* /*log*/,
                                               size_t /*size*/) {
  return cudaGraphInstantiate(executable, graph);
}
static inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                              cudaGraphNode_t* error,
                                              cudaGraphExecUpdateResult* result) {
  cudaGraphExecUpdateResultInfo info{};
  const cudaError_t status = cudaGraphExecUpdate(executable, graph, &info);
  if (error != nullptr) *error = info.errorNode;
  if (result != nullptr) *result = info.result;
  return status;
}

#endif
