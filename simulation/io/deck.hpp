// The description of a run. docs/decks.md explains each key.
#pragma once

#include <array>
#include <cmath>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "kassay/pic/types.hpp"

namespace kassay::simulation {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// A density, and the macroparticles per cell that carry it.
struct Lattice {
  double n;
  Index p_nz, p_nr, p_nt;
};

/// Points [x, f], between which f is linear, and beyond which it is constant. With none it is 1.
using Profile = std::vector<std::array<double, 2>>;

/// As the lab sees it. It comes to its focus at `zf` at the time `tf`.
struct GaussianBunch {
  double sig_r, sig_z, n_emit, gamma0, sig_gamma, n_physical_particles, tf, zf;
  Index n_macroparticles;
  bool is_backward;
};

/// It has a lattice or is a Gaussian bunch, or else it comes from a file.
struct Species {
  std::string name;
  double q, m;
  std::optional<Lattice> lattice;
  std::optional<GaussianBunch> gaussian;
  double p_zmin = -infinity, p_zmax = infinity, p_rmin = 0, p_rmax = infinity;
  double ux_m = 0, uy_m = 0, uz_m = 0, ux_th = 0, uy_th = 0, uz_th = 0;
  Profile density_profile, radial_profile;
  double parabolic_channel = 0;
  bool random_positions = false, continuous_injection = true, space_charge = false, track = false;

  bool is_thermal() const { return ux_th > 0 || uy_th > 0 || uz_th > 0; }
  bool is_random() const { return is_thermal() || random_positions || gaussian; }
};

struct Laser {
  double a0, waist, tau, z0, zf, lambda0 = 0.8e-6, theta_pol = 0, gamma_boost = 1;
  /// Without an antenna, the pulse is put on the grid directly.
  std::optional<double> z0_antenna;
};

/// The particles whose `quantity` lies strictly between two values.
struct Cut {
  std::string quantity;
  double low, high;

  bool operator==(const Cut&) const = default;
};

/// What a series of snapshots holds.
struct Records {
  std::vector<std::string> fields{"E", "B", "J", "rho"}, species;
  std::vector<Cut> select;

  bool operator==(const Records&) const = default;
};

struct LabFrame {
  double gamma_boost, zmin, zmax, v = si::c, interval;
  Index snapshots;
  Records records;
};

struct Diagnostics {
  std::filesystem::path directory = "diags";
  std::optional<Index> period;
  Records records;
  std::optional<LabFrame> lab_frame;
};

struct Checkpoints {
  std::filesystem::path directory = "checkpoints";
  std::optional<Index> period;
};

/// The speed of a frame with this Lorentz factor, over c.
inline double beta_of(double gamma) { return std::sqrt(1 - 1 / (gamma * gamma)); }

/// Its values are in the run's frame, but for those of lasers and Gaussian bunches.
/// A new member, here or above, also belongs in digest_of.
struct Deck {
  /// Where it was read from, for messages.
  std::filesystem::path path;
  Index steps, Nz, Nr, Nm;
  double zmin = 0, zmax, rmax, dt;
  Index n_order = -1;
  std::optional<Index> n_guard, exchange_period;
  Index n_damp_z = 64, n_damp_r = 32;
  bool open_z = false, open_r = false;
  Index shape = linear_shape;
  bool filter_currents = true;
  std::optional<double> v_comoving;
  bool use_galilean = true, staggered_angles = true;
  double gamma_boost = 1;
  Index seed = 0;
  std::optional<std::filesystem::path> initial_state;
  /// The first rank's file of a checkpoint. It takes the place of `initial_state`.
  std::optional<std::filesystem::path> restart;
  std::optional<double> window_speed;
  std::vector<Species> species;
  std::vector<Laser> lasers;
  std::optional<Diagnostics> diagnostics;
  std::optional<Checkpoints> checkpoints;

  double dz() const { return (zmax - zmin) / static_cast<double>(Nz); }
  double dr() const { return rmax / static_cast<double>(Nr); }
  /// The speed of a Galilean grid, or 0.
  double grid_speed() const { return use_galilean ? v_comoving.value_or(0) : 0; }

  bool injects(const Species& one) const {
    return window_speed && one.lattice && one.continuous_injection;
  }
  bool writes_files() const { return diagnostics || checkpoints; }
  void write_no_files() { diagnostics.reset(), checkpoints.reset(); }

  /// Throws InputError, naming the deck, unless `condition` holds.
  void require(bool condition, const std::string& message) const;
};

/// Throws InputError, which names the file and the key.
Deck read_deck(const std::filesystem::path& path);
Deck parse_deck(std::string_view text, const std::filesystem::path& path);

/// Sixteen hex digits that follow from the work in each step: from every setting but `steps` and
/// the directories, and from the bytes of the file that it starts from.
std::string digest_of(const Deck& deck);

}  // namespace kassay::simulation
