// Answers that are known without the reference, which could share a kernel's mistake.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <limits>
#include <numbers>

#include "kassay/pic/boundary.hpp"
#include "kassay/pic/particles.hpp"
#include "kassay/pic/setup.hpp"
#include "kassay/pic/transform.hpp"
#include "simulation/machine.hpp"
#include "tests/support/skips.hpp"

namespace kassay::testing {
namespace {

using simulation::Buffer;

class KnownAnswer : public ::testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (const std::string why = why_unavailable(GetParam()); !why.empty())
      GTEST_SKIP() << no_gpu << why;
    machine.emplace(simulation::RunSettings{GetParam(), "", 1});
  }

  Buffer<double> reals(std::vector<double> values) const {
    return machine->upload("reals", View<double>(values.data(), {std::ssize(values)}));
  }

  /// Two modes of the charge of one unit particle, on 4 by 3 cells of unit size.
  Array charge_at(double x, double y, double z) {
    const auto rho = machine->zeros<Complex>("rho", 2, 4, 3);
    machine->run(DepositCharge{linear_shape, reals({x}), reals({y}), reals({z}), reals({1}), 1, 0,
                               1, 1, machine->zeros<double>("ruyten", 2, 4), rho});
    return machine->download(rho);
  }

  double wrapped(double z, double zmin, double zmax) {
    const Buffer<double> position = reals({z});
    machine->run(WrapParticles{zmin, zmax, position});
    return machine->element<double>(position, 0);
  }

  std::optional<simulation::Machine> machine;
};

INSTANTIATE_TEST_SUITE_P(Pic, KnownAnswer, ::testing::ValuesIn(all_backends),
                         [](const auto& info) { return name_of(info.param); });

TEST_P(KnownAnswer, ChargeBelowTheAxisComesBackWithTheParityOfItsMode) {
  const Array rho = charge_at(0.25, 0, 2.5);
  EXPECT_EQ((rho.view<Complex, 3>()(0, 2, 0).re), 1);
  EXPECT_EQ((rho.view<Complex, 3>()(1, 2, 0).re), 0.5);
}

TEST_P(KnownAnswer, AParticleOnTheAxisHasTheAngleZero) {
  const Array rho = charge_at(0, 0, 2.5);
  EXPECT_EQ((rho.view<Complex, 3>()(0, 2, 0).re), 1);
  EXPECT_EQ((rho.view<Complex, 3>()(1, 2, 0).im), 0);
}

TEST_P(KnownAnswer, AParticlePeriodsOutsideDepositsAsItsImage) {
  const Array rho = charge_at(0, 1.5, -6.25);
  EXPECT_EQ((rho.view<Complex, 3>()(0, 1, 1).re), 0.75);
  EXPECT_EQ((rho.view<Complex, 3>()(0, 2, 1).re), 0.25);
}

TEST_P(KnownAnswer, AWrapAlwaysLandsInTheBox) {
  EXPECT_EQ(wrapped(-6.25, 0, 4), 1.75);
  EXPECT_EQ(wrapped(-1e-30, 0, 1e-5), 0);
  EXPECT_EQ(wrapped(3e-5, -1e-5, 3e-5), -1e-5);
  EXPECT_EQ(wrapped(0x1p70, 0, 3), 1);
  EXPECT_EQ(wrapped(std::numeric_limits<double>::infinity(), 1, 2), 1);
}

TEST_P(KnownAnswer, TheFourierTransformsAreDirectSums) {
  constexpr Index Nz = 11, row = 3;
  std::vector<Complex> impulse(Nz);
  impulse[row] = {0, 1};
  const auto field = machine->upload("field", View<Complex, 3>(impulse.data(), {1, Nz, 1}));
  const auto results = machine->allocate<Complex>("results", 2, 1, Nz, 1);
  machine->run(Fft{field, results.slice(0)});
  machine->run(InverseFft{field, results.slice(1)});
  const Array got = machine->download(results);
  for (Index k = 0; k < Nz; ++k) {
    const double phase = 2 * std::numbers::pi * row * k / Nz;
    EXPECT_NEAR(got.view<Complex>()[k].re, std::sin(phase), 1e-14);
    EXPECT_NEAR(got.view<Complex>()[k].im, std::cos(phase), 1e-14);
    EXPECT_NEAR(got.view<Complex>()[Nz + k].re, -std::sin(phase) / Nz, 1e-14);
  }
}

TEST(ModifiedKz, IsExactlyZeroAtNyquistForAFiniteOrder) {
  simulation::Machine host({Backend::cpu});
  const auto k = host.allocate<double>("k", 2, 16);
  host.run(ModifiedKz{16, 8, 1e-7, k.slice(0), k.slice(1), host.allocate<Complex>("shift", 16)});
  EXPECT_EQ(k(1, 8), 0);
}

RC_GTEST_PROP(Deposit, ConservesChargeWhereverTheParticleIs, (bool cubic)) {
  const auto coordinate = [] { return *rc::gen::inRange(-400, 400) / 16.0; };
  const Index Nz = *rc::gen::inRange(1, 9), Nr = *rc::gen::inRange(1, 9);
  double x = coordinate(), y = coordinate(), z = coordinate(), w = 3;
  simulation::Machine host({Backend::cpu});
  const auto rho = host.zeros<Complex>("rho", 1, Nz, Nr);
  const auto ruyten = host.allocate<double>("ruyten", 1, Nr + 1);
  for (double& beta : ruyten) beta = coordinate() / 25;
  host.run(DepositCharge{cubic ? cubic_shape : linear_shape,
                         {&x, {1}},
                         {&y, {1}},
                         {&z, {1}},
                         {&w, {1}},
                         -2,
                         0.3,
                         0.7,
                         1.1,
                         ruyten,
                         rho});
  double total = 0;
  for (const Complex node : rho) total += node.re;
  RC_ASSERT(std::abs(total + 6) < 1e-13);
}

}  // namespace
}  // namespace kassay::testing
