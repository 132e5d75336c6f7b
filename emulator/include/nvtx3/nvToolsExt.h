// NVTX's ranges, marks and names, which do nothing here.
#pragma once
#define NVTX_VERSION 3

#include <stddef.h>
#include <stdint.h>

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;

enum { NVTX_COLOR_UNKNOWN = 0, NVTX_COLOR_ARGB = 1 };
enum { NVTX_MESSAGE_UNKNOWN = 0, NVTX_MESSAGE_TYPE_ASCII = 1, NVTX_MESSAGE_TYPE_UNICODE = 2 };

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
  } payload;
  int32_t messageType;
  union {
    const char* ascii;
    const wchar_t* unicode;
  } message;
} nvtxEventAttributes_t;

#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define KASSAY_NOTHING(Result, name, ...) \
  static __inline__ Result name(__VA_ARGS__) { return (Result)0; }
#define KASSAY_IGNORED(name, ...) \
  static __inline__ void name(__VA_ARGS__) {}

KASSAY_IGNORED(nvtxMarkA, const char* text)
KASSAY_IGNORED(nvtxMarkEx, const nvtxEventAttributes_t* event)
KASSAY_NOTHING(int, nvtxRangePushA, const char* name)
KASSAY_NOTHING(int, nvtxRangePushEx, const nvtxEventAttributes_t* event)
KASSAY_NOTHING(int, nvtxRangePop, void)
KASSAY_NOTHING(nvtxRangeId_t, nvtxRangeStartA, const char* name)
KASSAY_NOTHING(nvtxRangeId_t, nvtxRangeStartEx, const nvtxEventAttributes_t* event)
KASSAY_IGNORED(nvtxRangeEnd, nvtxRangeId_t range)
KASSAY_NOTHING(nvtxDomainHandle_t, nvtxDomainCreateA, const char* name)
KASSAY_NOTHING(int, nvtxDomainRangePushEx, nvtxDomainHandle_t domain,
               const nvtxEventAttributes_t* event)
KASSAY_NOTHING(int, nvtxDomainRangePop, nvtxDomainHandle_t domain)
KASSAY_IGNORED(nvtxDomainDestroy, nvtxDomainHandle_t domain)
KASSAY_IGNORED(nvtxNameCategoryA, uint32_t category, const char* name)
KASSAY_IGNORED(nvtxNameOsThreadA, uint32_t thread, const char* name)
KASSAY_IGNORED(nvtxNameCudaDeviceA, int device, const char* name)
struct CUstream_st;
struct CUevent_st;
KASSAY_IGNORED(nvtxNameCudaStreamA, struct CUstream_st* stream, const char* name)
KASSAY_IGNORED(nvtxNameCudaEventA, struct CUevent_st* event, const char* name)

#undef KASSAY_IGNORED
#undef KASSAY_NOTHING
#pragma GCC diagnostic pop

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
