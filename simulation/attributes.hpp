// What each particle carries.
#pragma once

#include "kassay/entry/array.hpp"
#include "simulation/io/deck.hpp"

namespace kassay::simulation {

struct Attribute {
  std::string name;
  /// float64 or uint64.
  ElementType type;
};

/// The one list of a species' attributes. Sorting, exchange, diagnostics and state files carry
/// whatever it has, bit for bit, and an attribute that loading does not set starts at zero.
inline std::vector<Attribute> attributes_of(const Species& species) {
  std::vector<Attribute> attributes;
  for (const char* name : {"x", "y", "z", "ux", "uy", "uz", "w"}) {
    attributes.push_back({name, ElementType::float64});
  }
  if (species.track) attributes.push_back({"id", ElementType::uint64});
  return attributes;
}

/// Particles on the host: an array for each attribute, all of one length.
using HostParticles = Arrays;

HostParticles blank_particles(const Species& species, Index count);

inline Index count_of(const HostParticles& particles) { return particles.at("z").size(); }

/// Those at these positions in the arrays.
HostParticles select(const HostParticles& particles, const std::vector<Index>& chosen);

/// Those that pass every cut.
HostParticles select(const HostParticles& particles, const std::vector<Cut>& cuts);

/// Those with low <= z < high.
HostParticles select_in_z(const HostParticles& particles, double low, double high);

Array inv_gamma_of(const HostParticles& particles);

/// The parts' elements, one part after another. There must be a part.
Array concatenate(const std::vector<Array>& parts);

/// On rank 0, the particles of all ranks. Elsewhere, nothing.
HostParticles gather_particles(const HostParticles& own);

}  // namespace kassay::simulation
