// A run's fields and particles at one moment. docs/formats.md defines its file.
#pragma once

#include <cmath>
#include <filesystem>

#include "simulation/attributes.hpp"

namespace kassay::simulation {

/// The ten fields of a state, in the order in which they are stacked.
inline constexpr std::array field_names{"Er", "Et", "Ez", "Br", "Bt",
                                        "Bz", "Jr", "Jt", "Jz", "rho"};

struct State {
  Index iteration = 0;
  double time = 0;
  /// The left edge of the physical box.
  double zmin = 0;
  /// Each is (Nm, Nz, Nr), over the physical cells.
  Arrays fields;
  std::map<std::string, HostParticles> species;
  /// The size of a cell, where it is known.
  std::optional<double> dz, dr;
};

State read_state(const std::filesystem::path& path);
void write_state(const std::filesystem::path& path, const State& state);

/// The E, B and particles that a deck starts from, in a state file or an openPMD one, checked
/// against the deck and moved along z into its box. Without `initial_state` there are none.
State read_initial_state(const Deck& deck);

/// Whether a value in a file is the deck's, which may have been typed with seven digits.
inline bool agrees(double given, double wanted) {
  return std::abs(given - wanted) <= 1e-6 * std::abs(wanted);
}

/// The species that an initial state may fill under this name. Throws InputError if there is none.
const Species& species_to_fill(const Deck& deck, const std::string& name);

bool is_finite(const Array& array);

/// What a state has that could be wrong.
struct Contents {
  Index steps = 0, particles = 0;
  /// False if every field is zero everywhere.
  bool has_fields = false;
};

Contents contents_of(const State& state);

struct Difference {
  /// Infinite if the states do not line up, or if a particle has no partner within the tolerance.
  double error = 0;
  std::string quantity;
  /// Of the expected state.
  Contents compared;
};

/// The largest difference, relative to the scale of its kind of quantity in `expected`.
/// `least_density` is that of the charges which can cancel in rho, and bounds the fields' scales.
Difference compare_states(const State& expected, const State& actual, double tolerance,
                          double least_density = 0);

}  // namespace kassay::simulation
