// NVTX's plain ranges and marks, which do nothing here.
#pragma once

inline namespace kassay_emulated {

inline int nvtxRangePushA(const char* /*name*/) { return 0; }
inline int nvtxRangePush(const char* /*name*/) { return 0; }
inline int nvtxRangePop() { return 0; }
inline void nvtxMarkA(const char* /*text*/) {}

}  // namespace kassay_emulated
