#include "simulation/sources/antenna.hpp"

#include <algorithm>
#include <numbers>

#include "kassay/pic/particles.hpp"
#include "simulation/sources/laser.hpp"

namespace kassay::simulation {

Antenna::Antenna(const Laser& laser, Domain& domain, const Tables& tables)
    : laser_(laser),
      domain_(domain),
      ruyten_(tables.ruyten_linear),
      z_(*laser.z0_antenna / laser.gamma_boost),
      speed_(-beta_of(laser.gamma_boost) * si::c) {
  using std::numbers::pi;
  const Index Nm = domain.layout.Nm;
  // The charges are so large that they move only a small part of a cell.
  const double dr = domain.layout.dr,
               alpha = 2 * pi * si::e * dr / (0.01 * 4 * Nm * si::electron_radius);
  mobility_ = 2 * pi * si::epsilon0 * si::c * dr * dr / (4 * Nm * alpha * laser.gamma_boost);
  for (Index ring = 0; ring < 2 * domain.layout.Nr; ++ring) {
    for (Index spoke = 0; spoke < 2 * Nm; ++spoke) {
      const double r = (ring + 0.5) * dr / 2, theta = pi * spoke / Nm;
      sites_.push_back(
          {.base = r * Complex{std::cos(theta), std::sin(theta)}, .charge = alpha * r / dr});
    }
  }
}

void Antenna::claim(double box_zmin) {
  const Layout& layout = domain_.layout;
  active_ = layout.edge(box_zmin, layout.first_owned) <= z_ &&
            z_ < layout.edge(box_zmin, layout.first_owned + layout.owned);
}

void Antenna::drive(double time) {
  const double half = domain_.deck.dt / 2;
  const Complex polarisation{std::cos(laser_.theta_pol), std::sin(laser_.theta_pol)};
  for (Site& site : sites_) {
    const Complex ahead = site.base + half * site.velocity;
    const double field =
        laser_field(laser_, std::hypot(ahead.re, ahead.im), z_ + speed_ * half, time + half);
    site.velocity = (mobility_ * field) * polarisation;
  }
}

void Antenna::move_half_step() {
  const double half = domain_.deck.dt / 2;
  for (Site& site : sites_) site.displacement += half * site.velocity;
  z_ += speed_ * half;
}

void Antenna::save(Checkpoint& checkpoint, const std::string& group) const {
  const Array motion = Array::of<Complex>({std::ssize(sites_), 2});
  for (Complex* next = motion.view<Complex>().data(); const Site& site : sites_)
    *next++ = site.displacement, *next++ = site.velocity;
  checkpoint.put(group + "motion", motion);
  checkpoint.put(group + "z", z_);
  checkpoint.put(group + "active", active_ ? 1.0 : 0.0);
}

void Antenna::restore(Checkpoint& checkpoint, const std::string& group) {
  if (!checkpoint.is_kassays()) {
    z_ += speed_ * checkpoint.number("/time");
    return;
  }
  const Array motion =
      checkpoint.take(group + "motion", ElementType::complex128, {std::ssize(sites_), 2});
  for (const Complex* next = motion.view<Complex>().data(); Site & site : sites_)
    site.displacement = *next++, site.velocity = *next++;
  z_ = checkpoint.number(group + "z");
  active_ = checkpoint.number(group + "active") != 0;
}

void Antenna::deposit_charge(double box_zmin, AntennaSources& sources) const {
  deposit(1, box_zmin, sources);
}

void Antenna::deposit_current(double box_zmin, AntennaSources& sources) const {
  deposit(3, box_zmin, sources);
}

void Antenna::deposit(Index components, double box_zmin, AntennaSources& sources) const {
  if (!active_) return;
  Machine& host = domain_.host;
  const Layout& layout = domain_.layout;

  // Each site is a pair of opposite charges that move in opposite ways.
  const auto charges = host.allocate<double>("antenna", 8, 2 * std::ssize(sites_));
  for (Index i = 0; i < charges.extent(1); ++i) {
    const Site& site = sites_[i / 2];
    const double sign = i % 2 == 0 ? 1 : -1;
    const Complex position = site.base + sign * site.displacement,
                  u = (sign / si::c) * site.velocity;
    const std::array values{position.re, position.im,    z_, sign * site.charge, u.re,
                            u.im,        speed_ / si::c, 1.0};
    for (Index row = 0; row < 8; ++row) charges(row, i) = values.at(row);
  }
  const auto [x, y, z, w, ux, uy, uz, inv_gamma] =
      std::array{charges.slice(0), charges.slice(1), charges.slice(2), charges.slice(3),
                 charges.slice(4), charges.slice(5), charges.slice(6), charges.slice(7)};

  // They deposit on a grid of just the two rows round them.
  const double below = std::ceil((z_ - layout.local_zmin(box_zmin)) / layout.dz - 0.5) - 1;
  const double zmin = layout.local_zmin(box_zmin) + below * layout.dz;
  const auto blank = [&] {
    return host.zeros<Complex>("antenna", components, layout.Nm, 2, layout.Nr);
  };
  const Buffer<Complex, 4> rows = blank();
  if (components == 1) {
    host.run(DepositCharge{.shape = linear_shape,
                           .x = x,
                           .y = y,
                           .z = z,
                           .w = w,
                           .q = 1,
                           .zmin = zmin,
                           .dz = layout.dz,
                           .dr = layout.dr,
                           .ruyten = ruyten_,
                           .rho = rows.slice(0)});
  } else {
    host.run(DepositCurrent{.shape = linear_shape,
                            .x = x,
                            .y = y,
                            .z = z,
                            .w = w,
                            .ux = ux,
                            .uy = uy,
                            .uz = uz,
                            .inv_gamma = inv_gamma,
                            .q = 1,
                            .zmin = zmin,
                            .dz = layout.dz,
                            .dr = layout.dr,
                            .ruyten = ruyten_,
                            .Jr = rows.slice(0),
                            .Jt = rows.slice(1),
                            .Jz = rows.slice(2)});
  }

  const Index first_row = (static_cast<Index>(below) % layout.Nz + layout.Nz) % layout.Nz;
  if (first_row < layout.Nz - 1) return sources.push_back({first_row, rows});
  // The two rows are the last and the first of a periodic grid, so each goes in a pair of its own.
  for (const Index row : {0, 1}) {
    const Buffer<Complex, 4> pair = blank();
    for (Index c = 0; c < components; ++c) {
      for (Index m = 0; m < layout.Nm; ++m)
        std::copy_n(&rows(c, m, row, 0), layout.Nr, &pair(c, m, 1 - row, 0));
    }
    sources.push_back({row == 0 ? layout.Nz - 2 : 0, pair});
  }
}

}  // namespace kassay::simulation
