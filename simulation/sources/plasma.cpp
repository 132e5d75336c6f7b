// A row is injected once a quotient reaches a whole number, and round decks make it one exactly.
// Rounding then decides, so every position here comes from FBPIC's operations, in their order.
#include "simulation/sources/plasma.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <utility>

namespace kassay::simulation {
namespace {

/// The turn of a ring's spokes, as a share of their spacing. Multipliers from the plastic number
/// spread it evenly over the rows and rings.
double stagger(Index row, Index ring) {
  const std::uint32_t mixed = 3242174889U * static_cast<std::uint32_t>(row) +
                              2447445414U * static_cast<std::uint32_t>(ring);
  return mixed * 0x1p-32;
}

}  // namespace

Plasma::Plasma(const Deck& deck, const Layout& layout, const Species& species)
    : deck_(deck),
      layout_(layout),
      species_(species),
      lattice_(*species.lattice),
      row_spacing_(layout.dz / lattice_.p_nz),
      speed_(si::c * species.uz_m /
             std::sqrt(1 + species.ux_m * species.ux_m + species.uy_m * species.uy_m +
                       species.uz_m * species.uz_m)),
      injects_(deck.window_speed && species.continuous_injection &&
               layout.rank == layout.ranks - 1),
      next_id_(layout.rank) {
  const double local_zmin = layout.local_zmin(deck.zmin);
  const Centres z{local_zmin, layout.edge(local_zmin, layout.Nz), layout.Nz};
  const Index first = layout.row_of(layout.first_physical);
  const Span cells = z.between(species.p_zmin, species.p_zmax, {first, first + layout.physical});
  if (cells.size() > 0) {
    const double half_cell = (z[1] - z[0]) / 2;
    first_rows_ = {z[cells.first] - half_cell, z[cells.last - 1] + half_cell,
                   cells.size() * lattice_.p_nz};
    row_spacing_ = first_rows_.spacing();
  }

  const Centres r{0, layout.Nr * layout.dr, layout.Nr};
  const Span columns = r.between(species.p_rmin, species.p_rmax, {0, deck.Nr});
  deck.require(
      columns.size() > 0,
      fmt::format("p_rmin and p_rmax of species '{}' select no cell; expected a range that "
                  "holds one of the cells' centres, which run from {:.6g} to {:.6g}",
                  species.name, r[0], r[deck.Nr - 1]));
  rings_ = {columns.first * lattice_.p_nr, columns.last * lattice_.p_nr};
}

Plasma::Span Plasma::Centres::between(double least, double most, Span span) const {
  while (span.size() > 0 && (*this)[span.first] <= least) ++span.first;
  while (span.size() > 0 && (*this)[span.last - 1] >= most) --span.last;
  return span;
}

bool Plasma::lies_ahead() const {
  if (!deck_.window_speed || !species_.continuous_injection || *deck_.window_speed <= speed_)
    return false;
  const auto is_ahead = [&](const auto& point) { return point[0] > deck_.zmax && point[1] > 0; };
  return density_at(deck_.zmax) > 0 || std::ranges::any_of(species_.density_profile, is_ahead);
}

double Plasma::expected_count() const {
  auto rows = static_cast<double>(first_rows_.count);
  if (deck_.window_speed && species_.continuous_injection) {
    const double ahead =
        layout_.exchange_period * deck_.dt * std::abs(*deck_.window_speed - speed_);
    rows = (layout_.owned + 2 * ahead / layout_.dz) * lattice_.p_nz;
  }
  return rows * rings_.size() * lattice_.p_nt;
}

double Plasma::density_at(double zeta) const {
  const auto& points = species_.density_profile;
  if (points.empty()) return lattice_.n;
  const auto above =
      std::ranges::upper_bound(points, zeta, {}, [](const auto& point) { return point[0]; });
  if (above == points.begin()) return lattice_.n * points.front()[1];
  if (above == points.end()) return lattice_.n * points.back()[1];
  const auto [z0, f0] = above[-1];
  const auto [z1, f1] = above[0];
  return lattice_.n * (f0 + (f1 - f0) / (z1 - z0) * (zeta - z0));
}

HostParticles Plasma::create(const Centres& positions, double time) {
  struct Row {
    Index k;
    double z, density;
  };
  std::vector<Row> rows;
  for (Index i = 0; i < positions.count; ++i) {
    const double zeta = positions[i] - speed_ * time, density = density_at(zeta);
    const Index k = std::llround((zeta - deck_.zmin) / layout_.dz * lattice_.p_nz - 0.5);
    if (density > 0) rows.push_back({k, positions[i], density});
  }
  HostParticles particles =
      blank_particles(species_, std::ssize(rows) * rings_.size() * lattice_.p_nt);
  const auto real = [&](const char* name) { return particles.at(name).view<double>(); };
  const View<double> x = real("x"), y = real("y"), z = real("z"), w = real("w");
  const double ring_spacing = layout_.dr / lattice_.p_nr,
               sector = 2 * std::numbers::pi / lattice_.p_nt;
  Index i = 0;
  for (const Row& row : rows) {
    for (Index ring = rings_.first; ring < rings_.last; ++ring) {
      const double r = (ring + 0.5) * ring_spacing,
                   turn = deck_.staggered_angles ? stagger(row.k, ring) : 0;
      for (Index spoke = 0; spoke < lattice_.p_nt; ++spoke, ++i) {
        x[i] = r * std::cos(sector * (spoke + turn));
        y[i] = r * std::sin(sector * (spoke + turn));
        z[i] = row.z;
        w[i] = row.density * r * sector * ring_spacing * row_spacing_;
      }
    }
  }
  std::ranges::fill(real("ux"), species_.ux_m);
  std::ranges::fill(real("uy"), species_.uy_m);
  std::ranges::fill(real("uz"), species_.uz_m);
  if (species_.track) {
    for (std::uint64_t& id : particles.at("id").view<std::uint64_t>())
      id = std::exchange(next_id_, next_id_ + layout_.ranks);
  }
  return particles;
}

HostParticles Plasma::load() {
  HostParticles particles = create(first_rows_, 0);
  if (injects_) {
    const View<double> z = particles.at("z").view<double>();
    z_end_ = z.size() > 0 ? z[z.size() - 1] + row_spacing_ / 2 : layout_.edge(deck_.zmin, deck_.Nz);
    const double outer_zmax = layout_.edge(layout_.edge(deck_.zmin, -layout_.absorber()),
                                           deck_.Nz + 2 * layout_.absorber());
    z_inject_ = layout_.edge(outer_zmax, 3 - layout_.inject) +
                layout_.exchange_period * deck_.dt * (*deck_.window_speed - speed_);
  }
  return particles;
}

void Plasma::advance(double duration) {
  if (!injects_) return;
  z_inject_ += *deck_.window_speed * duration;
  z_end_ += speed_ * duration;
  const auto uncovered = static_cast<Index>((z_inject_ - z_end_) / row_spacing_);
  waiting_rows_ += uncovered;
  z_end_ += uncovered * row_spacing_;
}

HostParticles Plasma::inject(double time) {
  const Index rows = std::exchange(waiting_rows_, 0);
  return create({z_end_ - rows * row_spacing_, z_end_, rows}, time);
}

}  // namespace kassay::simulation
