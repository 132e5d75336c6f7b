#include "emulator/libraries/fft.hpp"

#include <fftw3.h>

#include <array>
#include <utility>

#include "emulator/api/operand.hpp"

namespace kassay::emulator {
namespace {

/// Where the numbers of one side of a batch of transforms lie, counted in reals.
class Layout {
 public:
  /// In place, each dense row of reals is padded to hold its transform.
  Layout(const FftShape& shape, const FftStorage& storage, bool is_real, bool is_in_place)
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

template <class Real>
void transform_reals(const FftShape& shape, int direction, const Real* source, Real* target) {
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
  transform_dense(shape, direction, dense, out.count());
  const double* next = dense.data();
  out.for_each_run([&](size_t start, size_t reals) {
    std::copy_n(std::exchange(next, next + reals), reals, target + start);
  });
}

}  // namespace

void transform_dense(const FftShape& shape, int direction, std::vector<double>& data,
                     size_t result_size) {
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

void transform(const FftShape& shape, int direction, const void* source, void* target) {
  if (shape.is_double()) {
    transform_reals(shape, direction, static_cast<const double*>(source),
                    static_cast<double*>(target));
  } else {
    transform_reals(shape, direction, static_cast<const float*>(source),
                    static_cast<float*>(target));
  }
}

}  // namespace kassay::emulator
