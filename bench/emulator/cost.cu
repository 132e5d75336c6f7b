// Measures what the emulator's checks cost. Build it with kassay-nvcc.
#include <sys/resource.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

namespace {

constexpr int tile = 16, block = 256;

template <class T>
__global__ void add(const T* a, const T* b, T* sum, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) sum[i] = a[i] + b[i];
}

__global__ void multiply(const float* a, const float* b, float* product, int size) {
  __shared__ float rows[tile][tile], columns[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * tile + y, column = blockIdx.x * tile + x;
  float sum = 0;
  for (int start = 0; start < size; start += tile) {
    rows[y][x] = a[row * size + start + x];
    columns[y][x] = b[(start + y) * size + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += rows[y][k] * columns[k][x];
    __syncthreads();
  }
  product[row * size + column] = sum;
}

__global__ void reduce(const float* values, float* sums) {
  __shared__ float part[block];
  part[threadIdx.x] = values[blockIdx.x * block + threadIdx.x];
  for (unsigned half = block / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = part[0];
}

__global__ void smooth(const float* in, float* out, int size) {
  const int i = (blockIdx.x + 1) * size + 1;
  for (int j = i + threadIdx.x; j < i + size - 2; j += blockDim.x) {
    out[j] = in[j - size] + in[j - 1] + in[j] + in[j + 1] + in[j + size];
  }
}

__global__ void count(const unsigned* values, unsigned* bins) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&bins[(values[i] + i) * 2654435761U >> 22], 1);
}

template <class T>
T* zeros(std::size_t count) {
  T* data = nullptr;
  cudaMalloc(&data, count * sizeof(T));
  cudaMemset(data, 0, count * sizeof(T));
  return data;
}

/// Times the launches and the wait for them.
template <class Launch>
void measure(const char* name, double accesses, int launches, Launch launch) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < launches; ++i) launch();
  if (cudaDeviceSynchronize() != cudaSuccess) std::exit(1);
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%-28s %7.1f million accesses a second, peak memory so far %5ld MB\n", name,
              launches * accesses / time.count() / 1e6, usage.ru_maxrss / 1024);
}

template <class T>
void add_400_megabytes(const char* name) {
  constexpr int count = 400'000'000 / 3 / sizeof(T) + 1;
  T *const a = zeros<T>(count), *const b = zeros<T>(count), *const sum = zeros<T>(count);
  measure(name, 3.0 * count, 1, [&] { add<<<count / block + 1, block>>>(a, b, sum, count); });
  for (T* data : {a, b, sum}) cudaFree(data);
}

}  // namespace

int main() {
  constexpr int size = 512, count_of_each = size * size;
  float *const a = zeros<float>(count_of_each), *const b = zeros<float>(count_of_each);
  float* const out = zeros<float>(count_of_each);
  auto *const values = zeros<unsigned>(count_of_each), *const bins = zeros<unsigned>(1024);
  constexpr int blocks = count_of_each / block;
  measure("vector sum", 3.0 * count_of_each, 40,
          [&] { add<<<blocks, block>>>(a, b, out, count_of_each); });
  measure("stencil", 6.0 * (size - 2) * (size - 2), 40,
          [&] { smooth<<<size - 2, 128>>>(a, out, size); });
  measure("tiled matrix product", (1 + (4.0 + 2 * tile) * size / tile) * count_of_each, 1,
          [&] { multiply<<<dim3(size / tile, size / tile), dim3(tile, tile)>>>(a, b, out, size); });
  measure("tree reduction", (2.0 * block + 3 * (block - 1) + 2) * blocks, 10,
          [&] { reduce<<<blocks, block>>>(a, out); });
  measure("histogram", 2.0 * count_of_each, 20, [&] { count<<<blocks, block>>>(values, bins); });
  add_400_megabytes<float>("vector sum, 400 MB of floats");
  add_400_megabytes<char>("vector sum, 400 MB of bytes");
}
