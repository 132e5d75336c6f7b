// Creates a species' particles on its lattice: at the start, and ahead of a moving window.
#pragma once

#include "simulation/io/checkpoint.hpp"

namespace kassay::simulation {

class Plasma {
 public:
  /// The species must have a lattice. Throws InputError if its range in r selects no cell.
  Plasma(const Deck& deck, const Layout& layout, const Species& species);

  /// About the most particles that this rank will hold.
  double expected_count() const;

  /// Whether a moving window will ever bring particles into the box.
  bool lies_ahead() const;

  /// Fills this rank's physical cells.
  HostParticles load();

  /// Takes the place of `load`, where this rank's particles come from a file. Every rank must call
  /// it.
  void go_on_from(const HostParticles& own, double box_zmin);

  void save(Checkpoint& checkpoint, const std::string& group) const;
  void restore(const Checkpoint& checkpoint, const std::string& group);

  /// Follows a window that moves for `duration`, counting the rows that it uncovers.
  void advance(double duration);

  /// Creates the rows that are waiting.
  HostParticles inject(double time);

 private:
  /// Cells, or lattice sites, from `first` up to `last`.
  struct Span {
    Index first, last;

    Index size() const { return last - first; }
  };

  /// The middles of `count` equal parts of an interval.
  struct Centres {
    double low, high;
    Index count;

    double spacing() const { return (high - low) / static_cast<double>(count); }
    double operator[](Index i) const { return low + spacing() * (i + 0.5); }
    /// Those of `span` that lie strictly between two bounds.
    Span between(double least, double most, Span span) const;
  };

  double density_at(double zeta) const;
  double radial_factor(double r) const;
  /// `front` is where the plasma ends, if there is any on this rank.
  void start_injecting(std::optional<double> front, double box_zmin);
  std::optional<double> front_of(const HostParticles& own) const;
  /// Makes particles in the rows at these positions, where the plasma has a density.
  HostParticles create(const Centres& positions, double time);

  const Deck& deck_;
  const Layout& layout_;
  const Species& species_;
  const Lattice& lattice_;
  double row_spacing_, speed_;
  Centres first_rows_{};
  Span rings_{};
  bool injects_;
  std::uint64_t next_id_;
  /// The front of the plasma, the point to fill up to, and the rows behind the front that are not
  /// yet made.
  double z_end_ = 0, z_inject_ = 0;
  Index waiting_rows_ = 0;
};

}  // namespace kassay::simulation
