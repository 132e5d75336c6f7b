// cuBLAS's handles, and its copies.
#include "emulator/libraries/blas.hpp"

#include "emulator/libraries/library.hpp"
#include "emulator/memory/heap.hpp"

namespace kassay::emulator {
namespace {

struct Context {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math = CUBLAS_DEFAULT_MATH;
};

using Contexts = Handles<cublasHandle_t, Context>;

cublasStatus_t with_context(const char* name, cublasHandle_t handle,
                            const std::function<void(Context&)>& action) {
  bool exists = true;
  const cublasStatus_t status = run_routine(name, [&] {
    Context* const context = Contexts::find(handle);
    exists = context != nullptr;
    if (exists) action(*context);
  });
  return exists ? status : CUBLAS_STATUS_NOT_INITIALIZED;
}

void require_on_host(const void* pointer) {
  if (heap.find(pointer) != nullptr) {
    throw Fault{Kind::host_access,
                "in this pointer mode, alpha, beta and results must be in host memory"};
  }
}

/// Copies `count` runs of `length` elements. With no stream it is the blocking form.
cublasStatus_t transfer(int length, int count, int size, const void* source, int source_step,
                        void* target, int target_step, cudaMemcpyKind kind,
                        std::optional<cudaStream_t> stream = {}) {
  if (length < 0 || count < 0 || size < 1 || source_step < length || target_step < length)
    return CUBLAS_STATUS_INVALID_VALUE;
  const bool is_one_run = source_step == length && target_step == length;
  const size_t height = is_one_run ? 1 : count, unit = size_t{1} * size * (is_one_run ? count : 1);
  const cudaError_t error =
      stream ? cudaMemcpy2DAsync(target, target_step * unit, source, source_step * unit,
                                 length * unit, height, kind, *stream)
             : cudaMemcpy2D(target, target_step * unit, source, source_step * unit, length * unit,
                            height, kind);
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

struct StatusText {
  const char *name, *description;
};

StatusText text_of(cublasStatus_t status) {
#define TEXT(name, description) \
  case CUBLAS_STATUS_##name:    \
    return { "CUBLAS_STATUS_" #name, description }
  switch (status) {
    TEXT(SUCCESS, "success");
    TEXT(NOT_INITIALIZED, "the handle is not initialised");
    TEXT(ALLOC_FAILED, "an allocation failed");
    TEXT(INVALID_VALUE, "an argument is invalid");
    TEXT(ARCH_MISMATCH, "the device lacks a feature");
    TEXT(MAPPING_ERROR, "a copy failed");
    TEXT(EXECUTION_FAILED, "the call failed on the device");
    TEXT(INTERNAL_ERROR, "an internal error");
    TEXT(NOT_SUPPORTED, "the call is not supported");
    TEXT(LICENSE_ERROR, "a licence is needed");
  }
  return {"unknown status", "unknown status"};
}

}  // namespace

Scalar::Scalar(Typed pointer, cublasPointerMode_t mode) : pointer_(pointer) {
  if (pointer.data == nullptr) throw InvalidValue{};
  if (mode == CUBLAS_POINTER_MODE_DEVICE) return;
  require_on_host(pointer.data);
  value_ = load(pointer.data, pointer.type);
}

Number Scalar::operator()() const {
  if (value_) return *value_;
  const Matrix element = Matrix::vector("scalar", pointer_, 1, 1);
  element.read();
  return element(0);
}

Matrix Batch::operator[](Index i) const {
  if (pointers == nullptr) return first.shifted(i * stride);
  void* const* const entry = static_cast<void* const*>(pointers) + i;
  Operand("array of pointers", static_cast<const void*>(entry), sizeof(void*))
      .read(0, sizeof(void*));
  return first.at_address(*entry);
}

void Routine::queue(Index size, const std::function<void()>& work) const {
  const auto run = [work, name = name] {
    work();
    count_library_call(name);
  };
  submit(library_stream(stream), name, run, size);
}

void Routine::queue(Index size, Typed result, const std::function<Number()>& work) const {
  if (result.data == nullptr) throw InvalidValue{};
  const bool is_on_host = pointer_mode == CUBLAS_POINTER_MODE_HOST;
  if (is_on_host) require_on_host(result.data);
  const Matrix element = Matrix::vector("result", result, 1, 1);
  queue(size, [=] {
    if (!is_on_host) element.write();
    element.set(0, 0, work());
  });
  if (is_on_host) synchronise(library_stream(stream));
}

cublasStatus_t run_routine(const char* name, const std::function<void()>& body) {
  return library_call(name, CUBLAS_STATUS_EXECUTION_FAILED, [&] {
    try {
      body();
      return CUBLAS_STATUS_SUCCESS;
    } catch (InvalidValue) {
      return CUBLAS_STATUS_INVALID_VALUE;
    }
  });
}

cublasStatus_t run_routine(const char* name, cublasHandle_t handle,
                           const std::function<void(const Routine&)>& body) {
  return with_context(name, handle, [&](const Context& context) {
    body({name, context.stream, context.pointer_mode});
  });
}

}  // namespace kassay::emulator

using namespace kassay::emulator;

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  return library_call(__func__, CUBLAS_STATUS_NOT_INITIALIZED, [&] {
    require_no_strict_capture();
    *handle = Contexts::create({});
    return CUBLAS_STATUS_SUCCESS;
  });
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return destroy_handle<Contexts>(__func__, handle) ? CUBLAS_STATUS_SUCCESS
                                                    : CUBLAS_STATUS_NOT_INITIALIZED;
}

const char* cublasGetStatusName(cublasStatus_t status) { return text_of(status).name; }

const char* cublasGetStatusString(cublasStatus_t status) { return text_of(status).description; }

cublasStatus_t cublasGetVersion(cublasHandle_t /*handle*/, int* version) {
  *version = CUBLAS_VERSION;
  return CUBLAS_STATUS_SUCCESS;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define SETTING(name, Type, member)                                                            \
  cublasStatus_t cublasSet##name(cublasHandle_t handle, Type value) {                          \
    return with_context(__func__, handle, [&](Context& context) { context.member = value; });  \
  }                                                                                            \
  cublasStatus_t cublasGet##name(cublasHandle_t handle, Type* value) {                         \
    return with_context(__func__, handle, [&](Context& context) { *value = context.member; }); \
  }
