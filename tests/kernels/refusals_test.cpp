// Inputs that have the right types and shapes, but that a kernel cannot take.
#include <limits>

#include "harness/support/errors.hpp"
#include "tests/support/every_variant.hpp"
#include "tests/support/scratch.hpp"

namespace kassay::testing {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Why a kernel refuses a valid input once all of one argument has been set to this value.
template <class T>
std::string refusal(const std::string& name, const std::string& argument, T value) {
  const CatalogEntry& kernel = kernel_named(name);
  Point point;
  for (const Axis& axis : kernel.axes) point.push_back({axis.name, axis.checked.back()});
  const Arrays inputs = generate_case(kernel, point, 1).inputs;
  std::ranges::fill(inputs.at(argument).view<T>(), value);
  return message_of<InputError>([&] { make_case(kernel, inputs); });
}

TEST(Refusal, OfPointsThatAreNotFinite) {
  EXPECT_EQ(refusal("nufft.spread_2d", "x", infinity),
            "x is not valid; expected only finite numbers, not inf");
  EXPECT_THAT(refusal("nufft.spread_3d", "z", -infinity), HasSubstr("z is not valid"));
  EXPECT_THAT(refusal("nufft.type1_2d", "y", std::nan("")), HasSubstr("y is not valid"));
  EXPECT_THAT(refusal("nufft.type1_3d", "c", Complex{0, infinity}), HasSubstr("c is not valid"));
}

TEST(Refusal, OfAnImpossibleTransformOrWindow) {
  EXPECT_EQ(refusal("nufft.type1_2d", "eps", 0.1),
            "eps is not valid; expected 1e-12 to 1e-2, not 0.1");
  EXPECT_THAT(refusal("nufft.type1_3d", "eps", 1e-13), HasSubstr("eps is not valid"));
  EXPECT_THAT(refusal("nufft.type1_2d", "sign", Index{0}), HasSubstr("1 or -1"));
  EXPECT_THAT(refusal("nufft.type1_2d", "n_modes", Index{0}), HasSubstr("n_modes is not valid"));
  EXPECT_THAT(refusal("nufft.spread_2d", "nspread", Index{0}), HasSubstr("nspread is not valid"));
  EXPECT_THAT(refusal("nufft.spread_3d", "tau", 0.0), HasSubstr("tau is not valid"));
}

TEST(Refusal, OfAFineGridTooLargeForTheMemory) {
  for (const Index modes : {Index{100'000}, Index{1} << 40}) {
    EXPECT_THAT(
        refusal("nufft.type1_3d", "n_modes", modes),
        AllOf(HasSubstr("fine grid"), HasSubstr("GiB of memory"), HasSubstr("GiB is free")));
  }
}

TEST(Refusal, OfAGradeOrALineThatDoesNotExist) {
  EXPECT_THAT(refusal("cga.project_grade", "grade", Index{6}), HasSubstr("0 to 5"));
  EXPECT_THAT(refusal("cga.project_grade", "grade", Index{-1}), HasSubstr("0 to 5"));
  EXPECT_THAT(refusal("cga.line_cost", "b", 1.0), HasSubstr("b[0] is not valid; expected a line"));
}

TEST(Refusal, OfNegativeTimesAndCounts) {
  EXPECT_THAT(refusal("bloch.simulate", "tr", -1.0), HasSubstr("tr is not valid"));
  EXPECT_THAT(refusal("bloch.simulate", "ti", -1.0), HasSubstr("ti is not valid"));
  EXPECT_THAT(refusal("bloch.simulate", "repeats", Index{0}), HasSubstr("repeats is not valid"));
  EXPECT_THAT(refusal("stencil.jacobi_solve", "sweeps", Index{-1}),
              HasSubstr("sweeps is not valid"));
}

}  // namespace
}  // namespace kassay::testing
