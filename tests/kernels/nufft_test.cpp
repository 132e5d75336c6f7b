// What the catalog's axes do not reach: every eps, extreme windows and far coordinates.
#include <fmt/format.h>
#include <rapidcheck.h>

#include <complex>

#include "tests/support/every_variant.hpp"

namespace kassay::testing {
namespace {

using Number = std::complex<double>;

Case transform_case(int dimensions, Index points, const std::string& kind, double eps) {
  const Point point{{"M", points}, {"points", kind}, {"N1", 14},
                    {"N2", 17},    {"N3", 13},       {"eps", eps}};
  return generate_case(kernel_named(fmt::format("nufft.type1_{}d", dimensions)), point, 1);
}

Case spread_case(Index nspread) {
  const Point point{{"M", 3},  {"points", "uniform"}, {"n1", 40},
                    {"n2", 7}, {"nspread", nspread},  {"tau", "matched"}};
  return generate_case(kernel_named("nufft.spread_2d"), point, 1);
}

class Nufft : public ForEachBackend {};

INSTANTIATE_TEST_SUITE_P(Type1, Nufft, ::testing::ValuesIn(all_backends), backend_name);

TEST_P(Nufft, IsAccurateAtEveryEps) {
  for (const double eps : {1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10, 1e-11, 1e-12}) {
    for (const char* kind : {"uniform", "radial", "clustered"}) {
      expect_every_variant_to_pass(transform_case(2, 60, kind, eps));
      expect_every_variant_to_pass(transform_case(3, 6, kind, eps));
    }
  }
}

TEST_P(Nufft, ManyPointsInOneBinAreAllSpread) {
  expect_every_variant_to_pass(transform_case(2, 9000, "clustered", 1e-2));
}

TEST_P(Nufft, AWindowTooWideForATileIsStillSpread) {
  expect_every_variant_to_pass(spread_case(70));
}

TEST_P(Nufft, AnExtremeTauGivesNoNan) {
  for (const double tau : {1e-300, 1e-7, 1e300}) {
    const Case problem = spread_case(3);
    std::ranges::fill(problem.inputs.at("tau").view<double>(), tau);
    expect_every_variant_to_pass(problem);
  }
}

TEST_P(Nufft, OnePointAnywhereGivesAPlaneWave) {
  EXPECT_TRUE(rc::check([] {
    // Powers of two times a few bits, so that k x is exact however far out the point is.
    const auto coordinate = [] {
      return std::ldexp(*rc::gen::inRange(-999, 1000), *rc::gen::inRange(-8, 60));
    };
    const double x = coordinate(), y = coordinate();
    const Index N1 = *rc::gen::inRange(1, 12), N2 = *rc::gen::inRange(1, 12),
                sign = *rc::gen::element(1, -1);
    const Array f = run("nufft.type1_2d", {{"x", array_of<double>({x}, {1})},
                                           {"y", array_of<double>({y}, {1})},
                                           {"c", array_of<Complex>({{1, 0}}, {1})},
                                           {"n_modes", array_of<Index>({N1, N2}, {2})},
                                           {"eps", array_of<double>({1e-9}, {})},
                                           {"sign", array_of<Index>({sign}, {})}});
    double squared_error = 0;
    for (Index i = 0; i < f.size(); ++i) {
      const Index k1 = i / N2 - N1 / 2, k2 = i % N2 - N2 / 2;
      const Number wave = std::polar(1.0, sign * k1 * x) * std::polar(1.0, sign * k2 * y);
      squared_error += std::norm(f.view<Number>()[i] - wave);
    }
    RC_ASSERT(std::sqrt(squared_error / f.size()) <= 1e-8);
  }));
}

}  // namespace
}  // namespace kassay::testing
