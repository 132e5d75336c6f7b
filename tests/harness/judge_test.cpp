// The harness's own checks must be able to fail.
#include <limits>

#include "bench/timing/sweep.hpp"
#include "harness/verify/plan/coverage.hpp"
#include "harness/verify/results.hpp"
#include "kassay/emulator.hpp"
#include "kassay/nufft.hpp"
#include "kassay/pic/particles.hpp"
#include "tests/support/scratch.hpp"

namespace kassay::testing {
namespace {

/// The verdict on the reference, or another back end, with something done after it.
template <class Arguments>
std::string verdict(const Point& point, void (*spoil)(const Arguments&),
                    Backend backend = Backend::reference) {
  const CatalogEntry& kernel = kernel_taking(typeid(Arguments));
  const Case problem = generate_case(kernel, point, 1);
  const auto spoiled = [&](const void* arguments, Context& context) {
    kernel.find(backend)->function(arguments, context);
    spoil(*static_cast<const Arguments*>(arguments));
  };
  const Check check = Judge(problem).check({Backend::cpu, "spoiled", {}, spoiled}, {});
  return name_of(check.outcome) + ": " + check.message;
}

std::string push_verdict(void (*spoil)(const PushPosition&)) { return verdict({{"N", 10}}, spoil); }

TEST(Judge, PassesARightKernel) {
  EXPECT_EQ(push_verdict([](const PushPosition&) {}), "passed: ");
}

TEST(Judge, NamesTheWrongElementAndTheTolerance) {
  EXPECT_THAT(push_verdict([](const PushPosition& a) { a.y[7] += 1e-13; }),
              AllOf(HasSubstr("failed: y[7] is "), HasSubstr("expected"), HasSubstr("tolerance")));
}

TEST(Judge, FailsNanAndInfinity) {
  EXPECT_THAT(push_verdict([](const PushPosition& a) { a.x[0] = std::nan(""); }),
              HasSubstr("failed: x[0] is nan"));
  EXPECT_THAT(
      push_verdict([](const PushPosition& a) { a.x[9] = std::numeric_limits<double>::infinity(); }),
      HasSubstr("failed: x[9] is inf"));
}

TEST(Judge, FailsSinglePrecision) {
  EXPECT_THAT(push_verdict([](const PushPosition& a) { a.z[3] = static_cast<float>(a.z[3]); }),
              HasSubstr("failed: z[3]"));
}

TEST(Judge, SeesWritesBesideAnArray) {
  EXPECT_THAT(push_verdict([](const PushPosition& a) { a.x[10] += 1; }),
              HasSubstr("past the end of x"));
  EXPECT_THAT(push_verdict([](const PushPosition& a) { a.z[-1] = 0; }),
              HasSubstr("before the start of z"));
}

/// The verdict on a transform that is too large to check in full, with something done after it.
std::string sampled_verdict(void (*spoil)(const Nufft2d&)) {
  const Point point{{"M", 2000}, {"points", "uniform"}, {"N1", 256}, {"N2", 256}, {"eps", 1e-6}};
  return verdict(point, spoil, Backend::cpu);
}

TEST(Judge, SaysWhenItCheckedOnlyASample) {
  EXPECT_THAT(sampled_verdict([](const Nufft2d&) {}),
              HasSubstr("passed: checked on a sample: 64 of 65536"));
}

TEST(Judge, ASampleSeesASmallErrorEverywhereAndAGrossOneAnywhere) {
  const auto everywhere = [](const Nufft2d& a) {
    for (Complex& value : a.f) value.re *= 1.0001;
  };
  EXPECT_THAT(sampled_verdict(everywhere), AllOf(HasSubstr("failed: f["), HasSubstr("sample")));
  EXPECT_THAT(sampled_verdict([](const Nufft2d& a) { a.f(7, 9).im = std::nan(""); }),
              HasSubstr("failed: f[7, 9]"));
  EXPECT_THAT(sampled_verdict([](const Nufft2d& a) { a.f(9, 7).re = -1e3; }),
              HasSubstr("failed: f[9, 7]"));
}

TEST(Judge, EveryElementOfASampledOutputCanFail) {
  EXPECT_THAT(
      sampled_verdict([](const Nufft2d& a) { std::ranges::fill(a.f.slice(77), Complex{}); }),
      HasSubstr("failed: f[77, "));
  EXPECT_THAT(sampled_verdict([](const Nufft2d& a) { a.f(200, 3).re += 1; }),
              HasSubstr("failed: f[200, 3]"));
}

TEST(Judge, SeesAChangedInput) {
  EXPECT_THAT(push_verdict([](const PushPosition& a) { const_cast<double&>(a.uy[2]) = 0; }),
              HasSubstr("changed an input: uy[2]"));
}

TEST(Judge, SeesAnOutputThatWasNotWritten) {
  const Point point{{"N", 5}, {"cloud", "sorted"}, {"Nz", 4}, {"Nr", 4}, {"shape", 1}, {"Nm", 1}};
  const Case problem = generate_case(kernel_named("particles.gather"), point, 1);
  EXPECT_THAT(
      Judge(problem).check({Backend::cpu, "idle", {}, [](const void*, Context&) {}}, {}).message,
      HasSubstr("is unwritten"));
}

TEST(Judge, ComparesIntegersInAllTheirBits) {
  EXPECT_THAT(
      verdict<Permute>({{"N", 4}, {"reach", 1}}, [](const Permute& a) { a.result[1].bits ^= 1; }),
      HasSubstr("failed: result[1]"));
}

TEST(Tolerance, TakesNanOnlyWhereItIsExpected) {
  const Array nan = Array::of<double>({1}), poison = Array::of<double>({1}),
              zero = Array::of<double>({1});
  nan.view<double>()[0] = std::nan("");
  std::fill_n(poison.data(), 8, std::byte{poison_byte});
  EXPECT_FALSE(compare("a", nan, nan, nullptr, within(1)));
  EXPECT_TRUE(compare("a", poison, nan, nullptr, within(1)));
  EXPECT_TRUE(compare("a", zero, nan, nullptr, within(1)));
  EXPECT_TRUE(compare("a", nan, zero, nullptr, norm_within(1)));
}

TEST(Coverage, TriesEveryBlockSizeAtItsEdges) {
  const CatalogEntry& kernel = kernel_named("particles.push_position");
  const Variant& variant = *kernel.find(Backend::emulated);
  const std::vector<PlannedCheck> checks = plan_checks(kernel, variant, {});
  for (const int block : variant.tunings.at(0).values) {
    for (const int N : {0, 1, block - 1, block, block + 1, 2 * block + 3}) {
      EXPECT_THAT(checks,
                  ::testing::Contains(PlannedCheck{{{"N", N}}, {.tuning = {{"block", block}}}}))
          << N << " in " << block;
    }
  }
}

TEST(Junit, KeepsTextAsText) {
  const std::string xml = junit_xml(
      {{"k", Backend::cpu, "v", "case:<a&\"b>", Outcome::failed, "x\n</failure>"}}, false);
  EXPECT_THAT(
      xml, AllOf(HasSubstr("case:&#60;a&#38;&#34;b&#62;"), HasSubstr("x&#10;&#60;/failure&#62;")));
}

TEST(Junit, IsUtf8WhateverTheTextWas) {
  EXPECT_THAT(junit_xml({{"k", Backend::cpu, "v", "case:caf\xe9 \u00e9"}}, false),
              HasSubstr("case:caf\ufffd \u00e9"));
}

}  // namespace
}  // namespace kassay::testing
