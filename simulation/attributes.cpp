#include "simulation/attributes.hpp"

#include <algorithm>
#include <numeric>

#include "simulation/ranks/ranks.hpp"

namespace kassay::simulation {

HostParticles blank_particles(const Species& species, Index count) {
  HostParticles particles;
  for (const auto& [name, type] : attributes_of(species)) particles[name] = Array(type, {count});
  return particles;
}

HostParticles select(const HostParticles& particles, const std::vector<Index>& chosen) {
  HostParticles selected;
  for (const auto& [name, array] : particles) {
    const View<Word> all = array.view<Word>();
    const Array& part = selected[name] = Array(array.type(), {std::ssize(chosen)});
    std::ranges::transform(chosen, part.view<Word>().begin(), [&](Index i) { return all[i]; });
  }
  return selected;
}

HostParticles select(const HostParticles& particles, const std::vector<Cut>& cuts) {
  if (cuts.empty()) return particles;
  std::vector<Index> chosen(count_of(particles));
  std::iota(chosen.begin(), chosen.end(), 0);
  for (const Cut& cut : cuts) {
    const bool is_gamma = cut.quantity == "gamma";
    const Array array = is_gamma ? inv_gamma_of(particles) : particles.at(cut.quantity);
    std::erase_if(chosen, [&, values = array.view<double>()](Index i) {
      const double value = is_gamma ? 1 / values[i] : values[i];
      return value <= cut.low || value >= cut.high;
    });
  }
  return select(particles, chosen);
}

HostParticles select_in_z(const HostParticles& particles, double low, double high) {
  return select(particles, {Cut{"z", std::nextafter(low, -infinity), high}});
}

Array inv_gamma_of(const HostParticles& particles) {
  const View<double> ux = particles.at("ux").view<double>(), uy = particles.at("uy").view<double>(),
                     uz = particles.at("uz").view<double>();
  Array result = Array::of<double>({ux.size()});
  const View<double> values = result.view<double>();
  for (Index i = 0; i < ux.size(); ++i)
    values[i] = 1 / std::sqrt(1 + ux[i] * ux[i] + uy[i] * uy[i] + uz[i] * uz[i]);
  return result;
}

Array concatenate(const std::vector<Array>& parts) {
  if (parts.size() == 1) return parts.front();
  Index count = 0;
  for (const Array& part : parts) count += part.size();
  Array whole(parts.front().type(), {count});
  std::byte* next = whole.data();
  for (const Array& part : parts) next = std::copy_n(part.data(), part.bytes(), next);
  return whole;
}

HostParticles gather_particles(const HostParticles& own) {
  HostParticles all;
  for (const auto& [name, array] : own) {
    const std::vector<Array> parts = ranks::gather(array);
    if (!parts.empty()) all[name] = concatenate(parts);
  }
  return all;
}

}  // namespace kassay::simulation
