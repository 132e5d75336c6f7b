// Final states against theory. The limits leave room for the grid's own errors.
#include <numbers>

#include "kernels/pic/fields/spectral.hpp"
#include "simulation/sources/laser.hpp"
#include "simulation/transforms.hpp"
#include "tests/simulation/decks.hpp"

namespace kassay::testing {
namespace {

using namespace simulation;
using std::numbers::pi;

constexpr double um = 1e-6, fs = 1e-15;

Laser pulse(double waist, double tau, double z0, double a0 = 1) {
  return {.a0 = a0, .waist = waist, .tau = tau, .z0 = z0, .zf = z0};
}

Species plasma(double n, Index p_nt) {
  return {
      .name = "electrons", .q = -si::e, .m = si::electron_mass, .lattice = Lattice{n, 1, 1, p_nt}};
}

double plasma_frequency(const Deck& deck) {
  return std::sqrt(deck.species[0].lattice->n * si::e * si::e / (si::epsilon0 * si::electron_mass));
}

double wavenumber(const Laser& laser) { return 2 * pi / laser.lambda0; }

double width_at(const Laser& laser, double time) {
  return laser.waist *
         std::hypot(1, si::c * time / (wavenumber(laser) * laser.waist * laser.waist / 2));
}

/// The sum over cells of their energy times weight(z, r).
double energy_sum(
    const Deck& deck, const State& state,
    double (*weight)(double z, double r) = [](double, double) { return 1.0; }) {
  double sum = 0;
  for (const auto& [name, array] : state.fields) {
    if (name[0] != 'E' && name[0] != 'B') continue;
    const View<Complex, 3> field = array.view<Complex, 3>();
    for (Index i = 0; i < field.size(); ++i) {
      const Index row = i / deck.Nr % deck.Nz;
      const double z = state.zmin + (row + 0.5) * deck.dz(), r = (i % deck.Nr + 0.5) * deck.dr();
      const double density =
          (name[0] == 'E' ? si::epsilon0 : 1 / si::mu0) * (field[i] * conj(field[i])).re;
      sum += (i < deck.Nz * deck.Nr ? 0.5 : 1) * 2 * pi * r * deck.dr() * deck.dz() * density *
             weight(z, r);
    }
  }
  return sum;
}

class Physics : public ::testing::TestWithParam<const char*> {
 protected:
  static State evolve(const Deck& deck) { return final_state(deck, {Backend::cpu, GetParam()}); }

