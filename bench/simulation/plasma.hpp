// Creates a species' particles on its lattice: at the start, and ahead of a moving window.
#pragma once

#include "bench/simulation/attributes.hpp"
#include "bench/simulation/layout.hpp"

namespace kassay::simulation {

class Plasma {
 public:
  /// The species must have a lattice.
  Plasma(const Deck& deck, const Layout& layout, const Species& species);

  /// About the most particles that this rank will hold.
  double expected_count() const;

  /// Fills this rank's physical cells.
  HostParticles load();

  /// Follows a window that moves for `duration`, counting the rows that it uncovers.
  void advance(double duration);

  /// Creates the rows that are waiting.
  HostParticles inject(double time);

 private:
  struct Row {
    Index k;
    double z, density;
  };

  /// Cells, or lattice sites, from `first` up to `last`.
  struct Span {
    Index first, last;

    Index size() const { return last - first; }
  };

  static Span centres_between(double low, double high, double origin, double spacing, Span cells);
  double density_at(double zeta) const;
  HostParticles create(std::vector<Row> rows);

  const Deck& deck_;
  const Layout& layout_;
  const Species& species_;
  const Lattice& lattice_;
  double row_spacing_, speed_;
  Span cells_, rings_;
  bool injects_;
  std::uint64_t next_id_;
  /// The front of the plasma, the point to fill up to, and the rows behind the front that are not
  /// yet made.
  double z_end_ = 0, z_inject_ = 0;
  Index waiting_rows_ = 0;
};

}  // namespace kassay::simulation
