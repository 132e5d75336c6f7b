#include "simulation/sources/bunch.hpp"
#include <fmt/format.h>
#include <numeric>
#include "kassay/pic/fields.hpp"
#include "kassay/pic/particles.hpp"
#include "kernels/runtime/complex.hpp"
#include "simulation/sources/random.hpp"
#include "simulation/transforms.hpp"

namespace kassay::simulation {
namespace {

Layout without_guards(Layout whole) {
  whole.Nz = whole.owned;
  return whole;
}

/// Of a particle that has the bunch's mean energy, and moves along z.
struct MeanMotion {
  double gamma, beta;
};

MeanMotion mean_motion(const HostParticles& particles) {
  const Array inv_gamma = inv_gamma_of(particles);
  const View<double> w = particles.at("w").view<double>(), uz = particles.at("uz").view<double>();
  double count = 0, energy = 0, momentum = 0;
  for (Index i = 0; i < w.size(); ++i) {
    count += w[i];
    energy += w[i] / inv_gamma.view<double>()[i];
    momentum += w[i] * uz[i];
  }
  const double gamma = count > 0 ? std::max(energy / count, 1.0) : 1;
  return {gamma, std::copysign(beta_of(gamma), momentum)};
}

}  // namespace

HostParticles gaussian_bunch(const Deck& deck, const Species& species) {
  const GaussianBunch& bunch = *species.gaussian;
  const HostParticles drawn = blank_particles(species, bunch.n_macroparticles);
  const auto real = [&](const char* name) { return drawn.at(name).view<double>(); };
  const View<double> x = real("x"), y = real("y"), z = real("z"), ux = real("ux"), uy = real("uy"),
                     uz = real("uz"), w = real("w");
  const double boost = deck.gamma_boost, boost_u = boost * beta_of(boost);
  const auto drift = [&](Index i, double distance) {
    const double step = distance / std::sqrt(1 + ux[i] * ux[i] + uy[i] * uy[i] + uz[i] * uz[i]);
    x[i] += step * ux[i], y[i] += step * uy[i], z[i] += step * uz[i];
  };
  Random random(deck, species);
  for (Index i = 0; i < w.size(); ++i) {
    const double gamma = random.normal(bunch.gamma0, bunch.sig_gamma);
    x[i] = random.normal(0, bunch.sig_r);
    y[i] = random.normal(0, bunch.sig_r);
    z[i] = random.normal(bunch.zf, bunch.sig_z);
    ux[i] = random.normal(0, bunch.n_emit / bunch.sig_r);
    uy[i] = random.normal(0, bunch.n_emit / bunch.sig_r);
    const double uz_squared = gamma * gamma - 1 - ux[i] * ux[i] - uy[i] * uy[i];
    // No particle has that energy. The others share its charge.
    if (gamma < 1 || uz_squared < 0) continue;
    w[i] = 1;
    uz[i] = (bunch.is_backward ? -1 : 1) * std::sqrt(uz_squared);
    drift(i, -si::c * bunch.tf);
    // In the run's frame that event is at c t = -boost_u z, from where it drifts to t = 0.
    const double distance = boost_u * z[i];
    z[i] *= boost;
    uz[i] = boost * uz[i] - boost_u * gamma;
    drift(i, distance);
  }
  const double weight = bunch.n_physical_particles / std::accumulate(w.begin(), w.end(), 0.0);
  HostParticles particles =
      select_in_z(select(drawn, {Cut{"w", 0, infinity}}), deck.zmin, deck.zmax);
  deck.require(count_of(particles) > 0,
               fmt::format("bunch '{}' has no particle in the box; expected zf and tf to put it "
                           "between zmin and zmax, and gamma0 to allow its n_emit",
                           species.name));
  std::ranges::fill(particles.at("w").view<double>(), weight);
  if (species.track) {
    const View<std::uint64_t> ids = particles.at("id").view<std::uint64_t>();
    std::iota(ids.begin(), ids.end(), 0);
  }
  return particles;
}

SpaceCharge::SpaceCharge(const Deck& deck, Layout whole, Machine& host)
    : deck_(deck),
      grid_(without_guards(whole)),
      host_(host),
      tables_(make_tables(deck, grid_, host)) {}

Buffer<Complex, 4> SpaceCharge::deposit(const Species& species, const HostParticles& particles) {
  const auto sources = host_.zeros<Complex>("bunch", 4, grid_.Nm, grid_.Nz, grid_.Nr);
  const auto real = [&](const char* name) { return particles.at(name).view<double>(); };
  const Array inv_gamma = inv_gamma_of(particles);
  const double zmin = grid_.edge(deck_.zmin, grid_.first_owned);
  host_.run(DepositCurrent{.shape = deck_.shape,
                           .x = real("x"),
                           .y = real("y"),
                           .z = real("z"),
                           .w = real("w"),
                           .ux = real("ux"),
                           .uy = real("uy"),
                           .uz = real("uz"),
                           .inv_gamma = inv_gamma.view<double>(),
                           .q = species.q,
                           .zmin = zmin,
                           .dz = grid_.dz,
                           .dr = grid_.dr,
                           .ruyten = tables_.ruyten(deck_.shape),
                           .Jr = sources.slice(0),
                           .Jt = sources.slice(1),
                           .Jz = sources.slice(2)});
  host_.run(DepositCharge{.shape = deck_.shape,
                          .x = real("x"),
                          .y = real("y"),
                          .z = real("z"),
                          .w = real("w"),
                          .q = species.q,
                          .zmin = zmin,
                          .dz = grid_.dz,
                          .dr = grid_.dr,
                          .ruyten = tables_.ruyten(deck_.shape),
                          .rho = sources.slice(3)});
  for (Index c = 0; c < 4; ++c) host_.run(DivideByVolume{tables_.inv_volume, sources.slice(c)});
  return sources;
}

void SpaceCharge::add(const Species& species, const HostParticles& all, const Layout& layout,
                      View<Complex, 4> fields) {
  const HostParticles particles =
      deck_.open_z ? select_in_z(all, grid_.edge(deck_.zmin, grid_.first_owned),
                                 grid_.edge(deck_.zmin, grid_.first_owned + grid_.owned))
                   : all;
  const auto [gamma, beta] = mean_motion(particles);
  const auto stack = [&](Index count) {
    return host_.zeros<Complex>("bunch", count, grid_.Nm, grid_.Nz, grid_.Nr);
  };
  const Buffer<Complex, 4> deposited = deposit(species, particles), sources = stack(2),
                           spectral = stack(6), real = stack(6);
  Transforms transforms(host_, tables_, 0, grid_.Nm, grid_.Nz);
  for (const Index c : {0, 1})
    transforms.to_spectral(deposited.range(2 + c, 1), sources.range(c, 1));

  // Nothing changes but by moving along z, so each potential obeys Poisson's equation with z
  // stretched by gamma. The transverse currents are left out.
  for (Index m = 0; m < grid_.Nm; ++m) {
    for (Index j = 0; j < grid_.Nz; ++j) {
      for (Index n = 0; n < grid_.Nr; ++n) {
        const double kz = tables_.kz[j], kr = tables_.kr(m, n),
                     k2 = kr * kr + kz * kz / (gamma * gamma);
        if (k2 == 0) continue;
        const double response = tables_.filter_z[j] * tables_.filter_r(m, n) / k2;
        const Complex Az = (response * si::mu0) * sources(0, m, j, n),
                      phi = (response / si::epsilon0) * sources(1, m, j, n);
        spectral(0, m, j, n) = (kr / 2) * phi;
        spectral(1, m, j, n) = (-kr / 2) * phi;
        spectral(2, m, j, n) = kz * times_i((beta * si::c) * Az - phi);
        spectral(3, m, j, n) = spectral(4, m, j, n) = (-kr / 2) * times_i(Az);
      }
    }
  }
  transforms.to_real(spectral, real);

  for (Index c = 0; c < 6; ++c) {
    for (Index m = 0; m < grid_.Nm; ++m) {
      for (Index cell = layout.first_owned; cell < layout.first_owned + layout.owned; ++cell) {
        for (Index n = 0; n < grid_.Nr; ++n)
          fields(c, m, layout.row_of(cell), n) += real(c, m, cell - grid_.first_owned, n);
      }
    }
  }
}

}  // namespace kassay::simulation
