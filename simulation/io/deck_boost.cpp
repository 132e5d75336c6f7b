#include "simulation/io/deck_parts.hpp"

namespace kassay::simulation {
namespace {

/// By what the boost multiplies the density of something that moves at this share of c, and so
/// divides its length.
double compression(double gamma, double speed) { return gamma * (1 - beta_of(gamma) * speed); }

void boost_lattice(Species& s, double gamma) {
  const double energy = std::sqrt(1 + s.uz_m * s.uz_m + s.ux_m * s.ux_m + s.uy_m * s.uy_m);
  const double factor = compression(gamma, s.uz_m / energy);
  s.lattice->n *= factor;
  s.p_zmin /= factor;
  s.p_zmax /= factor;
  for (auto& [z, f] : s.density_profile) z /= factor;
  // To first order in the spread.
  s.uz_th *= factor;
  s.uz_m = gamma * (s.uz_m - beta_of(gamma) * energy);
}

}  // namespace

void boost_from_lab(Deck& deck) {
  const double gamma = deck.gamma_boost, beta = beta_of(gamma);
  // The box moves with the light.
  const double stretch = 1 / compression(gamma, 1);
  for (double* value : {&deck.zmin, &deck.zmax, &deck.dt}) *value *= stretch;
  if (const std::optional<double> v = deck.window_speed)
    deck.window_speed = (*v - si::c * beta) / (1 - *v * beta / si::c);
  deck.v_comoving = deck.v_comoving.value_or(-si::c * beta);
  for (Species& species : deck.species) {
    if (species.lattice) boost_lattice(species, gamma);
  }
}

}  // namespace kassay::simulation
