// What the parts of the stand-in for cuFFT share: the shapes of transforms, and plans.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

#include "emulator/include/cufftXt.h"
#include "emulator/libraries/library.hpp"

namespace kassay::emulator {

using Sizes = std::vector<long long>;

/// One side of a transform, as a plan is given it. With no extents it is dense.
struct FftStorage {
  Sizes extents = {};
  long long stride = 1, distance = 0;
};

struct FftShape {
  Sizes lengths;
  cufftType type;
  long long batch = 1;
  FftStorage in = {}, out = {};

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

  /// As complex numbers. It is also the size of the work area.
  size_t data_bytes() const { return count() * (is_double() ? sizeof(double2) : sizeof(float2)); }

  bool fits(const FftStorage& storage, bool is_real) const {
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

/// Transforms a dense batch of doubles.
void transform_dense(const FftShape& shape, int direction, std::vector<double>& data,
                     size_t result_size);

/// Checks the operands, and transforms one into the other.
void transform(const FftShape& shape, int direction, const void* source, void* target);

struct FftPlan {
  std::optional<FftShape> shape = {};
  cudaStream_t stream = nullptr;
  std::vector<int> devices = {};  ///< Empty unless it works across several.
  bool allocates = true;
  void* given_area = nullptr;
  /// Stands for what two streams cannot share.
  Buffer own_area{Space::global, "the plan's work area", nullptr, 16, true};
};

using FftPlans = Handles<cufftHandle, FftPlan>;

template <class Action>
cufftResult with_plan(const char* name, cufftHandle handle, Action action) {
  return library_call(name, CUFFT_EXEC_FAILED, [&] {
    FftPlan* const plan = FftPlans::find(handle);
    return plan == nullptr ? CUFFT_INVALID_PLAN : action(*plan);
  });
}

}  // namespace kassay::emulator
