// What `kassay verify` does not reach: the narrower SIMD targets, and particles that are not
// finite.
#include "kassay/pic/fused.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "harness/verify/judge.hpp"
#include "harness/verify/verify.hpp"
#include "tests/support/simd_targets.hpp"

namespace kassay {
namespace {

class FusedOnTarget : public OnSimdTarget {};

INSTANTIATE_TEST_SUITE_P(Simd, FusedOnTarget, widest_to_narrowest());

TEST_P(FusedOnTarget, MatchesTheReference) {
  const Selection selection{.patterns = {"fused.*"}, .backends = {Backend::cpu}};
  for (const Check& check : verify(selection, {testing::TempDir()})) {
    EXPECT_EQ(check.outcome, Outcome::passed) << check.name() << ": " << check.message;
  }
}

void expect_non_finite_sources(Backend backend) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const CatalogEntry& kernel = kernel_named("fused.advance_particles");
  for (const Index shape : {linear_shape, cubic_shape}) {
    const Point point{{"N", 101}, {"cloud", "sorted"}, {"plasma", "hot"}, {"Nz", 8},
                      {"Nr", 5},  {"shape", shape},    {"Nm", 2},         {"wrap", 0}};
    for (const char* attribute : {"x", "z", "ux"}) {
      for (const double value : {std::nan(""), infinity, -infinity}) {
        for (const Index particle : {10, 100}) {  // In a vector, and after the last one.
          const Case problem = generate_case(kernel, point, 1);
          problem.inputs.at(attribute).view<double>()[particle] = value;
          Trial trial(problem, *kernel.find(backend), {});
          trial.run();
          SCOPED_TRACE(testing::Message() << attribute << "[" << particle << "] = " << value);
          EXPECT_FALSE(emulator::take_finding());
          EXPECT_EQ(trial.damage(), std::nullopt);
          const Array sources = trial.outputs().at("sources");
          EXPECT_FALSE(std::ranges::all_of(sources.view<Complex, 4>().slice(3),
                                           [](Complex rho) { return std::isfinite(rho.re); }));
        }
      }
    }
  }
}

TEST_P(FusedOnTarget, ANonFiniteParticleStaysInBoundsAndShows) {
  expect_non_finite_sources(Backend::cpu);
}

TEST(FusedEmulated, ANonFiniteParticleStaysInBoundsAndShows) {
  expect_non_finite_sources(Backend::emulated);
}

}  // namespace
}  // namespace kassay
