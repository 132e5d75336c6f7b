// A row is injected once a quotient reaches a whole number, and round decks make it one exactly.
// Rounding then decides, so every position here comes from FBPIC's operations, in their order.
#include "simulation/sources/plasma.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <ranges>
#include <utility>

#include "simulation/ranks/ranks.hpp"
#include "simulation/sources/random.hpp"

namespace kassay::simulation {
namespace {

/// The turn of a ring's spokes, as a share of their spacing. Multipliers from the plastic number
/// spread it evenly over the rows and rings.
double stagger(Index row, Index ring) {
  const std::uint32_t mixed = 3242174889U * static_cast<std::uint32_t>(row) +
                              2447445414U * static_cast<std::uint32_t>(ring);
  return mixed * 0x1p-32;
}

double value_at(const Profile& points, double place) {
  if (points.empty()) return 1;
  const auto above =
      std::ranges::upper_bound(points, place, {}, [](const auto& point) { return point[0]; });
  if (above == points.begin()) return points.front()[1];
  if (above == points.end()) return points.back()[1];
  const auto [x0, f0] = above[-1];
  const auto [x1, f1] = above[0];
  return f0 + (f1 - f0) / (x1 - x0) * (place - x0);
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
      injects_(deck.injects(species) && layout.rank == layout.ranks - 1),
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
  const auto has_density = [&](Index ring) {
    return radial_factor((ring + 0.5) * layout.dr / lattice_.p_nr) > 0;
  };
  deck.require(
      std::ranges::any_of(std::views::iota(rings_.first, rings_.last), has_density),
      fmt::format("radial_profile of species '{}' is 0 in all its cells; expected some density",
                  species.name));
}

Plasma::Span Plasma::Centres::between(double least, double most, Span span) const {
  while (span.size() > 0 && (*this)[span.first] <= least) ++span.first;
  while (span.size() > 0 && (*this)[span.last - 1] >= most) --span.last;
  return span;
}

bool Plasma::lies_ahead() const {
  if (!deck_.injects(species_) || *deck_.window_speed <= speed_) return false;
  const auto is_ahead = [&](const auto& point) { return point[0] > deck_.zmax && point[1] > 0; };
  return density_at(deck_.zmax) > 0 || std::ranges::any_of(species_.density_profile, is_ahead);
}

double Plasma::expected_count() const {
  auto rows = static_cast<double>(first_rows_.count);
  if (deck_.injects(species_)) {
    const double ahead =
        layout_.exchange_period * deck_.dt * std::abs(*deck_.window_speed - speed_);
    rows = (layout_.owned + 2 * ahead / layout_.dz) * lattice_.p_nz;
  }
  return rows * rings_.size() * lattice_.p_nt;
}

double Plasma::density_at(double zeta) const {
  return lattice_.n * value_at(species_.density_profile, zeta);
}

double Plasma::radial_factor(double r) const {
  return value_at(species_.radial_profile, r) * (1 + species_.parabolic_channel * r * r);
}

HostParticles Plasma::create(const Centres& positions, double time) {
  const double drift = speed_ * time, ring_spacing = layout_.dr / lattice_.p_nr,
               sector = 2 * std::numbers::pi / lattice_.p_nt;
  std::vector<double> rows;
  for (Index i = 0; i < positions.count; ++i) {
    if (species_.random_positions || density_at(positions[i] - drift) > 0)
      rows.push_back(positions[i]);
  }
  HostParticles particles =
      blank_particles(species_, std::ssize(rows) * rings_.size() * lattice_.p_nt);
  const auto real = [&](const char* name) { return particles.at(name).view<double>(); };
  const View<double> x = real("x"), y = real("y"), z = real("z"), w = real("w"), ux = real("ux"),
                     uy = real("uy"), uz = real("uz");
  std::ranges::fill(ux, species_.ux_m);
  std::ranges::fill(uy, species_.uy_m);
  std::ranges::fill(uz, species_.uz_m);
  for (Index i = 0; const double row : rows) {
    const Index k = std::llround((row - drift - deck_.zmin) / layout_.dz * lattice_.p_nz - 0.5);
    std::optional<Random> random;
    if (species_.is_random()) random.emplace(deck_, species_, k);
    for (Index ring = rings_.first; ring < rings_.last; ++ring) {
      const double turn = deck_.staggered_angles ? stagger(k, ring) : 0;
      for (Index spoke = 0; spoke < lattice_.p_nt; ++spoke, ++i) {
        double r = (ring + 0.5) * ring_spacing, angle = sector * (spoke + turn);
        z[i] = row;
        if (random && species_.random_positions) {
          z[i] = random->uniform(positions.low, positions.high);
          r = random->uniform(rings_.first * ring_spacing, rings_.last * ring_spacing);
          angle = random->uniform(0, 2 * std::numbers::pi);
        }
        x[i] = r * std::cos(angle);
        y[i] = r * std::sin(angle);
        w[i] =
            density_at(z[i] - drift) * radial_factor(r) * r * sector * ring_spacing * row_spacing_;
        if (!random || !species_.is_thermal()) continue;
        ux[i] = random->normal(species_.ux_m, species_.ux_th);
        uy[i] = random->normal(species_.uy_m, species_.uy_th);
        uz[i] = random->normal(species_.uz_m, species_.uz_th);
      }
    }
  }
  if (std::ranges::count(w, 0) > 0) particles = select(particles, {Cut{"w", 0, infinity}});
  if (species_.track) {
    for (std::uint64_t& id : particles.at("id").view<std::uint64_t>())
      id = std::exchange(next_id_, next_id_ + layout_.ranks);
  }
  return particles;
}

std::optional<double> Plasma::front_of(const HostParticles& own) const {
  if (count_of(own) == 0) return std::nullopt;
  return std::ranges::max(own.at("z").view<double>()) + row_spacing_ / 2;
}

void Plasma::start_injecting(std::optional<double> front, double box_zmin) {
  if (!injects_) return;
  z_end_ = front.value_or(layout_.edge(box_zmin, deck_.Nz));
  const double outer_zmax =
      layout_.edge(layout_.edge(box_zmin, -layout_.absorber()), deck_.Nz + 2 * layout_.absorber());
  z_inject_ = layout_.edge(outer_zmax, 3 - layout_.inject) +
              layout_.exchange_period * deck_.dt * (*deck_.window_speed - speed_);
}

HostParticles Plasma::load() {
  HostParticles particles = create(first_rows_, 0);
  const bool fills_rows = species_.random_positions && first_rows_.count > 0;
  start_injecting(fills_rows ? first_rows_.high : front_of(particles), deck_.zmin);
  return particles;
}

void Plasma::go_on_from(const HostParticles& own, double box_zmin) {
  start_injecting(front_of(own), box_zmin);
  if (!species_.track) return;
  const View<std::uint64_t> ids = own.at("id").view<std::uint64_t>();
  const double largest =
      ranks::maximum(ids.size() > 0 ? static_cast<double>(std::ranges::max(ids)) : -1);
  deck_.require(
      !injects_ || largest < 0x1p52,
      fmt::format(
          "species '{}' has the id {:.0f}; expected ids below 2^52, so that new ones can follow",
          species_.name, largest));
  if (injects_)
    next_id_ += static_cast<std::uint64_t>(largest - layout_.rank + layout_.ranks) / layout_.ranks *
                layout_.ranks;
}

void Plasma::save(Checkpoint& checkpoint, const std::string& group) const {
  if (!injects_) return;
  checkpoint.put(group + "z_end", z_end_);
  checkpoint.put(group + "z_inject", z_inject_);
  checkpoint.put(group + "waiting_rows", static_cast<double>(waiting_rows_));
  checkpoint.put(group + "next_id", static_cast<double>(next_id_));
}

void Plasma::restore(const Checkpoint& checkpoint, const std::string& group) {
  if (!injects_ || !checkpoint.has(group + "z_end")) return;
  z_end_ = checkpoint.number(group + "z_end");
  z_inject_ = checkpoint.number(group + "z_inject");
  waiting_rows_ = checkpoint.count(group + "waiting_rows");
  next_id_ = checkpoint.count(group + "next_id");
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
