// Kernels that hand back a value which CUDA leaves undefined.
#include "tests/faults/device_array.cuh"

namespace kassay::programs {

using testing::DeviceArray;

namespace {

template <class A, class B>
struct Pair {
  A first;
  B second;
};

__device__ int element_of_unset_array(unsigned i) {
  int table[2][3];
  table[0][0] = 5;
  return table[1][i];
}

__global__ void fetch_undefined(int* out) {
  int set = 5, scalar, *pointer;
  Pair<double, int> pair;
  if (threadIdx.x > 1) scalar = pair.second = set;
  pointer = out;
  const int shuffled = __shfl_down_sync(0b11, 5, 1);
  if (threadIdx.x == 0) return;
  __shared__ int slot;
  for (const int value :
       {scalar, pair.second, element_of_unset_array(threadIdx.x), shuffled, atomicExch(&slot, 5)}) {
    *pointer++ = value;
  }
}

constexpr int three = 3;
__device__ int products[] = {three * three, 1};

/// Each statement looks somewhat like the declaration of an unset variable.
__global__ void keep_set_values(int* out) {
  struct Local {
    int member;
  };
  struct Preset {
    int member = 1;
  };
  struct Unique {
    Unique() = default;
    Unique(const Unique&) = delete;
  };
  Preset preset;
  Unique unique;
  static_cast<void>(unique);
  int a = 2, b = 3;
  const int c = Pair<int, int>{a, b}.second, d = 4;
  Local local{5};
  a *= b;
  if (a < b) {
    a = 0;
  } else
    b = a;
  *out = preset.member + a + b + c + d + local.member + products[0];
}

__global__ void read_unwritten(int* out) {
  __shared__ int shared[2];
  shared[0] = 5;
  out[0] = shared[blockDim.x];
  out[1] = out[2];
}

}  // namespace

std::vector<int> undefined_values() {
  const DeviceArray<int> out(7);
  fetch_undefined<<<1, 2>>>(out);
  return out.to_host();
}

int sum_of_set_values() {
  const DeviceArray<int> out(1);
  keep_set_values<<<1, 1>>>(out);
  return out.to_host()[0];
}

std::vector<int> unwritten_values() {
  const DeviceArray<int> out(3);
  read_unwritten<<<1, 1>>>(out);
  return out.to_host();
}

}  // namespace kassay::programs
