// NVTX's plain ranges and marks, which do nothing here.
#pragma once

static __inline__ int nvtxRangePushA(const char* name) {
  (void)name;
  return 0;
}
static __inline__ int nvtxRangePush(const char* name) {
  (void)name;
  return 0;
}
static __inline__ int nvtxRangePop(void) { return 0; }
static __inline__ void nvtxMarkA(const char* text) { (void)text; }
