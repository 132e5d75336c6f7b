// The supported part of CUDA, forced into every emulated file as nvcc forces its own.
#pragma once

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
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef __CUDA__
#pragma clang force_cuda_host_device end
#endif

#include "cuda_runtime_api.h"
#include "emulated/atomics.hpp"
#include "emulated/kernel.hpp"
#include "emulated/keywords.hpp"
#include "emulated/maths.hpp"
#include "emulated/synchronisation.hpp"
#include "vector_types.h"

inline namespace kassay_emulated {

template <class T>
cudaError_t cudaMalloc(T** pointer, size_t bytes) {
  return cudaMalloc(reinterpret_cast<void**>(const_cast<std::remove_cv_t<T>**>(pointer)), bytes);
}
template <class T>
cudaError_t cudaMallocHost(T** pointer, size_t bytes) {
  return cudaMallocHost(reinterpret_cast<void**>(const_cast<std::remove_cv_t<T>**>(pointer)),
                        bytes);
}
template <class T>
cudaError_t cudaHostAlloc(T** pointer, size_t bytes, unsigned flags) {
  return cudaHostAlloc(reinterpret_cast<void**>(const_cast<std::remove_cv_t<T>**>(pointer)), bytes,
                       flags);
}
template <class T>
cudaError_t cudaHostGetDevicePointer(T** device, void* host, unsigned flags) {
  return cudaHostGetDevicePointer(
      reinterpret_cast<void**>(const_cast<std::remove_cv_t<T>**>(device)), host, flags);
}
template <class T>
cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* source, size_t bytes, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpy(reinterpret_cast<char*>(const_cast<T*>(&symbol)) + offset, source, bytes, kind);
}
template <class T>
cudaError_t cudaMemcpyFromSymbol(void* target, const T& symbol, size_t bytes, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpy(target, reinterpret_cast<const char*>(&symbol) + offset, bytes, kind);
}
template <class T>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, T* kernel) {
  return cudaFuncGetAttributes(attributes, reinterpret_cast<const void*>(kernel));
}
template <class T>
cudaError_t cudaFuncSetAttribute(T* kernel, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel), attribute, value);
}

}  // namespace kassay_emulated
