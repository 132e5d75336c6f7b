// The windows' weights for a batch of points.
#if defined(KASSAY_NUFFT_WEIGHTS) == defined(HWY_TARGET_TOGGLE)  // Once per Highway target.
#ifdef KASSAY_NUFFT_WEIGHTS
#undef KASSAY_NUFFT_WEIGHTS
#else
#define KASSAY_NUFFT_WEIGHTS
#endif

#include <hwy/highway.h>

#include "kernels/nufft/polynomials.hpp"
#include "kernels/nufft/spreading.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::nufft::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<double> tag;
inline constexpr int lanes = hn::MaxLanes(tag);
using Vector = hn::Vec<decltype(tag)>;

inline constexpr int batch_size = 16, widest_window = 32;

/// One point's weights on one axis, between zeros that a vector may run into.
struct alignas(64) PaddedWeights {
  static constexpr int margin = 8;
  double padded[widest_window + 2 * margin] = {};

  double* values() { return padded + margin; }
  const double* values() const { return padded + margin; }
};

/// One axis of a batch.
struct AxisBatch {
  int starts[batch_size] = {};
  double offsets[batch_size] = {};
  PaddedWeights weights[batch_size];
};

template <class Window>
class Weigher;

template <>
class Weigher<Gaussian> {
 public:
  Weigher(const Gaussian& /*window*/, Context& /*context*/) {}

  static void weigh(const Gaussian& window, int count, AxisBatch& batch) {
    for (int i = 0; i < count; ++i) {
      Gaussian::Weights weights;
      weights.set(window, batch.offsets[i]);
      double* next = batch.weights[i].values();
      weights.for_each(window, [&](double weight) { *next++ = weight; });
    }
  }
};

template <>
class Weigher<Semicircle> {
 public:
  Weigher(const Semicircle& window, Context& context)
      : polynomials_(context.cached<Polynomials>(window.width, window.beta)) {}

  void weigh(const Semicircle& window, int count, AxisBatch& batch) const {
    constexpr int group = 8;  // Horner's rule for several points at once hides its latency.
    for (int first = 0; first < count; first += group) {
      Vector x[group];
      for (int i = 0; i < group; ++i)
        x[i] = Set(tag, Polynomials::variable(batch.offsets[first + i], window.width));
      for (int node = 0; node < window.width; node += lanes) {
        Vector sums[group];
        for (Vector& sum : sums)
          sum = Load(tag, &polynomials_.coefficients[polynomials_.terms - 1][node]);
        for (int power = polynomials_.terms - 2; power >= 0; --power) {
          const Vector coefficient = Load(tag, &polynomials_.coefficients[power][node]);
          for (int i = 0; i < group; ++i) sums[i] = MulAdd(sums[i], x[i], coefficient);
        }
        for (int i = 0; i < group; ++i)
          Store(sums[i], tag, batch.weights[first + i].values() + node);
      }
    }
  }

 private:
  const Polynomials& polynomials_;
};

}  // namespace kassay::nufft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
