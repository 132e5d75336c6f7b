// A stand-in for cuFFT, on FFTW.
#include "emulator/include/cufft.h"

#include <fftw3.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "emulator/api/call.hpp"
#include "emulator/api/operand.hpp"
#include "emulator/api/streams.hpp"

using namespace kassay::emulator;

namespace {

/// Where the elements of a batch of transforms lie.
class Layout {
 public:
  /// A null `embed` means dense, whatever the stride and the distance are.
  Layout(const std::vector<int>& lengths, const int* embed, int stride, int distance, int batch) {
    size_t step = embed != nullptr ? stride : 1;
    for (size_t i = 0; i < lengths.size(); ++i) {
      const size_t axis = lengths.size() - 1 - i;
      axes_[3 - i] = {static_cast<size_t>(lengths[axis]), step};
      step *= embed != nullptr ? embed[axis] : lengths[axis];
    }
    axes_[0] = {static_cast<size_t>(batch), embed != nullptr ? distance : step};
  }

  /// The elements from the first to the last.
  size_t reach() const {
    size_t last = 0;
    for (const Axis& axis : axes_) last += (axis.length - 1) * axis.step;
    return last + 1;
  }

  size_t count() const {
    size_t product = 1;
    for (const Axis& axis : axes_) product *= axis.length;
    return product;
  }

  /// Checks the extent, then applies an Operand's member function to the elements.
  template <class T>
  void check(const char* role, const T* data, void (Operand::*action)(size_t, size_t) const) const {
    const Operand operand(role, data, reach() * sizeof(T));
    if (reach() == count()) return (operand.*action)(0, count() * sizeof(T));
    for_each([&](size_t i) { (operand.*action)(i * sizeof(T), sizeof(T)); });
  }

  /// Calls `action` with each element's position, in the order of a dense batch.
  template <class Action>
  void for_each(Action action, size_t depth = 0, size_t start = 0) const {
    for (size_t i = 0; i < axes_[depth].length; ++i) {
      const size_t position = start + i * axes_[depth].step;
      depth + 1 == axes_.size() ? action(position) : for_each(action, depth + 1, position);
    }
  }

 private:
  struct Axis {
    size_t length = 1, step = 0;
  };
  std::array<Axis, 4> axes_;  ///< The batch, then up to three dimensions.
};

struct DestroyPlan {
  void operator()(fftw_plan plan) const { fftw_destroy_plan(plan); }
};

/// It gathers into a dense array, so that one FFTW plan for each direction serves any operands.
/// That array is of doubles, whatever the plan's type.
struct Plan {
  cufftType type;
  std::vector<int> lengths;
  int batch;
  Layout in, out;
  cudaStream_t stream = nullptr;
  std::vector<cufftDoubleComplex> dense;
  std::unique_ptr<fftw_plan_s, DestroyPlan> forward, inverse;
  /// Stands for what two streams cannot share.
  Buffer work_area{Space::global, "the plan's work area", nullptr, 16, true};

  template <class T>
  void execute(const T* source, T* target, int direction) {
    in.check("input", source, &Operand::read);
    out.check("output", target, &Operand::write);
    touch(work_area, 0, work_area.size, Use::write, "use");
    dense.clear();
    in.for_each([&](size_t i) { dense.push_back({source[i].x, source[i].y}); });
    transform(direction == CUFFT_FORWARD ? forward : inverse, direction);
    auto next = dense.begin();
    out.for_each([&](size_t i) {
      target[i].x = next->x;
      target[i].y = next++->y;
    });
  }

