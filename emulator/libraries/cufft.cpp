// A stand-in for cuFFT, on FFTW.
#include <fftw3.h>

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "emulator/api/operand.hpp"
#include "emulator/include/cufftXt.h"
#include "emulator/libraries/library.hpp"

using namespace kassay::emulator;

namespace {

using Sizes = std::vector<long long>;

/// One side of a transform, as a plan is given it. With no extents it is dense.
struct Storage {
  Sizes extents = {};
  long long stride = 1, distance = 0;
};

struct Shape {
  Sizes lengths;
  cufftType type;
  long long batch = 1;
  Storage in = {}, out = {};

  bool has_real_input() const { return type == CUFFT_R2C || type == CUFFT_D2Z; }
  bool has_real_output() const { return type == CUFFT_C2R || type == CUFFT_Z2D; }
  bool is_double() const { return type == CUFFT_Z2Z || type == CUFFT_D2Z || type == CUFFT_Z2D; }

  /// Of a real transform's complex side, only the half that is not redundant is stored.
  Sizes stored_lengths(bool is_real) const {
    Sizes stored = lengths;
    if (!is_real && (has_real_input() || has_real_output())) stored.back() = stored.back() / 2 + 1;
    return stored;
  }

  size_t count() const {
    size_t product = batch;
    for (const long long length : lengths) product *= length;
    return product;
  }

  /// The real library's depends on its choice of kernels. This one is the size of the data.
  size_t work_bytes() const { return count() * (is_double() ? sizeof(double2) : sizeof(float2)); }

  bool fits(const Storage& storage, bool is_real) const {
    const Sizes stored = stored_lengths(is_real);
    // The outermost extent takes no part in addressing.
    return storage.extents.empty() || (storage.stride > 0 && (storage.distance > 0 || batch == 1) &&
                                       std::equal(stored.begin() + 1, stored.end(),
                                                  storage.extents.begin() + 1, std::less_equal()));
  }

  cufftResult validate() const {
    if (type != CUFFT_C2C && type != CUFFT_Z2Z && !has_real_input() && !has_real_output())
      return CUFFT_INVALID_TYPE;
    if (lengths.empty() || batch < 1 || std::ranges::min(lengths) < 1) return CUFFT_INVALID_SIZE;
    // The manual does not say what one null layout does to the other.
    if (in.extents.empty() != out.extents.empty()) return CUFFT_NOT_SUPPORTED;
    return fits(in, has_real_input()) && fits(out, has_real_output()) ? CUFFT_SUCCESS
                                                                      : CUFFT_INVALID_VALUE;
  }
};

template <class Integer>
Shape shape_of(int rank, const Integer* n, const Integer* inembed, Integer istride, Integer idist,
               const Integer* onembed, Integer ostride, Integer odist, cufftType type,
               Integer batch) {
  const auto sizes = [&](const Integer* list) {
    return list != nullptr && rank >= 1 && rank <= 3 ? Sizes(list, list + rank) : Sizes();
  };
  return {
      sizes(n), type, batch, {sizes(inembed), istride, idist}, {sizes(onembed), ostride, odist}};
}

/// Where the numbers of one side of a batch of transforms lie, counted in reals.
class Layout {
 public:
  /// In place, each dense row of reals is padded to hold its transform.
  Layout(const Shape& shape, const Storage& storage, bool is_real, bool is_in_place)
      : width_(is_real ? 1 : 2) {
    const Sizes lengths = shape.stored_lengths(is_real);
    const bool is_dense = storage.extents.empty();
    Sizes extents = is_dense ? lengths : storage.extents;
    if (is_dense && is_real && is_in_place) extents.back() = extents.back() / 2 * 2 + 2;
    size_t step = width_ * (is_dense ? 1 : storage.stride);
    for (size_t i = 1; i <= lengths.size(); ++i) {
      axes_[4 - i] = {static_cast<size_t>(lengths[lengths.size() - i]), step};
      step *= extents[lengths.size() - i];
    }
    axes_[0] = {static_cast<size_t>(shape.batch), is_dense ? step : width_ * storage.distance};
  }

