#include "simulation/attributes.hpp"

#include <algorithm>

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
