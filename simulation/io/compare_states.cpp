#include <algorithm>
#include <cmath>
#include <span>

#include "simulation/io/state.hpp"

namespace kassay::simulation {
namespace {

double relative(double difference, double scale) {
  if (difference == 0) return 0;
  return std::isnan(difference) || scale == 0 ? infinity : std::abs(difference) / scale;
}

void take_worse(Difference& worst, double error, const std::string& quantity) {
  if (error > worst.error) worst.error = error, worst.quantity = quantity;
}

/// E with c B, and rho with J / c, share a scale.
void compare_fields(const State& expected, const State& actual, double least_density,
                    Difference& worst) {
  const auto factor = [](std::string_view name) {
    return name[0] == 'B' ? si::c : name[0] == 'J' ? 1 / si::c : 1;
  };
  const std::span<const char* const> names(field_names);
  const double least_field = least_density * si::c * expected.time / si::epsilon0;
  for (auto [group, scale] :
       {std::pair(names.first(6), least_field), std::pair(names.last(4), least_density)}) {
    for (const char* name : group) {
      for (const Complex value : expected.fields.at(name).view<Complex>()) {
        scale = std::max(scale, factor(name) * std::hypot(value.re, value.im));
      }
    }
    for (const char* name : group) {
      if (actual.fields.at(name).shape() != expected.fields.at(name).shape())
        return take_worse(worst, infinity, name);
      const View<Complex> want = expected.fields.at(name).view<Complex>(),
                          got = actual.fields.at(name).view<Complex>();
      double error = 0;
      for (Index i = 0; i < want.size(); ++i) {
        error = std::max(error, relative(std::hypot(got[i].re - want[i].re, got[i].im - want[i].im),
                                         scale / factor(name)));
      }
      take_worse(worst, error, name);
    }
  }
}

constexpr std::array coordinate_names{"x", "y", "z", "ux", "uy", "uz", "w"};
using Coordinates = std::array<double, coordinate_names.size()>;

Coordinates scales_of(const HostParticles& particles) {
  const auto largest = [&](std::initializer_list<const char*> names, double least) {
    for (const char* name : names) {
      for (const double value : particles.at(name).view<double>())
        least = std::max(least, std::abs(value));
    }
    return least > 0 ? least : 1;
  };
  // A species at rest must not fail on noise.
  const double length = largest({"x", "y", "z"}, 0), momentum = largest({"ux", "uy", "uz"}, 1e-6);
  return {length, length, length, momentum, momentum, momentum, largest({"w"}, 0)};
}

struct Particle {
  std::uint64_t id;
  /// An irregular mean of the coordinates, so no further from a partner's than they are.
  double key;
  Coordinates scaled;
};

std::vector<Particle> sorted(const HostParticles& particles, const Coordinates& scales,
                             bool by_id) {
  constexpr Coordinates mix{0.1732, 0.1414, 0.2236, 0.1131, 0.1049, 0.1327, 0.1111};
  std::vector<Particle> list(count_of(particles));
  for (std::size_t k = 0; k < mix.size(); ++k) {
    for (auto next = list.begin();
         const double value : particles.at(coordinate_names.at(k)).view<double>()) {
      next->scaled.at(k) = value / scales.at(k);
      (next++)->key += mix.at(k) * value / scales.at(k);
    }
  }
  if (by_id) {
    for (auto next = list.begin();
         const std::uint64_t id : particles.at("id").view<std::uint64_t>())
      (next++)->id = id;
  }
  std::ranges::sort(list, {}, [](const Particle& p) { return std::pair(p.id, p.key); });
  return list;
}

double distance(const Particle& a, const Particle& b) {
  double largest = a.id == b.id ? 0 : infinity;
  for (std::size_t k = 0; k < a.scaled.size(); ++k)
    largest = std::max(largest, std::abs(a.scaled[k] - b.scaled[k]));
  return largest;
}

/// Pairs particles one to one, by id or else by nearness, and gives the largest distance.
double compare_particles(const HostParticles& expected, const HostParticles& actual,
                         double tolerance) {
  const bool by_id = expected.contains("id");
  const auto finite = [](const auto& named) { return is_finite(named.second); };
  if (count_of(expected) != count_of(actual) || (by_id && !actual.contains("id")) ||
      !std::ranges::all_of(actual, finite) || !std::ranges::all_of(expected, finite)) {
    return infinity;
  }
  const Coordinates scales = scales_of(expected);
  const std::vector<Particle> want = sorted(expected, scales, by_id),
                              got = sorted(actual, scales, by_id);
  std::vector<bool> paired(got.size());
  double worst = 0;
  for (std::size_t i = 0, first = 0; i < want.size(); ++i) {
    std::size_t partner = i;
    double nearest = by_id ? distance(want[i], got[i]) : infinity;
    while (first < got.size() && (paired[first] || got[first].key < want[i].key - tolerance))
      ++first;
    for (std::size_t j = first; !by_id && j < got.size() && got[j].key <= want[i].key + tolerance;
         ++j) {
      if (!paired[j] && distance(want[i], got[j]) < nearest)
        nearest = distance(want[i], got[partner = j]);
    }
    paired[partner] = true;
    worst = std::max(worst, nearest);
  }
  return worst;
}

}  // namespace

Contents contents_of(const State& state) {
  const auto is_nonzero = [](Complex value) { return value.re != 0 || value.im != 0; };
  Contents contents{.steps = state.iteration};
  for (const auto& [name, field] : state.fields)
    contents.has_fields |= std::ranges::any_of(field.view<Complex>(), is_nonzero);
  for (const auto& [name, particles] : state.species) contents.particles += count_of(particles);
  return contents;
}

Difference compare_states(const State& expected, const State& actual, double tolerance,
                          double least_density) {
  if (actual.iteration != expected.iteration) return {infinity, "iteration"};
  if (actual.species.size() != expected.species.size()) return {infinity, "species"};
  Difference worst{.compared = contents_of(expected)};
  take_worse(worst, relative(actual.time - expected.time, expected.time), "time");
  take_worse(worst,
             relative(actual.zmin - expected.zmin,
                      std::max(std::abs(expected.zmin), si::c * expected.time)),
             "zmin");
  compare_fields(expected, actual, least_density, worst);
  for (const auto& [name, particles] : expected.species) {
    const auto found = actual.species.find(name);
    take_worse(worst,
               found == actual.species.end()
                   ? infinity
                   : compare_particles(particles, found->second, tolerance),
               "species " + name);
  }
  return worst;
}

}  // namespace kassay::simulation
