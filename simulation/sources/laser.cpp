#include "simulation/sources/laser.hpp"

#include <fmt/format.h>

#include <complex>
#include <numbers>

#include "kernels/runtime/complex.hpp"
#include "simulation/transforms.hpp"

namespace kassay::simulation {
namespace {

/// How much longer a pulse is in the run's frame than in the lab.
double doppler_factor(const Laser& laser) {
  return laser.gamma_boost * (1 + beta_of(laser.gamma_boost));
}

/// Smooths Ep and Em, and finds the Ez and B of a wave that has them and moves toward +z.
void complete_wave(View<Complex, 4> spectral, const Wavenumbers& k, View<const double> kr,
                   double dz) {
  for (Index j = 0; j < spectral.extent(2); ++j) {
    const double kz = k.kz[j], filter = 1 - std::pow(std::sin(k.kz_true[j] * dz / 2), 4);
    for (Index n = 0; n < spectral.extent(3); ++n) {
      const Complex Ep = spectral(0, 0, j, n) = filter * spectral(0, 0, j, n);
      const Complex Em = spectral(1, 0, j, n) = filter * spectral(1, 0, j, n);
      if (kz == 0) continue;
      const double inv_omega = std::copysign(1 / (si::c * std::hypot(kz, kr[n])), kz);
      const Complex Ez = (kr[n] / kz) * times_i(Ep - Em), half = (0.5 * kr[n]) * times_i(Ez);
      spectral(2, 0, j, n) = Ez;
      spectral(3, 0, j, n) = -inv_omega * times_i(kz * Ep - half);
      spectral(4, 0, j, n) = -inv_omega * times_i(-kz * Em - half);
      spectral(5, 0, j, n) = (kr[n] * inv_omega) * (Ep + Em);
    }
  }
}

}  // namespace

double laser_field(const Laser& laser, double r, double z, double t) {
  const double gamma = laser.gamma_boost, beta = beta_of(gamma);
  const double z_lab = gamma * (z + beta * si::c * t), t_lab = gamma * (t + beta * z / si::c);
  const double k0 = 2 * std::numbers::pi / laser.lambda0, waist2 = laser.waist * laser.waist;
  const double amplitude = laser.a0 * si::electron_mass * si::c * si::c * k0 / si::e;
  const double xi = z_lab - laser.z0 - si::c * t_lab, envelope = xi / (si::c * laser.tau);
  const std::complex<double> Q(1, (z_lab - laser.zf) / (0.5 * k0 * waist2));
  const std::complex<double> along(-envelope * envelope, k0 * xi);
  return amplitude * std::real(std::exp(along - r * r / (waist2 * Q)) / Q);
}

void require_pulses_on_grid(const Deck& deck, const Layout& layout) {
  const double left = layout.edge(deck.zmin, -layout.absorber()),
               right = layout.edge(deck.zmin, deck.Nz + layout.absorber());
  for (Index index = 0; const Laser& laser : deck.lasers) {
    const auto require = [&](bool condition, const char* key, double value, const char* expected) {
      deck.require(condition,
                   fmt::format("laser[{}].{} is {}; expected {}", index, key, value, expected));
    };
    // Beyond this, the envelope is below the rounding of its peak.
    const double half_length = 6 * si::c * laser.tau;
    const double tail = (laser.z0 - half_length) * doppler_factor(laser),
                 head = (laser.z0 + half_length) * doppler_factor(laser);
    if (laser.z0_antenna) {
      const double z = *laser.z0_antenna / laser.gamma_boost;
      const double drift =
          -beta_of(laser.gamma_boost) * si::c - deck.window_speed.value_or(deck.grid_speed());
      require((z >= left || drift > 0) && (z < right || drift < 0), "z0_antenna", *laser.z0_antenna,
              "a place that is in the box, or that the box will reach");
      require(tail < z, "z0", laser.z0, "a pulse that has not yet passed its antenna");
    } else {
      require(tail < right && head > left, "z0", laser.z0, "a pulse that is in the box");
    }
    ++index;
  }
}

// The pulse is built on the owned cells of all ranks, and in mode 1 alone, the only one it has.
void add_direct_laser(const Laser& laser, const Deck& deck, const Layout& layout,
                      const Tables& tables, Machine& host, View<Complex, 4> fields) {
  const Index absorber = layout.absorber(), Nz = deck.Nz + 2 * absorber, Nr = layout.Nr;
  const auto real = host.zeros<Complex>("laser", 6, 1, Nz, Nr),
             spectral = host.zeros<Complex>("laser", 6, 1, Nz, Nr);
  const double doppler = doppler_factor(laser);
  const Complex polarisation{std::cos(laser.theta_pol), std::sin(laser.theta_pol)};
  for (Index j = 0; j < Nz; ++j) {
    const double z = deck.zmin + (j - absorber + 0.5) * layout.dz;
    for (Index n = 0; n < Nr; ++n) {
      real(0, 0, j, n) =
          (0.5 * laser_field(laser, (n + 0.5) * layout.dr, z, 0) / doppler) * polarisation;
      real(1, 0, j, n) = -times_i(real(0, 0, j, n));
    }
  }

  Transforms transforms(host, tables, 1, 1, Nz);
  transforms.to_spectral(real.range(0, 2), spectral);
  complete_wave(spectral, wavenumbers(deck, Nz, host), tables.kr.slice(1), layout.dz);
  transforms.to_real(spectral, real);

  for (Index c = 0; c < 6; ++c) {
    for (Index cell = layout.first_owned; cell < layout.first_owned + layout.owned; ++cell) {
      for (Index n = 0; n < Nr; ++n)
        fields(c, 1, layout.row_of(cell), n) += real(c, 0, cell + absorber, n);
    }
  }
}

}  // namespace kassay::simulation
