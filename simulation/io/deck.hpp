// The description of a run. docs/decks.md explains each key.
#pragma once

#include <array>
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

struct Species {
  std::string name;
  double q, m;
  std::optional<Lattice> lattice;
  double p_zmin = -infinity, p_zmax = infinity, p_rmin = 0, p_rmax = infinity;
  double ux_m = 0, uy_m = 0, uz_m = 0;
  std::vector<std::array<double, 2>> density_profile;
  bool continuous_injection = true, track = false;
};

struct Laser {
  double a0, waist, tau, z0, zf, lambda0 = 0.8e-6, theta_pol = 0, gamma_boost = 1;
  /// Without an antenna, the pulse is put on the grid directly.
  std::optional<double> z0_antenna;
};

struct LabFrame {
  double gamma_boost, zmin, zmax, v = si::c, interval;
  Index snapshots;
};

struct Diagnostics {
  std::filesystem::path directory = "diags";
  std::optional<Index> period;
  std::vector<std::string> fields{"E", "B", "J", "rho"}, species;
  std::optional<LabFrame> lab_frame;
};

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
  std::optional<std::filesystem::path> initial_state;
  std::optional<double> window_speed;
  std::vector<Species> species;
  std::vector<Laser> lasers;
  std::optional<Diagnostics> diagnostics;

  double dz() const { return (zmax - zmin) / static_cast<double>(Nz); }
  double dr() const { return rmax / static_cast<double>(Nr); }
  /// The speed of a Galilean grid, or 0.
  double grid_speed() const { return use_galilean ? v_comoving.value_or(0) : 0; }

  /// Throws InputError, naming the deck, unless `condition` holds.
  void require(bool condition, const std::string& message) const;
};

/// Throws InputError, which names the file and the key.
Deck read_deck(const std::filesystem::path& path);
Deck parse_deck(std::string_view text, const std::filesystem::path& path);

/// Sixteen hex digits that follow from the work in each step: from every setting but `steps` and
/// the diagnostics' directory, and from the bytes of the initial state.
std::string digest_of(const Deck& deck);

}  // namespace kassay::simulation
