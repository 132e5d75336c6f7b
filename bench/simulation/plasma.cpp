#include "bench/simulation/plasma.hpp"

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
      cells_(centres_between(species.p_zmin, species.p_zmax, deck.zmin, layout.dz,
                             {layout.first_physical, layout.first_physical + layout.physical})),
      injects_(deck.window_speed && species.continuous_injection &&
               layout.rank == layout.ranks - 1),
      next_id_(layout.rank) {
  const Span columns = centres_between(species.p_rmin, species.p_rmax, 0, layout.dr, {0, deck.Nr});
  rings_ = {columns.first * lattice_.p_nr, columns.last * lattice_.p_nr};
}

Plasma::Span Plasma::centres_between(double low, double high, double origin, double spacing,
                                     Span cells) {
  const auto centre = [&](Index cell) { return origin + (cell + 0.5) * spacing; };
  while (cells.size() > 0 && centre(cells.first) <= low) ++cells.first;
  while (cells.size() > 0 && centre(cells.last - 1) >= high) --cells.last;
  return cells;
}

double Plasma::expected_count() const {
  auto cells = static_cast<double>(cells_.size());
  if (deck_.window_speed && species_.continuous_injection) {
    const double ahead =
        layout_.exchange_period * deck_.dt * std::abs(*deck_.window_speed - speed_);
    cells = layout_.owned + 2 * ahead / layout_.dz;
  }
  return cells * lattice_.p_nz * rings_.size() * lattice_.p_nt;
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

HostParticles Plasma::create(std::vector<Row> rows) {
  std::erase_if(rows, [](const Row& row) { return row.density <= 0; });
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
  std::vector<Row> rows;
  for (Index k = cells_.first * lattice_.p_nz; k < cells_.last * lattice_.p_nz && rings_.size() > 0;
       ++k) {
    const double z = deck_.zmin + (k + 0.5) * row_spacing_;
    rows.push_back({k, z, density_at(z)});
  }
  HostParticles particles = create(std::move(rows));
  if (injects_) {
    const View<double> z = particles.at("z").view<double>();
    z_end_ = z.size() > 0 ? z[z.size() - 1] + row_spacing_ / 2 : deck_.zmax;
    z_inject_ = layout_.edge(deck_.zmin, deck_.Nz + layout_.damp + 3) +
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
  std::vector<Row> rows;
  for (Index behind = std::exchange(waiting_rows_, 0); behind > 0; --behind) {
    const double z = z_end_ - (behind - 0.5) * row_spacing_, zeta = z - speed_ * time;
    rows.push_back({std::llround((zeta - deck_.zmin) / row_spacing_ - 0.5), z, density_at(zeta)});
  }
  return create(std::move(rows));
}

}  // namespace kassay::simulation
