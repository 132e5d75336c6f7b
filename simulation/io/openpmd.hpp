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

/// Writes what `wanted` names to a new file in `directory`.
void write_openpmd(const std::filesystem::path& directory, const Snapshot& snapshot,
                   const Records& wanted, const Deck& deck);

/// The E, B and particles of a file's one iteration. With no mesh, its box is taken for the deck's.
/// FBPIC's checkpoint of a run on one rank, with this layout, is cut down to its physical cells.
State read_openpmd(const hdf5::Reader& file, const Deck& deck, const Layout& whole);

/// A PML's split fields, as they follow E and B in a stack.
inline constexpr std::array split_field_names{"Er_pml", "Et_pml", "Br_pml", "Bt_pml"};

/// One rank's file, with its time. Its fields cover the local grid, and include the split ones.
State read_fbpic_checkpoint(const hdf5::Reader& file, const Deck& deck, const Layout& layout);

}  // namespace kassay::simulation