  void transform(std::unique_ptr<fftw_plan_s, DestroyPlan>& plan, int sign) {
    auto* const data = reinterpret_cast<fftw_complex*>(dense.data());
    const int size = static_cast<int>(dense.size() / batch);
    if (!plan) {
      plan.reset(fftw_plan_many_dft(static_cast<int>(lengths.size()), lengths.data(), batch, data,
                                    nullptr, 1, size, data, nullptr, 1, size, sign, FFTW_ESTIMATE));
    }
    fftw_execute_dft(plan.get(), data, data);
  }
};

using Plans = Handles<cufftHandle, Plan>;

bool is_valid(const std::vector<int>& lengths, const int* embed, int stride, int distance,
              int batch) {
  if (embed == nullptr) return true;
  // The outermost extent takes no part in addressing.
  return stride > 0 && (distance > 0 || batch == 1) &&
         std::equal(lengths.begin() + 1, lengths.end(), embed + 1, std::less_equal());
}

template <class T>
cufftResult execute(const char* name, cufftType type, cufftHandle handle, const T* in, T* out,
                    int direction) {
  const Plan* const plan = Plans::find(handle);
  if (plan == nullptr || plan->type != type) return CUFFT_INVALID_PLAN;
  if (direction != CUFFT_FORWARD && direction != CUFFT_INVERSE) return CUFFT_INVALID_VALUE;
  const auto run = [=] {
    Plan* const live = Plans::find(handle);
    if (live == nullptr) throw Fault{Kind::use_after_free, "the plan was destroyed"};
    live->execute(in, out, direction);
    count_library_call(name);
  };
  const cudaError_t error =
      checked_call(name, [&] { submit(plan->stream, name, run, plan->in.count()); });
  return error == cudaSuccess ? CUFFT_SUCCESS : CUFFT_EXEC_FAILED;
}

}  // namespace

cufftResult cufftPlanMany(cufftHandle* plan, int rank, int* n, int* inembed, int istride, int idist,
                          int* onembed, int ostride, int odist, cufftType type, int batch) {
  if (checked_call(__func__, require_no_strict_capture) != cudaSuccess) return CUFFT_INTERNAL_ERROR;
  if (type != CUFFT_Z2Z && type != CUFFT_C2C) return CUFFT_NOT_SUPPORTED;
  if (plan == nullptr || n == nullptr) return CUFFT_INVALID_VALUE;
  if (rank < 1 || rank > 3 || batch < 1) return CUFFT_INVALID_SIZE;
  const std::vector<int> lengths(n, n + rank);
  if (std::ranges::min(lengths) < 1) return CUFFT_INVALID_SIZE;
  // The manual does not say what one null layout does to the other.
  if ((inembed == nullptr) != (onembed == nullptr)) return CUFFT_NOT_SUPPORTED;
  if (!is_valid(lengths, inembed, istride, idist, batch) ||
      !is_valid(lengths, onembed, ostride, odist, batch)) {
    return CUFFT_INVALID_VALUE;
  }
  *plan = Plans::create({type, lengths, batch, Layout(lengths, inembed, istride, idist, batch),
                         Layout(lengths, onembed, ostride, odist, batch)});
  return CUFFT_SUCCESS;
}

cufftResult cufftPlan1d(cufftHandle* plan, int nx, cufftType type, int batch) {
  return cufftPlanMany(plan, 1, &nx, nullptr, 0, 0, nullptr, 0, 0, type, batch);
}

cufftResult cufftPlan2d(cufftHandle* plan, int nx, int ny, cufftType type) {
  int lengths[] = {nx, ny};
  return cufftPlanMany(plan, 2, lengths, nullptr, 0, 0, nullptr, 0, 0, type, 1);
}

cufftResult cufftPlan3d(cufftHandle* plan, int nx, int ny, int nz, cufftType type) {
  int lengths[] = {nx, ny, nz};
  return cufftPlanMany(plan, 3, lengths, nullptr, 0, 0, nullptr, 0, 0, type, 1);
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream) {
  Plan* const plan = Plans::find(handle);
  if (plan == nullptr) return CUFFT_INVALID_PLAN;
  plan->stream = stream;
  return CUFFT_SUCCESS;
}

cufftResult cufftExecZ2Z(cufftHandle handle, cufftDoubleComplex* in, cufftDoubleComplex* out,
                         int direction) {
  return execute(__func__, CUFFT_Z2Z, handle, in, out, direction);
}

cufftResult cufftExecC2C(cufftHandle handle, cufftComplex* in, cufftComplex* out, int direction) {
  return execute(__func__, CUFFT_C2C, handle, in, out, direction);
}

cufftResult cufftDestroy(cufftHandle handle) {
  releasing_call(__func__, require_no_strict_capture);
  finish_all();
  return Plans::destroy(handle) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}
