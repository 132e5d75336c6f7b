// Snapshots, in the lab frame, of a run in a boosted one.
#pragma once

#include "simulation/io/openpmd.hpp"
#include "simulation/simulation.hpp"

namespace kassay::simulation {

/// A moment in the lab is a plane that sweeps backward through the run. Each step adds the slice
/// of fields at that plane, and the particles that crossed it, to a buffer on the host. A snapshot
/// is written once its plane has left the lab box, with only the rows that the run has filled.
class LabSnapshots {
 public:
  explicit LabSnapshots(Simulation& simulation);

  /// For the start of a step, once the particles have been exchanged.
  void collect();

  /// Writes what there is of those that are left, in a folder apart.
  void finish();

  void save(Checkpoint& checkpoint) const;
  bool is_pending(Index number) const;

  struct Counts {
    Index finished = 0, unfinished = 0;
  };
  /// Of the files so far.
  Counts written() const { return written_; }

 private:
  struct Buffered {
    Index number;
    double time, zmin, zmax;
    /// (10, 2 Nm - 1, Nr, Nz), once it has a slice on this rank.
    std::optional<Array> fields;
    /// The rows of its first and latest slices, which count down and may be outside the lab box.
    std::optional<Index> first_row, last_row;
    std::map<std::string, std::vector<HostParticles>> crossed;
  };

  /// Where a snapshot's plane is at a time of the run: in the run's frame, and in the lab.
  double plane(const Buffered& snapshot, double time) const;
  double plane_in_lab(const Buffered& snapshot) const;

  bool has_left_box(const Buffered& snapshot) const {
    return plane_in_lab(snapshot) < snapshot.zmin;
  }
  void restore(Checkpoint& checkpoint);

  Shape shape_of_fields() const { return {10, 2 * deck_.Nm - 1, deck_.Nr, Nz_}; }
  /// Those that have crossed on this rank.
  static HostParticles crossed_of(const Buffered& snapshot, const Species& species);
  void add_slice(Buffered& snapshot);
  void add_particles(Buffered& snapshot, Particles& particles) const;
  /// False if it has no rows to write.
  bool write(const Buffered& snapshot, const char* folder) const;

  Simulation& simulation_;
  const Deck& deck_;
  const Layout& layout_;
  const LabFrame& frame_;
  double gamma_, beta_, dz_;
  Index Nz_ = 0;
  std::vector<Buffered> pending_;
  Counts written_;
};

}  // namespace kassay::simulation
