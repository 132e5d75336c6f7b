// The part of the step in which its variants differ: the fields, and their action on particles.
#pragma once

#include "simulation/particles.hpp"
#include "simulation/sources/antenna.hpp"

namespace kassay::simulation {

/// The fields that one step leaves for the next, on the host. Each is a stack of (Nm, Nz, Nr).
struct CarriedFields {
  Array real;      ///< E and B, with the components (r, t, z).
  Array partial;   ///< The same in (z, kr), with (p, m, z). Neither follows exactly from the other.
  Array rho_prev;  ///< In (kz, kr).
};

/// In each function, `zmin` is the left edge of the local grid.
class Solver {
 public:
  virtual ~Solver() = default;

  /// Deposits the charge at the start of a step, as rho_prev.
  virtual void deposit_previous_charge(std::vector<Particles>& species, double zmin,
                                       const AntennaSources& antennas) = 0;

  /// Gathers, pushes, and deposits J at mid-step and rho at the end, by when a Galilean grid has
  /// moved by `grid_shift`.
  virtual void advance_particles(std::vector<Particles>& species, double zmin, double grid_shift,
                                 const AntennaSources& antenna_current,
                                 const AntennaSources& antenna_charge) = 0;

  /// Corrects J, pushes E and B, moves the window by n_move cells and applies the boundaries.
  virtual void advance_fields(Index n_move) = 0;

  /// E and B, as a stack whose third axis is z. They stay at one address.
  virtual View<const Complex, 4> real_fields() const = 0;

  /// Brings J and rho_prev to real space, for the two below. Every rank must call it.
  virtual void reveal_sources() = 0;

  /// The ten fields on the local grid, as (10, Nm, Nz, Nr).
  virtual Array download_fields() = 0;

  /// The result of diag.extract_slice for the physical columns.
  virtual Array slice(Index row, double weight_of_row) = 0;

  virtual CarriedFields save() = 0;
  virtual void restore(const CarriedFields& fields) = 0;

 protected:
  explicit Solver(Domain& domain)
      : domain_(domain), deck_(domain.deck), layout_(domain.layout), machine_(domain.machine) {}

  template <class Work>
  void stage(Stage name, const Work& work) {
    domain_.stages.run(name, work);
  }

  void overwrite(View<Complex, 4> on_device, const void* on_host) const {
    machine_.device().upload(on_device.data(), on_host, on_device.size() * sizeof(Complex));
  }

  Domain& domain_;
  const Deck& deck_;
  const Layout& layout_;
  Machine& machine_;
};

struct StepVariant {
  const char* name;
  /// `fields` are the first E and B, on the host, as (components, Nm, Nz, Nr).
  std::unique_ptr<Solver> (*make_solver)(Domain& domain, const Tables& tables,
                                         View<Complex, 4> fields);
  bool runs_on_reference, keeps_inv_gamma;
  /// Whether it deposits rho_prev even where that would only repeat the last rho_next.
  bool always_deposits_previous_charge;
  /// Whether its advance_particles also brings particles back into a periodic box.
  bool wraps_as_it_pushes;
  /// Whether advance_particles and advance_fields may be captured in a graph.
  bool can_be_captured;
  /// The most steps between sorts.
  Index sort_period;
  /// About the most arrays that it holds, of the size of one field and of one attribute.
  Index field_arrays, particle_arrays;
};

template <class Kind>
std::unique_ptr<Solver> make(Domain& domain, const Tables& tables, View<Complex, 4> fields) {
  return std::make_unique<Kind>(domain, tables, fields);
}

/// Launches the catalog's kernels one by one, in FBPIC's order.
extern const StepVariant baseline_step;

/// Does the same work in the few kernels of kassay/pic/fused.hpp.
extern const StepVariant fused_step;

/// With no name, the back end's default. Throws InputError if it has no such variant.
const StepVariant& step_variant(Backend backend, const std::string& name);

/// Runs diag.extract_slice on a stack of E and B, and one of J and rho.
Array extract_slice(Machine& machine, View<Complex, 4> fields, View<Complex, 4> sources, Index row,
                    double weight_of_row, View<double, 3> slice);

}  // namespace kassay::simulation
