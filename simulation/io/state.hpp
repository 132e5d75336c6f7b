// A run's fields and particles at one moment. docs/formats.md defines its file.
#pragma once

#include <cmath>
#include <filesystem>

#include "simulation/attributes.hpp"
#include "simulation/layout.hpp"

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
/// `whole` is the deck's layout on one rank.
State read_initial_state(const Deck& deck, const Layout& whole);

/// A rank's physical cells of one field on its local grid.
Array physical_part(View<Complex, 3> local, const Layout& layout);

/// These give what a file holds at `path`, or for the species, in the type that a run needs. They
/// throw InputError if it is incomplete, of another shape, or not finite.
Array checked(const Array& array, ElementType type, const Shape& shape, const std::string& path);
HostParticles checked(const HostParticles& given, const Species& species);

/// Whether a value in a file is the deck's, which may have been typed with seven digits.
inline bool agrees(double given, double wanted) {
  return std::abs(given - wanted) <= 1e-6 * std::abs(wanted);
}

/// The one that has this name, or that FBPIC's checkpoints give it: "species 0" for the first.
/// Throws InputError if there is none.
const Species& species_named(const Deck& deck, const std::string& name);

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
