// cuFFT, cuBLAS and cuRAND, on problems whose answers are known.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cufftXt.h>
#include <curand_kernel.h>

#include <cmath>

#include "expect.cuh"

using Floats = std::vector<float>;
using Words = std::vector<unsigned>;

template <class T>
bool is_near(const std::vector<T>& values, const std::vector<double>& expected) {
  bool is_near = values.size() == expected.size();
  for (size_t i = 0; is_near && i < values.size(); ++i)
    is_near = std::abs(values[i] - expected[i]) <= 1e-5 * (1 + std::abs(expected[i]));
  return is_near;
}

void real_transforms() {
  cufftHandle forward, inverse;
  EXPECT_OK(cufftPlan1d(&forward, 4, CUFFT_R2C, 2));
  const Array<float> signals({1, 2, 3, 4, 0, 1, 0, 0}), spectra(12);
  EXPECT_OK(cufftExecR2C(forward, signals.data(), reinterpret_cast<cufftComplex*>(spectra.data())));
  EXPECT(is_near(spectra.values(), {10, 0, -2, 2, -2, 0, 1, 0, 0, -1, -1, 0}));
  EXPECT_OK(cufftDestroy(forward));

  // In place, each row of three is padded to four.
  const Array<double> image({1, 2, 3, 0, 4, 5, 6, 0});
  auto* const spectrum = reinterpret_cast<cufftDoubleComplex*>(image.data());
  size_t bytes = 0;
  EXPECT_OK(cufftCreate(&forward));
  EXPECT_OK(cufftSetAutoAllocation(forward, 0));
  EXPECT_OK(cufftMakePlan2d(forward, 2, 3, CUFFT_D2Z, &bytes));
  const Array<char> area(bytes + 1);
  EXPECT_OK(cufftSetWorkArea(forward, area.data()));
  EXPECT_OK(cufftExecD2Z(forward, image.data(), spectrum));
  EXPECT(is_near(image.values(), {21, 0, -3, std::sqrt(3), -9, 0, 0, 0}));
  EXPECT_OK(cufftPlan2d(&inverse, 2, 3, CUFFT_Z2D));
  const Array<double> back(6);
  EXPECT_OK(cufftExecZ2D(inverse, spectrum, back.data()));
  EXPECT(is_near(back.values(), {6, 12, 18, 24, 30, 36}));
  EXPECT_OK(cufftDestroy(forward));
  EXPECT_OK(cufftDestroy(inverse));
}

/// It starts with rows on each device, and ends with columns.
void transform_across_devices() {
  int count = 0, devices[] = {0, 1};
  if (cudaGetDeviceCount(&count) != cudaSuccess || count < 2) return;
  constexpr int n = 32;
  std::vector<cufftComplex> host(n * n);
  for (int i = 0; i < n * n; ++i) host[i].x = (i / n + i % n) % 2 == 0 ? 1 : -1;
  cufftHandle plan;
  size_t bytes[2];
  cudaLibXtDesc* data = nullptr;
  EXPECT_OK(cufftCreate(&plan));
  EXPECT_OK(cufftXtSetGPUs(plan, 2, devices));
  EXPECT_OK(cufftMakePlan2d(plan, n, n, CUFFT_C2C, bytes));
  EXPECT_OK(cufftXtMalloc(plan, &data, CUFFT_XT_FORMAT_INPLACE));
  EXPECT_OK(cufftXtMemcpy(plan, data, host.data(), CUFFT_COPY_HOST_TO_DEVICE));
  EXPECT_OK(cufftXtExecDescriptorC2C(plan, data, data, CUFFT_FORWARD));
  EXPECT_OK(cufftXtMemcpy(plan, host.data(), data, CUFFT_COPY_DEVICE_TO_HOST));
  EXPECT(is_near(Floats{host[0].x, host[n / 2 * n + n / 2].x}, {0, n * n}));
  EXPECT_OK(cudaMemcpy(host.data(), data->descriptor->data[1], sizeof host[0] * n * n / 2,
                       cudaMemcpyDefault));
  EXPECT(is_near(Floats{host[0].x, host[n / 2 * n / 2].x}, {0, n * n}));
  EXPECT_OK(cufftXtFree(data));
  EXPECT_OK(cufftDestroy(plan));
}

const float zero = 0, one = 1, two = 2;
const cublasOperation_t plain = CUBLAS_OP_N;

