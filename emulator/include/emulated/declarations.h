// How the headers that C and C++ share declare their functions.
#pragma once

#include "keywords.hpp"

#ifdef __cplusplus
#define KASSAY_C_LINKAGE extern "C"
#define KASSAY_DEFAULT(value) = value
#define KASSAY_PURE static constexpr
#define KASSAY_VALUE(Type, ...) \
  Type { __VA_ARGS__ }
#else
#define KASSAY_C_LINKAGE extern
#define KASSAY_DEFAULT(value)
#define KASSAY_PURE static __inline__
#define KASSAY_VALUE(Type, ...) \
  (Type) { __VA_ARGS__ }
#endif

/// Its symbol has a prefix, since the real library may be in the same program.
#define KASSAY_FUNCTION(Result, name, ...) \
  KASSAY_C_LINKAGE Result name(__VA_ARGS__) __asm__("kassay_" #name)

#ifdef __CUDA__  // clang-tidy must be told that device code can call the runtime too.
#define KASSAY_CALL(name, ...) KASSAY_FUNCTION(__host__ __device__ cudaError_t, name, __VA_ARGS__)
#else
#define KASSAY_CALL(name, ...) KASSAY_FUNCTION(cudaError_t, name, __VA_ARGS__)
#endif

/// Reports that the emulator does not support this call, and ends the program.
KASSAY_C_LINKAGE __attribute__((noreturn)) void kassay_refuse_call(const char* name);

/// Lets a program build with a call that it may never reach, whatever its arguments are.
#ifdef __cplusplus
#define KASSAY_REFUSED(Result, name)        \
  template <class... Arguments>             \
  static Result name(const Arguments&...) { \
    kassay_refuse_call(#name);              \
  }
#else
#define KASSAY_REFUSED(Result, name) \
  static __inline__ Result name() { kassay_refuse_call(#name); }
#endif
