// FFTW plans for complex transforms.
#pragma once

#include <fftw3.h>

#include <mutex>
#include <vector>

#include "kassay/view.hpp"

namespace kassay::cpu {

/// Only executing a plan is safe on several threads at once.
inline std::mutex fftw_planner;

/// Measuring takes a fraction of a second, which only a large batch repays.
constexpr unsigned planning_effort(Index elements) {
  return elements >= 1 << 16 ? FFTW_MEASURE : FFTW_ESTIMATE;
}

/// One contiguous, unnormalised transform, out of place. It leaves its input unchanged.
class FftwPlan {
 public:
  FftwPlan(int length, int sign, unsigned effort) {
    std::vector<Complex> in(length), out(length);  // Measuring overwrites its arrays.
    const std::scoped_lock lock(fftw_planner);
    plan_ = fftw_plan_dft_1d(length, raw(in.data()), raw(out.data()), sign, effort);
  }
  FftwPlan(const FftwPlan&) = delete;
  ~FftwPlan() {
    const std::scoped_lock lock(fftw_planner);
    fftw_destroy_plan(plan_);
  }

  /// Any arrays will do, since FFTW asks for 16-byte alignment and Complex has it.
  void execute(const Complex* in, Complex* out) const {
    fftw_execute_dft(plan_, raw(const_cast<Complex*>(in)), raw(out));
  }

 private:
  static fftw_complex* raw(Complex* values) { return reinterpret_cast<fftw_complex*>(values); }

  fftw_plan plan_;
};

}  // namespace kassay::cpu