void vectors(cublasHandle_t blas) {
  const Array<float> x({3, 9, -4}), y({1, 2});
  float result = 0;
  int place = 0;
  EXPECT_OK(cublasSnrm2(blas, 2, x.data(), 2, &result));
  EXPECT(result == 5);
  EXPECT_OK(cublasSasum(blas, 3, x.data(), 1, &result));
  EXPECT(result == 16);
  EXPECT_OK(cublasIsamax(blas, 2, x.data(), 2, &place));
  EXPECT(place == 2);
  EXPECT_OK(cublasSaxpy(blas, 2, &two, x.data(), -2, y.data(), 1));
  EXPECT(y.values() == Floats{-7, 8});
  EXPECT_OK(cublasSrot(blas, 1, y.data(), 1, y.data() + 1, 1, &one, &two));
  EXPECT(y.values() == Floats{9, 22});
  EXPECT_OK(cublasSswap(blas, 1, y.data(), 1, y.data() + 1, 1));

  // The dot product stays on the device, where it scales y.
  const Array<float> factor(1);
  EXPECT_OK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
  EXPECT_OK(cublasSdot(blas, 2, x.data(), 2, y.data(), 1, factor.data()));
  EXPECT_OK(cublasSscal(blas, 2, factor.data(), y.data(), 1));
  EXPECT_OK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_HOST));
  Floats spaced(3);
  EXPECT_OK(cublasGetVector(2, sizeof(float), y.data(), 1, spaced.data(), 2));
  EXPECT(spaced == Floats{660, 0, 270});

  const Array<cuComplex> z({{1, 2}, {3, 4}});
  cuComplex product;
  EXPECT_OK(cublasCdotc(blas, 1, z.data(), 1, z.data() + 1, 1, &product));
  EXPECT(product.x == 11 && product.y == -2);
}

void matrices(cublasHandle_t blas) {
  const Array<float> a({1, 2, 3, 4}), b({5, 6, 7, 8}), c(4), v(2);  // By columns.
  EXPECT_OK(
      cublasSgemv(blas, CUBLAS_OP_T, 2, 2, &one, a.data(), 2, b.data(), 1, &zero, v.data(), 1));
  EXPECT(v.values() == Floats{17, 39});
  EXPECT_OK(cublasSger(blas, 2, 2, &one, a.data(), 1, b.data(), 2, c.data(), 2));
  EXPECT(c.values() == Floats{5, 10, 7, 14});
  EXPECT_OK(cublasSsyrk(blas, CUBLAS_FILL_MODE_UPPER, plain, 2, 2, &one, a.data(), 2, &zero,
                        c.data(), 2));
  EXPECT(c.values() == Floats{10, 10, 14, 20});
  EXPECT_OK(cublasSsymm(blas, CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_LOWER, 2, 2, &one, a.data(), 2,
                        b.data(), 2, &zero, c.data(), 2));
  EXPECT(c.values() == Floats{19, 22, 38, 44});
  EXPECT_OK(cublasSgeam(blas, CUBLAS_OP_T, plain, 2, 2, &two, a.data(), 2, &one, b.data(), 2,
                        c.data(), 2));
  EXPECT(c.values() == Floats{7, 12, 11, 16});
  EXPECT_OK(cublasSdgmm(blas, CUBLAS_SIDE_RIGHT, 2, 2, a.data(), 2, b.data(), 1, c.data(), 2));
  EXPECT(c.values() == Floats{5, 10, 18, 24});
  EXPECT_OK(cublasStrsm(blas, CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_T,
                        CUBLAS_DIAG_NON_UNIT, 2, 2, &two, a.data(), 2, c.data(), 2));
  EXPECT(c.values() == Floats{10, 20, 4, 2});
  EXPECT_OK(cublasStrsv(blas, CUBLAS_FILL_MODE_UPPER, plain, CUBLAS_DIAG_UNIT, 2, a.data(), 2,
                        v.data(), 1));
  EXPECT(v.values() == Floats{-100, 39});
  EXPECT(cublasSgemm(blas, plain, plain, 2, 2, 2, &one, a.data(), 1, b.data(), 2, &zero, c.data(),
                     2) == CUBLAS_STATUS_INVALID_VALUE);

  struct Entry {
    float* matrix;
  };
  const Array<Entry> entries({{a.data()}, {b.data()}, {c.data()}});
  auto* const list = reinterpret_cast<float**>(entries.data());
  EXPECT_OK(cublasSgemmBatched(blas, plain, plain, 2, 2, 2, &one, list, 2, list + 1, 2, &zero,
                               list + 2, 2, 1));
  EXPECT(c.values() == Floats{23, 34, 31, 46});
  const Array<int> pivots(2), info(std::vector{-1});
  EXPECT_OK(cublasSgetrfBatched(blas, 2, list, 2, pivots.data(), info.data(), 1));
  EXPECT(a.values() == Floats{2, 0.5F, 4, 1} && pivots.values() == std::vector{2, 2});
  EXPECT_OK(cublasSgetriBatched(blas, 2, list, 2, pivots.data(), list + 2, 2, info.data(), 1));
  EXPECT(c.values() == Floats{-2, 1, 1.5F, -0.5F} && info.values()[0] == 0);
}

