// Gaussian bunches, and the fields that any bunch carries with it.
#pragma once

#include "simulation/attributes.hpp"
#include "simulation/tables.hpp"

namespace kassay::simulation {

/// All its particles that are in the box, in the run's frame. Throws InputError if there are none.
HostParticles gaussian_bunch(const Deck& deck, const Species& species);

/// The fields of charges that have always moved along z at their mean energy. They are found on the
/// owned cells of all ranks.
class SpaceCharge {
 public:
  /// `whole` is the deck's layout on one rank.
  SpaceCharge(const Deck& deck, Layout whole, Machine& host);

  /// Adds those of a whole species to this rank's owned cells of E and B, which are on the host.
  void add(const Species& species, const HostParticles& all, const Layout& layout,
           View<Complex, 4> fields);

 private:
  /// Jr, Jt, Jz and rho in real space.
  Buffer<Complex, 4> deposit(const Species& species, const HostParticles& particles);

  const Deck& deck_;
  Layout grid_;
  Machine& host_;
  Tables tables_;
};

}  // namespace kassay::simulation
