#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/support/files.hpp"
#include "simulation/io/deck.hpp"

namespace kassay::simulation {
namespace {

/// FNV-1a over the values as text. Unlike std::hash, it is the same in every build.
class Digest {
 public:
  template <class... Values>
  void add(const Values&... values) {
    (add_one(values), ...);
  }
  std::string text() const { return fmt::format("{:016x}", hash_); }

 private:
  template <class T>
  void add_one(const T& value) {
    for (const unsigned char byte : fmt::format("{};", value)) hash_ = (hash_ ^ byte) * prime;
  }
  template <class T>
  void add_one(const std::optional<T>& value) {
    value ? add_one(*value) : add_one("none");
  }

  static constexpr std::uint64_t prime = 0x100000001b3;
  std::uint64_t hash_ = 0xcbf29ce484222325;
};

/// What 0.1.0 lacked counts only if it is used, so that stored results can still be compared.
void add_species(Digest& digest, const Species& s, const Deck& deck) {
  digest.add("species", s.name, s.q, s.m, s.p_zmin, s.p_zmax, s.p_rmin, s.p_rmax, s.ux_m, s.uy_m,
             s.uz_m, s.continuous_injection, s.track);
  if (s.lattice) digest.add(s.lattice->n, s.lattice->p_nz, s.lattice->p_nr, s.lattice->p_nt);
  for (const auto& [z, f] : s.density_profile) digest.add(z, f);
  for (const auto& [r, f] : s.radial_profile) digest.add("radial", r, f);
  if (s.parabolic_channel != 0) digest.add("channel", s.parabolic_channel);
  if (s.space_charge) digest.add("space_charge");
  if (s.is_random()) digest.add("random", deck.seed, s.ux_th, s.uy_th, s.uz_th, s.random_positions);
  if (const std::optional<GaussianBunch>& b = s.gaussian) {
    digest.add(b->sig_r, b->sig_z, b->n_emit, b->gamma0, b->sig_gamma, b->n_physical_particles,
               b->tf, b->zf, b->n_macroparticles, b->is_backward, deck.gamma_boost);
  }
}

void add_records(Digest& digest, Records records) {
  for (auto* names : {&records.fields, &records.species}) {
    std::ranges::sort(*names);
    digest.add(fmt::format("{}", fmt::join(*names, ",")));
  }
  for (const auto& [quantity, low, high] : records.select) digest.add(quantity, low, high);
}

void add_diagnostics(Digest& digest, const Diagnostics& diagnostics) {
  digest.add("diagnostics", diagnostics.period);
  add_records(digest, diagnostics.records);
  if (const std::optional<LabFrame>& lab = diagnostics.lab_frame) {
    digest.add(lab->gamma_boost, lab->zmin, lab->zmax, lab->v, lab->interval, lab->snapshots);
    if (lab->records != diagnostics.records) add_records(digest, lab->records);
  }
}

}  // namespace

std::string digest_of(const Deck& deck) {
  Digest digest;
  digest.add(deck.Nz, deck.Nr, deck.Nm, deck.zmin, deck.zmax, deck.rmax, deck.dt, deck.n_order,
             deck.n_guard, deck.exchange_period, deck.n_damp_z, deck.n_damp_r, deck.open_z,
             deck.open_r, deck.shape, deck.filter_currents, deck.v_comoving, deck.use_galilean,
             deck.staggered_angles, deck.window_speed);
  if (deck.restart) {
    digest.add("restart", hash_file(*deck.restart));
  } else if (deck.initial_state) {
    digest.add("initial_state", hash_file(*deck.initial_state));
  }
  for (const Species& species : deck.species) add_species(digest, species, deck);
  for (const Laser& l : deck.lasers) {
    digest.add("laser", l.a0, l.waist, l.tau, l.z0, l.zf, l.lambda0, l.theta_pol, l.gamma_boost,
               l.z0_antenna);
  }
  if (deck.diagnostics) add_diagnostics(digest, *deck.diagnostics);
  if (deck.checkpoints) digest.add("checkpoints", deck.checkpoints->period);
  return digest.text();
}

}  // namespace kassay::simulation
