// cuFFT's plans, and their execution on one device.
#include <optional>

#include "emulator/api/operand.hpp"
#include "emulator/libraries/fft.hpp"

using namespace kassay::emulator;

namespace {

template <class Integer>
FftShape shape_of(int rank, const Integer* n, const Integer* inembed, Integer istride,
                  Integer idist, const Integer* onembed, Integer ostride, Integer odist,
                  cufftType type, Integer batch) {
  const auto sizes = [&](const Integer* list) {
    return list != nullptr && rank >= 1 && rank <= 3 ? Sizes(list, list + rank) : Sizes();
  };
  return {
      sizes(n), type, batch, {sizes(inembed), istride, idist}, {sizes(onembed), ostride, odist}};
}

cufftResult estimate(const FftShape& shape, size_t* bytes) {
  const cufftResult status = shape.validate();
  if (status == CUFFT_SUCCESS) give(bytes, shape.data_bytes());
  return status;
}

cufftResult make_plan(const char* name, cufftHandle handle, const FftShape& shape, size_t* bytes) {
  return with_plan(name, handle, [&](FftPlan& plan) {
    require_no_strict_capture();
    const cufftResult status = estimate(shape, bytes);
    if (status != CUFFT_SUCCESS) return status;
    plan.shape = shape;
    for (size_t i = 1; bytes != nullptr && i < plan.devices.size(); ++i) bytes[i] = bytes[0];
    return status;
  });
}

cufftResult create_plan(const char* name, cufftHandle* handle, const FftShape& shape) {
  return library_call(name, CUFFT_INTERNAL_ERROR, [&] {
    require_no_strict_capture();
    const cufftResult status = handle == nullptr ? CUFFT_INVALID_VALUE : shape.validate();
    if (status == CUFFT_SUCCESS) *handle = FftPlans::create({shape});
    return status;
  });
}

/// With no type, the plan's own will do.
cufftResult execute(const char* name, cufftHandle handle, std::optional<cufftType> type, void* in,
                    void* out, int direction = CUFFT_FORWARD) {
  return with_plan(name, handle, [&](const FftPlan& plan) {
    if (!plan.shape || plan.shape->type != type.value_or(plan.shape->type))
      return CUFFT_INVALID_PLAN;
    if (!plan.devices.empty()) return CUFFT_INVALID_PLAN;
    if (direction != CUFFT_FORWARD && direction != CUFFT_INVERSE) return CUFFT_INVALID_VALUE;
    if (!plan.allocates && plan.given_area == nullptr) return CUFFT_NO_WORKSPACE;
    const auto run = [=, shape = *plan.shape, area = plan.given_area] {
      FftPlan* const live = FftPlans::find(handle);
      if (live == nullptr) throw Fault{Kind::use_after_free, "the plan was destroyed"};
      transform(shape, direction, in, out);
      if (area != nullptr) {
        Operand("work area", area, shape.data_bytes()).touch(0, shape.data_bytes(), Use::write);
      } else {
        touch(live->own_area, 0, live->own_area.size, Use::write, "use");
      }
      count_library_call(name);
    };
    submit(library_stream(plan.stream), name, run, plan.shape->count());
    return CUFFT_SUCCESS;
  });
}

}  // namespace

#define UNWRAP(...) __VA_ARGS__

#define PLANS(suffix, parameters, ...)                                                    \
  cufftResult cufftPlan##suffix(cufftHandle* plan, UNWRAP parameters) {                   \
    return create_plan(__func__, plan, __VA_ARGS__);                                      \
  }                                                                                       \
  cufftResult cufftMakePlan##suffix(cufftHandle plan, UNWRAP parameters, size_t* bytes) { \
    return make_plan(__func__, plan, __VA_ARGS__, bytes);                                 \
  }                                                                                       \
  cufftResult cufftGetSize##suffix(cufftHandle, UNWRAP parameters, size_t* bytes) {       \
    return estimate(__VA_ARGS__, bytes);                                                  \
  }                                                                                       \
  cufftResult cufftEstimate##suffix(UNWRAP parameters, size_t* bytes) {                   \
    return estimate(__VA_ARGS__, bytes);                                                  \
  }

