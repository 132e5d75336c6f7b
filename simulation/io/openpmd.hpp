// openPMD 1.1 files over HDF5, one for each iteration, in the form that FBPIC writes.
#pragma once

#include "harness/core/hdf5.hpp"
#include "simulation/io/state.hpp"

namespace kassay::simulation {

/// Powers of length, mass, time and current.
using Dimension = std::array<double, 4>;

inline const std::map<std::string, Dimension> record_dimensions{
    {"E", {1, 1, -3, -1}},       {"B", {0, 1, -2, -1}},      {"J", {-2, 0, 0, 1}},
    {"rho", {-3, 0, 1, 1}},      {"position", {1, 0, 0, 0}}, {"positionOffset", {1, 0, 0, 0}},
    {"momentum", {1, 1, -1, 0}}, {"charge", {0, 0, 1, 1}},   {"mass", {0, 1, 0, 0}}};

struct Snapshot {
  Index iteration;
  double time, dt, zmin, dz;
  /// How far J and the momenta are from `time`.
  double stagger;
  /// Each is (2 Nm - 1, Nr, Nz), with the rows Re F0, 2 Re F1, 2 Im F1 and so on.
  Arrays fields;
  std::map<std::string, HostParticles> species;
};

Snapshot snapshot_of(const State& state, const Deck& deck);

/// Writes the fields and species that the deck's diagnostics name to a new file in `directory`.
void write_openpmd(const std::filesystem::path& directory, const Snapshot& snapshot,
                   const Deck& deck);

/// The E, B and particles of a file's one iteration. With no mesh, its box is taken for the deck's.
State read_openpmd(const hdf5::Reader& file, const Deck& deck);

}  // namespace kassay::simulation