  size_t count() const {
    size_t product = width_;
    for (const Axis& axis : axes_) product *= axis.length;
    return product;
  }

  /// Checks the extent, then applies an Operand's member function to the elements.
  template <class Real>
  void check(const char* role, const Real* data,
             void (Operand::*action)(size_t, size_t) const) const {
    size_t reach = width_;
    for (const Axis& axis : axes_) reach += (axis.length - 1) * axis.step;
    const Operand operand(role, data, reach * sizeof(Real));
    for_each_run([&](size_t start, size_t reals) {
      (operand.*action)(start * sizeof(Real), reals * sizeof(Real));
    });
  }

  /// Calls `action` with the start and length of each run, in the order of a dense batch.
  template <class Action>
  void for_each_run(const Action& action, size_t depth = 0, size_t start = 0) const {
    if (depth == axes_.size()) return action(start, width_);
    const auto [length, step] = axes_[depth];
    if (depth + 1 == axes_.size() && step == width_) return action(start, length * width_);
    for (size_t i = 0; i < length; ++i) for_each_run(action, depth + 1, start + i * step);
  }

 private:
  struct Axis {
    size_t length = 1, step = 0;
  };
  size_t width_;
  std::array<Axis, 4> axes_;  ///< The batch, then up to three dimensions.
};

/// Transforms a dense batch of doubles. A complex one is done in place.
void transform(const Shape& shape, int direction, std::vector<double>& data, size_t result_size) {
  const std::vector<int> n(shape.lengths.begin(), shape.lengths.end());
  const int rank = static_cast<int>(n.size()), batch = static_cast<int>(shape.batch);
  const int from = static_cast<int>(data.size() / batch),
            to = static_cast<int>(result_size / batch);
  const auto complex = [](std::vector<double>& reals) {
    return reinterpret_cast<fftw_complex*>(reals.data());
  };
  std::vector<double> result(shape.has_real_input() || shape.has_real_output() ? result_size : 0);
  fftw_plan plan = nullptr;
  if (shape.has_real_input()) {
    plan = fftw_plan_many_dft_r2c(rank, n.data(), batch, data.data(), nullptr, 1, from,
                                  complex(result), nullptr, 1, to / 2, FFTW_ESTIMATE);
  } else if (shape.has_real_output()) {
    plan = fftw_plan_many_dft_c2r(rank, n.data(), batch, complex(data), nullptr, 1, from / 2,
                                  result.data(), nullptr, 1, to, FFTW_ESTIMATE);
  } else {
    plan = fftw_plan_many_dft(rank, n.data(), batch, complex(data), nullptr, 1, from / 2,
                              complex(data), nullptr, 1, to / 2, direction, FFTW_ESTIMATE);
  }
  fftw_execute(plan);
  fftw_destroy_plan(plan);
  if (!result.empty()) data = std::move(result);
}

template <class Real>
void transform(const Shape& shape, int direction, const Real* source, Real* target) {
  const Layout in(shape, shape.in, shape.has_real_input(), source == target);
  const Layout out(shape, shape.out, shape.has_real_output(), source == target);
  in.check("input", source, &Operand::read);
  // The manual lets a transform to reals overwrite its input.
  if (shape.has_real_output()) in.check("input", source, &Operand::write);
  out.check("output", target, &Operand::write);
  std::vector<double> dense;
  dense.reserve(in.count());
  in.for_each_run([&](size_t start, size_t reals) {
    dense.insert(dense.end(), source + start, source + start + reals);
  });
  transform(shape, direction, dense, out.count());
  const double* next = dense.data();
  out.for_each_run([&](size_t start, size_t reals) {
    std::copy_n(std::exchange(next, next + reals), reals, target + start);
  });
}

struct Plan {
  std::optional<Shape> shape = {};
  cudaStream_t stream = nullptr;
  bool allocates = true;
  void* given_area = nullptr;
  /// Stands for what two streams cannot share.
  Buffer own_area{Space::global, "the plan's work area", nullptr, 16, true};
};

using Plans = Handles<cufftHandle, Plan>;

template <class Action>
cufftResult with_plan(const char* name, cufftHandle handle, Action action) {
  return library_call(name, CUFFT_EXEC_FAILED, [&] {
    Plan* const plan = Plans::find(handle);
    return plan == nullptr ? CUFFT_INVALID_PLAN : action(*plan);
  });
}

cufftResult estimate(const Shape& shape, size_t* bytes) {
  const cufftResult status = shape.validate();
  if (status == CUFFT_SUCCESS) give(bytes, shape.work_bytes());
  return status;
}

cufftResult make_plan(const char* name, cufftHandle handle, const Shape& shape, size_t* bytes) {
  return with_plan(name, handle, [&](Plan& plan) {
    require_no_strict_capture();
    const cufftResult status = estimate(shape, bytes);
    if (status == CUFFT_SUCCESS) plan.shape = shape;
    return status;
  });
}

cufftResult create_plan(const char* name, cufftHandle* handle, const Shape& shape) {
  return library_call(name, CUFFT_INTERNAL_ERROR, [&] {
    require_no_strict_capture();
    const cufftResult status = handle == nullptr ? CUFFT_INVALID_VALUE : shape.validate();
    if (status == CUFFT_SUCCESS) *handle = Plans::create({shape});
    return status;
  });
}

/// With no type, the plan's own will do.
cufftResult execute(const char* name, cufftHandle handle, std::optional<cufftType> type, void* in,
                    void* out, int direction = CUFFT_FORWARD) {
  return with_plan(name, handle, [&](const Plan& plan) {
    if (!plan.shape || plan.shape->type != type.value_or(plan.shape->type))
      return CUFFT_INVALID_PLAN;
    if (direction != CUFFT_FORWARD && direction != CUFFT_INVERSE) return CUFFT_INVALID_VALUE;
    if (!plan.allocates && plan.given_area == nullptr) return CUFFT_NO_WORKSPACE;
    const auto run = [=, shape = *plan.shape, area = plan.given_area] {
      Plan* const live = Plans::find(handle);
      if (live == nullptr) throw Fault{Kind::use_after_free, "the plan was destroyed"};
      if (shape.is_double()) {
        transform(shape, direction, static_cast<double*>(in), static_cast<double*>(out));
      } else {
        transform(shape, direction, static_cast<float*>(in), static_cast<float*>(out));
      }
      if (area != nullptr) {
        Operand("work area", area, shape.work_bytes()).touch(0, shape.work_bytes(), Use::write);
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
    *plan = Plans::create({});
    return CUFFT_SUCCESS;
  });
}

cufftResult cufftDestroy(cufftHandle plan) {
  return destroy_handle<Plans>(__func__, plan) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream) {
  return with_plan(__func__, handle, [&](Plan& plan) {
    plan.stream = stream;
    return CUFFT_SUCCESS;
  });
}

cufftResult cufftGetSize(cufftHandle handle, size_t* bytes) {
  return with_plan(__func__, handle, [&](const Plan& plan) {
    return plan.shape ? estimate(*plan.shape, bytes) : CUFFT_INVALID_PLAN;
  });
}

cufftResult cufftSetAutoAllocation(cufftHandle handle, int allocates) {
  return with_plan(__func__, handle, [&](Plan& plan) {
    plan.allocates = allocates != 0;
    return CUFFT_SUCCESS;
  });
}

cufftResult cufftSetWorkArea(cufftHandle handle, void* area) {
  return with_plan(__func__, handle, [&](Plan& plan) {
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
