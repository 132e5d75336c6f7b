// A stand-in for cuBLASLt's product.
#include <cmath>
#include <cstring>
#include <numbers>

#include "emulator/include/cublasLt.h"
#include "emulator/libraries/blas.hpp"
#include "emulator/libraries/library.hpp"

using namespace kassay::emulator;

namespace {

struct Layout {
  cudaDataType type;
  Index rows, columns, leading;
  cublasLtOrder_t order = CUBLASLT_ORDER_COL;
  int count = 1;
  Index stride = 0;

  Batch batch(const char* role, const void* data, cublasOperation_t operation = CUBLAS_OP_N) const {
    const Matrix matrix(role, {data, type}, rows, columns, leading,
                        order == CUBLASLT_ORDER_ROW ? CUBLAS_OP_T : CUBLAS_OP_N);
    return {(operation == CUBLAS_OP_N ? matrix : matrix.transposed())
                .conjugated(operation == CUBLAS_OP_C),
            stride};
  }
};

struct Description {
  cudaDataType scale_type;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasOperation_t transa = CUBLAS_OP_N, transb = CUBLAS_OP_N;
  cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  void *bias = nullptr, *auxiliary = nullptr;
  int bias_type = -1;  ///< By default, that of the result.
  Index auxiliary_leading = 0;
};

struct Nothing {};

using Contexts = Handles<cublasLtHandle_t, Nothing>;
using Preferences = Handles<cublasLtMatmulPreference_t, Nothing>;
using Layouts = Handles<cublasLtMatrixLayout_t, Layout>;
using Descriptions = Handles<cublasLtMatmulDesc_t, Description>;

const Layout& require_layout(cublasLtMatrixLayout_t handle) {
  return require(Layouts::find(handle), "layout");
}

template <class T>
void assign(T& member, const void* value, size_t bytes) {
  if (value == nullptr || bytes != sizeof(T)) throw InvalidValue{};
  std::memcpy(static_cast<void*>(&member), value, bytes);
}

// GELU in its approximation by tanh, and the slope of that.
constexpr double cubic = 0.044715, steepness = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;

double gelu(double x) { return x / 2 * (1 + std::tanh(steepness * (x + cubic * x * x * x))); }

double gelu_slope(double x) {
  const double t = std::tanh(steepness * (x + cubic * x * x * x));
  return (1 + t) / 2 + x / 2 * (1 - t * t) * steepness * (1 + 3 * cubic * x * x);
}

/// What follows a product. Most values of cublasLtEpilogue_t are sums of flags.
class Epilogue {
 public:
  Epilogue(const Description& description, const Matrix& d)
      : kind_(description.epilogue),
        bias_(Matrix::vector(
            "bias",
            {description.bias, description.bias_type < 0
                                   ? d.type()
                                   : static_cast<cudaDataType>(description.bias_type)},
            has(CUBLASLT_EPILOGUE_BIAS)     ? d.rows()
            : has(CUBLASLT_EPILOGUE_BGRADB) ? d.columns()
                                            : 0,
            1)),
        auxiliary_("auxiliary matrix", {description.auxiliary, d.type()}, d.rows(),
                   has(uses_auxiliary) ? d.columns() : 0,
                   has(uses_auxiliary) ? description.auxiliary_leading : d.rows() + 1) {
    constexpr int gradients = 8 | 16 | CUBLASLT_EPILOGUE_BGRADA;
    if ((kind_ & gradients) != 0 || has(CUBLASLT_EPILOGUE_RELU_AUX))
      throw unsupported("epilogue " + std::to_string(kind_));
  }

  void check() const {
    has(CUBLASLT_EPILOGUE_BGRADB) ? bias_.write() : bias_.read();
    has(CUBLASLT_EPILOGUE_DGELU) ? auxiliary_.read() : auxiliary_.write();
  }

  Number operator()(Index i, Index j, Number value) const {
    if (has(CUBLASLT_EPILOGUE_BIAS)) value += bias_(i);
    if (has(CUBLASLT_EPILOGUE_DGELU)) return value * gelu_slope(auxiliary_(i, j).real());
    if (has(uses_auxiliary)) auxiliary_.set(i, j, value);
    if (has(CUBLASLT_EPILOGUE_GELU)) return gelu(value.real());
    return has(CUBLASLT_EPILOGUE_RELU) ? std::max(value.real(), 0.0) : value;
  }

  void take_gradient(const Matrix& b) const {
    for (Index j = 0; has(CUBLASLT_EPILOGUE_BGRADB) && j < b.columns(); ++j) {
      Number sum = 0;
      for (Index l = 0; l < b.rows(); ++l) sum += b(l, j);
      bias_.set(j, 0, sum);
    }
  }

 private:
  static constexpr int uses_auxiliary = 128;

  bool has(int flags) const { return (kind_ & flags) == flags; }