  static double energy_kept(const Deck& deck) {
    Deck start = deck;
    start.steps = 0;
    return energy_sum(deck, evolve(deck)) / energy_sum(deck, evolve(start));
  }
};

INSTANTIATE_TEST_SUITE_P(Step, Physics, ::testing::Values("baseline", "fused"),
                         [](const auto& info) { return info.param; });

TEST_P(Physics, APlasmaOscillatesAtItsFrequency) {
  Deck deck{.steps = 316,
            .Nz = 4,
            .Nr = 64,
            .Nm = 1,
            .zmax = 4 * um,
            .rmax = 160 * um,
            .dt = 1.1 * fs,
            .species = {plasma(1e24, 1)}};
  deck.species[0].uz_m = 1e-3;
  const State state = evolve(deck);
  const double omega = plasma_frequency(deck),
               amplitude = 1e-3 * si::electron_mass * si::c * omega / si::e;
  for (Index j = 0; j < deck.Nz; ++j) {
    EXPECT_NEAR((state.fields.at("Ez").view<Complex, 3>()(0, j, 0).re) / amplitude,
                std::sin(omega * state.time), 1e-2);
  }
}

TEST_P(Physics, ALaserInVacuumLagsAndDiffracts) {
  const Laser laser = pulse(4 * um, 16 * fs, 20 * um);
  const Deck deck{.steps = 20,
                  .Nz = 400,
                  .Nr = 48,
                  .Nm = 2,
                  .zmax = 40 * um,
                  .rmax = 24 * um,
                  .dt = 13 * fs,
                  .lasers = {laser}};
  const State state = evolve(deck);
  const double energy = energy_sum(deck, state), path = si::c * state.time;
  const double centre = energy_sum(deck, state, [](double z, double) { return z; }) / energy;
  const double radius2 = energy_sum(deck, state, [](double, double r) { return r * r; }) / energy;
  const double lag = laser.z0 + path - 2 * deck.zmax - centre;  // The pulse has wrapped twice.
  EXPECT_NEAR(lag / (path / std::pow(wavenumber(laser) * laser.waist, 2)), 1, 1e-2);
  EXPECT_NEAR(std::sqrt(2 * radius2) / width_at(laser, state.time), 1, 2e-3);
}

TEST_P(Physics, AWeakLaserDrivesALinearWake) {
  const Laser laser = pulse(10 * um, 8 * fs, 9 * um, 0.05);
  Deck deck{.steps = 300,
            .Nz = 300,
            .Nr = 12,
            .Nm = 2,
            .zmax = 15 * um,
            .rmax = 24 * um,
            .dt = 0.16 * fs,
            .n_guard = 16,
            .n_damp_z = 16,
            .open_z = true,
            .window_speed = si::c,
            .species = {plasma(1e25, 4)},
            .lasers = {laser}};
  deck.species[0].p_zmin = 15 * um;
  const State state = evolve(deck);
  double flux = 0;
  for (Index j = 0; j < deck.Nz; ++j) {
    double sum = 0;
    for (Index n = 0; n < deck.Nr; ++n)
      sum += state.fields.at("Ez").view<Complex, 3>()(0, j, n).re * 2 * pi * (n + 0.5);
    flux = std::max(flux, std::abs(sum) * deck.dr() * deck.dr());
  }
  const double omega = plasma_frequency(deck), s = omega * laser.tau;
  const double theory = pi / 2 * laser.waist * laser.waist *
                        (si::electron_mass * si::c * omega / si::e) * laser.a0 * laser.a0 / 4 *
                        std::sqrt(pi / 2) * s * std::exp(-s * s / 8);
  EXPECT_NEAR(flux / theory, 1, 1.5e-2);
}

TEST_P(Physics, GaussLawHoldsOnAGalileanGrid) {
  const Deck deck = read_deck(case_file("step/galilean.toml"));
  const State state = evolve(deck);
  Machine host({Backend::reference});
  const Tables tables = make_tables(deck, lay_out(deck, 0, 1, host), host);
  const auto real = host.allocate<Complex>("real", 4, deck.Nm, deck.Nz, deck.Nr);
  const auto spectral = host.allocate<Complex>("spectral", 4, deck.Nm, deck.Nz, deck.Nr);
  for (Index c = 0; const char* name : {"Er", "Et", "Ez", "rho"}) {
    std::ranges::copy(state.fields.at(name).view<Complex>(), real.slice(c++).begin());
  }
  Transforms transforms(host, tables, 0, deck.Nm, deck.Nz);
  transforms.to_spectral(real.range(0, 3), spectral);
  transforms.to_spectral(real.range(3, 1), spectral.range(3, 1));

  double error = 0, scale = 0;
  for (Index i = 0; i < spectral.size() / 4; ++i) {
    const pic::Wavevector k{tables.kz[i / deck.Nr % deck.Nz],
                            tables.kr(i / deck.Nr / deck.Nz, i % deck.Nr)};
    const Complex rho = spectral.slice(3)[i];
    const Complex gap = si::epsilon0 * divergence(k, {spectral.slice(0)[i], spectral.slice(1)[i],
                                                      spectral.slice(2)[i]}) -
                        rho;
    scale = std::max(scale, std::hypot(rho.re, rho.im));
    // A direct laser breaks the law where kz is 0.
    if (k.z != 0) error = std::max(error, std::hypot(gap.re, gap.im));
  }
  EXPECT_LT(error / scale, 1e-11);
}

TEST_P(Physics, OpenEndsAbsorbAPulse) {
  EXPECT_LT(energy_kept({.steps = 200,
                         .Nz = 100,
                         .Nr = 12,
                         .Nm = 2,
                         .zmax = 10 * um,
                         .rmax = 12 * um,
                         .dt = 0.3 * fs,
                         .n_guard = 16,
                         .n_damp_z = 32,
                         .open_z = true,
                         .lasers = {pulse(4 * um, 5 * fs, 5 * um)}}),
            1e-8);
}

TEST_P(Physics, ThePmlLetsAPulseDiffractAsInFreeSpace) {
  const Deck deck{.steps = 300,
                  .Nz = 80,
                  .Nr = 16,
                  .Nm = 2,
                  .zmax = 10 * um,
                  .rmax = 4 * um,
                  .dt = 0.4 * fs,
                  .n_damp_r = 16,
                  .open_r = true,
                  .lasers = {pulse(1.5 * um, 5 * fs, 5 * um)}};
  const double theory =
      1 - std::exp(-2 * std::pow(deck.rmax / width_at(deck.lasers[0], deck.steps * deck.dt), 2));
  EXPECT_NEAR(energy_kept(deck) / theory, 1, 2.5e-2);
}

TEST_P(Physics, AnAntennaEmitsItsPulse) {
  Laser laser = pulse(5 * um, 4 * fs, 4 * um);
  laser.z0_antenna = 8 * um;
  const Deck deck{.steps = 160,
                  .Nz = 320,
                  .Nr = 16,
                  .Nm = 2,
                  .zmax = 16 * um,
                  .rmax = 12 * um,
                  .dt = 0.16 * fs,
                  .filter_currents = false,
                  .lasers = {laser}};
  const State state = evolve(deck);
  double error = 0, scale = 0;
  for (Index j = deck.Nz / 2; j < deck.Nz; ++j) {
    const double theory = -laser_field(laser, deck.dr() / 2, (j + 0.5) * deck.dz(), state.time);
    error = std::max(error,
                     std::abs(2 * state.fields.at("Er").view<Complex, 3>()(1, j, 0).re - theory));
    scale = std::max(scale, std::abs(theory));
  }
  EXPECT_LT(error / scale, 5e-2);
}

}  // namespace
}  // namespace kassay::testing
