// A disc of charges that oscillate so as to emit a laser pulse. It lives on the host.
#pragma once

#include "kernels/runtime/complex.hpp"
#include "simulation/domain.hpp"
#include "simulation/io/checkpoint.hpp"
#include "simulation/tables.hpp"

namespace kassay::simulation {

/// What an antenna adds to two neighbouring rows of the local grid.
struct AntennaRows {
  Index first_row;
  /// On the host: rho alone, or Jr, Jt and Jz, as (components, Nm, 2, Nr).
  Buffer<Complex, 4> values;
};

using AntennaSources = std::vector<AntennaRows>;

class Antenna {
 public:
  Antenna(const Laser& laser, Domain& domain, const Tables& tables);

  /// Makes this the one rank on which it deposits, if the owned cells hold it.
  void claim(double box_zmin);

  /// Sets the velocities that emit the pulse at half a step after `time`.
  void drive(double time);
  void move_half_step();

  /// Append to `sources`, if it deposits on this rank.
  void deposit_charge(double box_zmin, AntennaSources& sources) const;
  void deposit_current(double box_zmin, AntennaSources& sources) const;

  void save(Checkpoint& checkpoint, const std::string& group) const;
  void restore(Checkpoint& checkpoint, const std::string& group);

 private:
  /// Transverse vectors are complex numbers.
  struct Site {
    Complex base, displacement, velocity;
    double charge;
  };

  void deposit(Index components, double box_zmin, AntennaSources& sources) const;

  const Laser& laser_;
  Domain& domain_;
  Buffer<double, 2> ruyten_;
  std::vector<Site> sites_;
  double z_, speed_, mobility_;
  bool active_ = false;
};

}  // namespace kassay::simulation
