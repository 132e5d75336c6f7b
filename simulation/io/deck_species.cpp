#include <algorithm>
#include <utility>
#include "simulation/io/deck_parts.hpp"

namespace kassay::simulation {
namespace {

constexpr Index most_per_cell = 1 << 16;

using Keys = std::vector<std::string>;

Keys joined(std::initializer_list<Keys> parts) {
  Keys all;
  for (const Keys& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

const Keys common_keys{"name", "q", "m", "space_charge", "track"},
    lattice_keys{"n", "p_nz", "p_nr", "p_nt"}, place_keys{"p_zmin",
                                                          "p_zmax",
                                                          "p_rmin",
                                                          "p_rmax",
                                                          "density_profile",
                                                          "radial_profile",
                                                          "parabolic_channel",
                                                          "positions"},
    momentum_keys{"ux_m", "uy_m", "uz_m", "ux_th", "uy_th", "uz_th"},
    gaussian_keys{
        "sig_r", "sig_z", "n_emit", "sig_gamma", "n_physical_particles", "n_macroparticles",
        "tf",    "zf"};

void refuse(const TomlTable& table, const Keys& keys, std::string_view expected) {
  for (const std::string& key : keys) table.expect(!table.has(key), key, expected);
}

Species read_common(const TomlTable& table, const Deck& deck, bool has_space_charge) {
  const Species species{.name = table.text("name"),
                        .q = table.real("q"),
                        .m = table.positive("m"),
                        .space_charge = table.flag("space_charge", has_space_charge),
                        .track = table.flag("track", false)};
  const auto is_allowed = [](unsigned char c) { return c >= ' ' && c != '/'; };
  table.expect(std::ranges::all_of(species.name, is_allowed) && species.name != ".", "name",
               "one that an HDF5 group can have: no / or control character, and not .");
  table.expect(std::ranges::count(deck.species, species.name, &Species::name) == 0, "name",
               "a name that no other species has");
  return species;
}

Profile read_profile(const TomlTable& table, const char* key, char axis) {
  const Profile profile = table.pairs(key);
  for (double last = -infinity; const auto& [place, f] : profile) {
    table.expect(std::exchange(last, place) < place && f >= 0, key,
                 fmt::format("[{0}, f] pairs with {0} increasing and f >= 0", axis));
  }
  return profile;
}

void read_place(const TomlTable& table, Species& species) {
  species.p_zmin = table.real("p_zmin", species.p_zmin);
  species.p_zmax = table.real("p_zmax", species.p_zmax);
  species.p_rmin = table.real("p_rmin", species.p_rmin);
  species.p_rmax = table.real("p_rmax", species.p_rmax);
  table.expect(species.p_zmin < species.p_zmax, "p_zmin", "less than p_zmax");
  table.expect(species.p_rmin < species.p_rmax, "p_rmax", "more than p_rmin");
  species.density_profile = read_profile(table, "density_profile", 'z');
  species.radial_profile = read_profile(table, "radial_profile", 'r');
  species.parabolic_channel = table.not_negative("parabolic_channel", 0);
  species.random_positions = table.is("positions", "random", "lattice");
}

Species read_plasma(const TomlTable& table, const Deck& deck) {
  Species species = read_common(table, deck, false);
  species.continuous_injection = table.flag("continuous_injection", true);
  if (std::ranges::any_of(lattice_keys, [&](const std::string& key) { return table.has(key); })) {
    for (const std::string& key : lattice_keys)
      table.expect(table.has(key), key, "all of n, p_nz, p_nr and p_nt, or none");
    species.lattice = {table.positive("n"), table.integer("p_nz", 1, most_per_cell),
                       table.integer("p_nr", 1, most_per_cell),
                       table.integer("p_nt", 1, most_per_cell)};
  }
  read_place(table, species);
  species.ux_m = table.real("ux_m", 0);
  species.uy_m = table.real("uy_m", 0);
  species.uz_m = table.real("uz_m", 0);
  species.ux_th = table.not_negative("ux_th", 0);
  species.uy_th = table.not_negative("uy_th", 0);
  species.uz_th = table.not_negative("uz_th", 0);
  if (!species.lattice) {
    refuse(table, joined({place_keys, momentum_keys}),
           "it only with n: particles from a file are taken as they are");
  }
  return species;
}

Species read_bunch(const TomlTable& table, const Deck& deck) {
  Species bunch = read_common(table, deck, true);
  bunch.continuous_injection = false;
  const double gamma = table.real("gamma0");
  table.expect(gamma >= 1, "gamma0", "at least 1");
  const bool is_backward = table.is("direction", "backward", "forward");
  if (table.is("shape", "gaussian", "flat_top")) {
    refuse(table, joined({lattice_keys, place_keys}), R"(it only with shape = "flat_top")");
    bunch.gaussian = {.sig_r = table.positive("sig_r"),
                      .sig_z = table.positive("sig_z"),
                      .n_emit = table.not_negative("n_emit", 0),
                      .gamma0 = gamma,
                      .sig_gamma = table.not_negative("sig_gamma", 0),
                      .n_physical_particles = table.positive("n_physical_particles"),
                      .tf = table.real("tf", 0),
                      .zf = table.real("zf"),
                      .n_macroparticles = table.integer("n_macroparticles", 1, Index{1} << 40),
                      .is_backward = is_backward};
    return bunch;
  }
  refuse(table, gaussian_keys, R"(it only with shape = "gaussian")");
  for (const char* key : {"p_zmin", "p_zmax", "p_rmax"})
    table.expect(table.has(key), key, "the extent of a flat-top bunch");
  bunch.lattice = {table.positive("n"), table.integer("p_nz", 1, most_per_cell, 2),
                   table.integer("p_nr", 1, most_per_cell, 2),
                   table.integer("p_nt", 1, most_per_cell, 4)};
  read_place(table, bunch);
  bunch.uz_m = (is_backward ? -1 : 1) * std::sqrt(gamma * gamma - 1);
  return bunch;
}

}  // namespace

void read_species(const TomlTable& root, Deck& deck) {
  const std::vector<TomlTable> plasmas = root.tables(
      "species",
      joined({common_keys, lattice_keys, place_keys, momentum_keys, {"continuous_injection"}}));
  for (const TomlTable& table : plasmas) deck.species.push_back(read_plasma(table, deck));
  for (const TomlTable& table : plasmas)
    table.expect(table.has("n") || deck.initial_state || deck.restart, "n",
                 "it, or an initial_state");
  const Keys bunch_keys = joined(
      {common_keys, {"shape", "gamma0", "direction"}, lattice_keys, place_keys, gaussian_keys});
  for (const TomlTable& table : root.tables("bunch", bunch_keys))
    deck.species.push_back(read_bunch(table, deck));
}

}  // namespace kassay::simulation