// NOLINTEND(bugprone-macro-parentheses)

SETTING(Stream, cudaStream_t, stream)
SETTING(PointerMode, cublasPointerMode_t, pointer_mode)
SETTING(MathMode, cublasMath_t, math)

cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t /*mode*/) {
  return with_context(__func__, handle, [](Context&) {});
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* workspace, size_t /*bytes*/) {
  return with_context(__func__, handle, [&](Context&) {
    if (reinterpret_cast<std::uintptr_t>(workspace) % 256 != 0) throw InvalidValue{};
  });
}

#define TRANSFERS(name, kind)                                                                     \
  cublasStatus_t name##Vector(int n, int size, const void* x, int incx, void* y, int incy) {      \
    return transfer(1, n, size, x, incx, y, incy, kind);                                          \
  }                                                                                               \
  cublasStatus_t name##VectorAsync(int n, int size, const void* x, int incx, void* y, int incy,   \
                                   cudaStream_t stream) {                                         \
    return transfer(1, n, size, x, incx, y, incy, kind, stream);                                  \
  }                                                                                               \
  cublasStatus_t name##Matrix(int m, int n, int size, const void* a, int lda, void* b, int ldb) { \
    return transfer(m, n, size, a, lda, b, ldb, kind);                                            \
  }                                                                                               \
  cublasStatus_t name##MatrixAsync(int m, int n, int size, const void* a, int lda, void* b,       \
                                   int ldb, cudaStream_t stream) {                                \
    return transfer(m, n, size, a, lda, b, ldb, kind, stream);                                    \
  }

TRANSFERS(cublasSet, cudaMemcpyHostToDevice)
TRANSFERS(cublasGet, cudaMemcpyDeviceToHost)
