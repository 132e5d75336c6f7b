// EXPECT for device code. The kernel ends at a failure, which verdict() then learns of.
#pragma once

#include "expect.cuh"

#define CHECK(...) check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __LINE__)

__device__ inline void check(bool holds, const char* text, int line) {
  if (holds) return;
  printf("line %d: expected %s\n", line, text);
  __trap();
}