PLANS(1d, (int nx, cufftType type, int batch), {{nx}, type, batch})
PLANS(2d, (int nx, int ny, cufftType type), {{nx, ny}, type})
PLANS(3d, (int nx, int ny, int nz, cufftType type), {{nx, ny, nz}, type})
PLANS(Many,
      (int rank, int* n, int* inembed, int istride, int idist, int* onembed, int ostride, int odist,
       cufftType type, int batch),
      shape_of(rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch))

cufftResult cufftMakePlanMany64(cufftHandle plan, int rank, long long* n, long long* inembed,
                                long long istride, long long idist, long long* onembed,
                                long long ostride, long long odist, cufftType type, long long batch,
                                size_t* bytes) {
  return make_plan(__func__, plan,
                   shape_of(rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch),
                   bytes);
}

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* n, long long* inembed,
                                long long istride, long long idist, cudaDataType input,
                                long long* onembed, long long ostride, long long odist,
                                cudaDataType output, long long batch, size_t* bytes,
                                cudaDataType execution) {
  if (execution != CUDA_C_32F && execution != CUDA_C_64F)
    kassay_refuse_call("transforms in half precision");
  const bool is_double = execution == CUDA_C_64F;
  const cufftType type = input != execution    ? (is_double ? CUFFT_D2Z : CUFFT_R2C)
                         : output != execution ? (is_double ? CUFFT_Z2D : CUFFT_C2R)
                                               : (is_double ? CUFFT_Z2Z : CUFFT_C2C);
  return cufftMakePlanMany64(plan, rank, n, inembed, istride, idist, onembed, ostride, odist, type,
                             batch, bytes);
}

cufftResult cufftCreate(cufftHandle* plan) {
  return library_call(__func__, CUFFT_INTERNAL_ERROR, [&] {
    *plan = FftPlans::create({});
    return CUFFT_SUCCESS;
  });
}

cufftResult cufftDestroy(cufftHandle plan) {
  return destroy_handle<FftPlans>(__func__, plan) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream) {
  return with_plan(__func__, handle, [&](FftPlan& plan) {
    plan.stream = stream;
    return CUFFT_SUCCESS;
  });
}

cufftResult cufftGetSize(cufftHandle handle, size_t* bytes) {
  return with_plan(__func__, handle, [&](const FftPlan& plan) {
    return plan.shape ? estimate(*plan.shape, bytes) : CUFFT_INVALID_PLAN;
  });
}

cufftResult cufftSetAutoAllocation(cufftHandle handle, int allocates) {
  return with_plan(__func__, handle, [&](FftPlan& plan) {
    plan.allocates = allocates != 0;
    return CUFFT_SUCCESS;
  });
}

cufftResult cufftSetWorkArea(cufftHandle handle, void* area) {
  return with_plan(__func__, handle, [&](FftPlan& plan) {
    plan.given_area = area;
    return CUFFT_SUCCESS;
  });
}

cufftResult cufftGetVersion(int* version) {
  *version = CUFFT_VERSION;
  return CUFFT_SUCCESS;
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* in, cufftComplex* out, int direction) {
  return execute(__func__, plan, CUFFT_C2C, in, out, direction);
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal* in, cufftComplex* out) {
  return execute(__func__, plan, CUFFT_R2C, in, out);
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* in, cufftReal* out) {
  return execute(__func__, plan, CUFFT_C2R, in, out);
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleComplex* out,
                         int direction) {
  return execute(__func__, plan, CUFFT_Z2Z, in, out, direction);
}

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* in, cufftDoubleComplex* out) {
  return execute(__func__, plan, CUFFT_D2Z, in, out);
}

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleReal* out) {
  return execute(__func__, plan, CUFFT_Z2D, in, out);
}

cufftResult cufftXtExec(cufftHandle plan, void* in, void* out, int direction) {
  return execute(__func__, plan, std::nullopt, in, out, direction);
}