  int kind_;
  Matrix bias_, auxiliary_;
};

void multiply(Number alpha, const Matrix& a, const Matrix& b, Number beta, const Matrix& c,
              const Matrix& d, const Epilogue& epilogue) {
  a.read();
  b.read();
  if (beta != 0.0) c.read();
  epilogue.check();
  d.write();
  const Dense product = product_of(a, b);
  d.for_each([&](Index i, Index j) {
    d.set(i, j, epilogue(i, j, alpha * product(i, j) + (beta != 0.0 ? beta * c(i, j) : 0)));
  });
  epilogue.take_gradient(b);
}

template <class Objects, class Handle>
cublasStatus_t destroy(const char* name, Handle handle) {
  return run_routine(name, [&] { Objects::destroy(handle); });
}

}  // namespace

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  return run_routine(__func__, [&] { *handle = Contexts::create({}); });
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  return destroy_handle<Contexts>(__func__, handle) ? CUBLAS_STATUS_SUCCESS
                                                    : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* product,
                                        cublasComputeType_t /*compute*/, cudaDataType scale_type) {
  return run_routine(__func__, [&] { *product = Descriptions::create({scale_type}); });
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t handle,
                                              cublasLtMatmulDescAttributes_t attribute,
                                              const void* value, size_t bytes) {
  return run_routine(__func__, [&] {
    Description& product = require(Descriptions::find(handle), "description");
    const auto set = [&](auto& member) { assign(member, value, bytes); };
    // clang-format off
    switch (attribute) {
      case CUBLASLT_MATMUL_DESC_SCALE_TYPE: return set(product.scale_type);
      case CUBLASLT_MATMUL_DESC_POINTER_MODE: return set(product.pointer_mode);
      case CUBLASLT_MATMUL_DESC_TRANSA: return set(product.transa);
      case CUBLASLT_MATMUL_DESC_TRANSB: return set(product.transb);
      case CUBLASLT_MATMUL_DESC_EPILOGUE: return set(product.epilogue);
      case CUBLASLT_MATMUL_DESC_BIAS_POINTER: return set(product.bias);
      case CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE: return set(product.bias_type);
      case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER: return set(product.auxiliary);
      case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD: return set(product.auxiliary_leading);
      case CUBLASLT_MATMUL_DESC_COMPUTE_TYPE:
      case CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET:
      case CUBLASLT_MATMUL_DESC_FAST_ACCUM: return;
      default: throw unsupported("attribute " + std::to_string(attribute) + " of a product");
    }
    // clang-format on
  });
}

cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t product) {
  return destroy<Descriptions>(__func__, product);
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type,
                                          uint64_t rows, uint64_t columns, int64_t leading) {
  return run_routine(__func__, [&] {
    *layout =
        Layouts::create({type, static_cast<Index>(rows), static_cast<Index>(columns), leading});
  });
}

cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t handle,
                                                cublasLtMatrixLayoutAttribute_t attribute,
                                                const void* value, size_t bytes) {
  return run_routine(__func__, [&] {
    Layout& layout = require(Layouts::find(handle), "layout");
    const auto set = [&](auto& member) { assign(member, value, bytes); };
    // clang-format off
    switch (attribute) {
      case CUBLASLT_MATRIX_LAYOUT_TYPE: return set(layout.type);
      case CUBLASLT_MATRIX_LAYOUT_ORDER: return set(layout.order);
      case CUBLASLT_MATRIX_LAYOUT_ROWS: return set(layout.rows);
      case CUBLASLT_MATRIX_LAYOUT_COLS: return set(layout.columns);
      case CUBLASLT_MATRIX_LAYOUT_LD: return set(layout.leading);
      case CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT: return set(layout.count);
      case CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET: return set(layout.stride);
      default: throw unsupported("attribute " + std::to_string(attribute) + " of a layout");
    }
    // clang-format on
  });
}

cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout) {
  return destroy<Layouts>(__func__, layout);
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
  return run_routine(__func__, [&] { *preference = Preferences::create({}); });
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(
    cublasLtMatmulPreference_t preference, cublasLtMatmulPreferenceAttributes_t /*attribute*/,
    const void* /*value*/, size_t /*bytes*/) {
  return run_routine(__func__, [&] { require(Preferences::find(preference), "preference"); });
}

cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t preference) {
  return destroy<Preferences>(__func__, preference);
}

/// There is one algorithm, which needs no workspace.
cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t /*handle*/,
                                              cublasLtMatmulDesc_t product,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t /*preference*/, int wanted,
                                              cublasLtMatmulHeuristicResult_t* results,
                                              int* count) {
  return run_routine(__func__, [&] {
    require(Descriptions::find(product), "description");
    for (cublasLtMatrixLayout_t layout : {a, b, c, d}) require_layout(layout);
    if (wanted < 1) throw InvalidValue{};
    *results = {.wavesCount = 1};
    *count = 1;
  });
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t /*handle*/, cublasLtMatmulDesc_t product,
                              const void* alpha, const void* a, cublasLtMatrixLayout_t a_layout,
                              const void* b, cublasLtMatrixLayout_t b_layout, const void* beta,
                              const void* c, cublasLtMatrixLayout_t c_layout, void* d,
                              cublasLtMatrixLayout_t d_layout,
                              const cublasLtMatmulAlgo_t* /*algorithm*/, void* /*workspace*/,
                              size_t /*workspace_bytes*/, cudaStream_t stream) {
  return run_routine(__func__, [&] {
    const Description& description = require(Descriptions::find(product), "description");
    const Batch left = require_layout(a_layout).batch("matrix A", a, description.transa);
    const Batch right = require_layout(b_layout).batch("matrix B", b, description.transb);
    const Batch addend = require_layout(c_layout).batch("matrix C", c);
    const Batch result = require_layout(d_layout).batch("matrix D", d);
    const Index m = result.first.rows(), n = result.first.columns(), k = left.first.columns();
    if (left.first.rows() != m || right.first.rows() != k || right.first.columns() != n)
      throw InvalidValue{};
    const Routine routine{"cublasLtMatmul", stream, description.pointer_mode};
    const Scalar scale = routine.scalar({alpha, description.scale_type}),
                 keep = routine.scalar({beta, description.scale_type});
    routine.queue(m * n * k, [=, count = require_layout(d_layout).count,
                              epilogue = Epilogue(description, result.first)] {
      if (keep() != 0.0 && (addend.first.rows() != m || addend.first.columns() != n)) {
        throw Fault{Kind::invalid_call, "matrices C and D differ in size"};
      }
      for (Index i = 0; i < count; ++i)
        multiply(scale(), left[i], right[i], keep(), addend[i], result[i], epilogue);
    });
  });
}