/// Large enough to span the tiles in which the emulator multiplies, and their remainders.
void product_of_halves(cublasHandle_t blas) {
  const int m = 515, n = 2, k = 71;
  std::vector<__half> a(m * k), b(k * n);
  Floats expected(m * n);
  for (int i = 0; i < m * k; ++i) a[i] = i % 7;
  for (int i = 0; i < k * n; ++i) b[i] = i % 5;
  for (int i = 0; i < m * n; ++i) {
    for (int l = 0; l < k; ++l) expected[i] += (i % m + l * m) % 7 * ((l + i / m * k) % 5);
  }
  const Array<__half> left(a), right(b);
  const Array<float> product(m * n);
  EXPECT_OK(cublasGemmEx(blas, plain, plain, m, n, k, &one, left.data(), CUDA_R_16F, m,
                         right.data(), CUDA_R_16F, k, &zero, product.data(), CUDA_R_32F, m,
                         CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  EXPECT(product.values() == expected);
}

void product_with_epilogue() {
  const Array<float> a({1, 2, 3, 4}), b({5, 6, 7, 8}), bias({-20, -30}), d(4);
  cublasLtHandle_t handle;
  cublasLtMatmulDesc_t product;
  cublasLtMatrixLayout_t square;
  const cublasOperation_t transposed = CUBLAS_OP_T;
  const cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_RELU_BIAS;
  const void* const bias_at = bias.data();
  EXPECT_OK(cublasLtCreate(&handle));
  EXPECT_OK(cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  EXPECT_OK(cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_TRANSA, &transposed,
                                           sizeof transposed));
  EXPECT_OK(cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue,
                                           sizeof epilogue));
  EXPECT_OK(cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_BIAS_POINTER,
                                           static_cast<const void*>(&bias_at), sizeof bias_at));
  EXPECT_OK(cublasLtMatrixLayoutCreate(&square, CUDA_R_32F, 2, 2, 2));
  EXPECT_OK(cublasLtMatmul(handle, product, &one, a.data(), square, b.data(), square, &zero,
                           d.data(), square, d.data(), square, nullptr, nullptr, 0, nullptr));
  EXPECT(d.values() == Floats{0, 9, 3, 23});
  EXPECT_OK(cublasLtMatrixLayoutDestroy(square));
  EXPECT_OK(cublasLtMatmulDescDestroy(product));
  EXPECT_OK(cublasLtDestroy(handle));
}

constexpr unsigned long long seed = 0x1234567890;

template <class State>
__global__ void draw(unsigned* word, double* reals) {
  State state;
  curand_init(seed, 77, 1001, &state);
  *word = curand(&state);
  reals[0] = curand_uniform(&state);
  reals[1] = curand_uniform_double(&state);
  reals[2] = curand_normal(&state);
  reals[3] = curand_normal(&state);
  reals[4] = curand_normal_double(&state);
}

template <class State>
bool draws(unsigned expected_word, const std::vector<double>& expected_reals) {
  const Array<unsigned> word(1);
  const Array<double> reals(5);
  draw<State><<<1, 1>>>(word.data(), reals.data());
  return word.values()[0] == expected_word && is_near(reals.values(), expected_reals);
}

/// The first and last of many words, from a generator with an offset.
Words generated(curandRngType_t type) {
  curandGenerator_t generator;
  const Array<unsigned> words(10000);
  EXPECT_OK(curandCreateGenerator(&generator, type));
  EXPECT_OK(type == CURAND_RNG_QUASI_SOBOL32
                ? curandSetQuasiRandomGeneratorDimensions(generator, 100)
                : curandSetPseudoRandomGeneratorSeed(generator, seed));
  EXPECT_OK(curandSetGeneratorOffset(generator, 5001));
  EXPECT_OK(curandGenerate(generator, words.data(), 10000));
  const Words values = words.values();
  EXPECT_OK(curandDestroyGenerator(generator));
  return {values.front(), values.back()};
}

/// The expected numbers are from cuRAND 10.4's own generators, run on a host.
void random_numbers() {
  EXPECT(
      draws<curandStateXORWOW>(922439551, {0.1354409, 0.1914182, -0.3788714, 2.414353, 1.222924}));
  EXPECT(
      draws<curandStateMRG32k3a>(829465781, {0.389257, 0.685354, -0.833147, 0.607402, 0.2870684}));
  EXPECT(draws<curandStatePhilox4_32_10>(2904908051,
                                         {0.1951198, 0.05606873, -1.215123, 0.196667, -1.244992}));
  EXPECT(generated(CURAND_RNG_PSEUDO_XORWOW) == Words{519194117, 4234408594});
  EXPECT(generated(CURAND_RNG_PSEUDO_MRG32K3A) == Words{446575730, 1349078503});
  EXPECT(generated(CURAND_RNG_PSEUDO_PHILOX4_32_10) == Words{2806276457, 1205048429});
  EXPECT(generated(CURAND_RNG_QUASI_SOBOL32) == Words{2992111616, 4073193472});
}

int main() {
  require_device();
  real_transforms();
  transform_across_devices();
  cublasHandle_t blas;
  EXPECT_OK(cublasCreate(&blas));
  vectors(blas);
  matrices(blas);
  product_of_halves(blas);
  EXPECT_OK(cublasDestroy(blas));
  product_with_epilogue();
  random_numbers();
  return verdict();
}
