#include "simulation/io/deck.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "harness/support/files.hpp"
#include "simulation/io/toml_table.hpp"

namespace kassay::simulation {
namespace {

constexpr Index most_steps = Index{1} << 40, most_rows = 1 << 24, most_columns = 1 << 14,
                most_modes = 64, most_per_cell = 1 << 16, most_snapshots = 1 << 16;
constexpr std::size_t largest_deck = 1 << 22;

/// A path in which a leading ~/ stands for the home folder, as in a shell.
std::filesystem::path read_path(const TomlTable& table, std::string_view key) {
  const std::string text = table.text(key);
  table.expect(text.find('\0') == std::string::npos, key, "a path");
  if (text != "~" && !text.starts_with("~/")) return text;
  const char* home = std::getenv("HOME");
  table.expect(home && *home, key, "a path without ~, since HOME is not set");
  return home + text.substr(1);
}

Species read_species(const TomlTable& table) {
  Species species{.name = table.text("name"), .q = table.real("q"), .m = table.positive("m")};
  const auto is_word = [](unsigned char c) { return std::isalnum(c) || c == '_'; };
  table.expect(std::ranges::all_of(species.name, is_word), "name", "letters, digits and _");
  const std::array lattice_keys{"n", "p_nz", "p_nr", "p_nt"};
  if (std::ranges::any_of(lattice_keys, [&](const char* key) { return table.has(key); })) {
    for (const char* key : lattice_keys)
      table.expect(table.has(key), key, "all of n, p_nz, p_nr and p_nt, or none");
    species.lattice = {table.positive("n"), table.integer("p_nz", 1, most_per_cell),
                       table.integer("p_nr", 1, most_per_cell),
                       table.integer("p_nt", 1, most_per_cell)};
  }
  species.p_zmin = table.real("p_zmin", species.p_zmin);
  species.p_zmax = table.real("p_zmax", species.p_zmax);
  species.p_rmin = table.real("p_rmin", species.p_rmin);
  species.p_rmax = table.real("p_rmax", species.p_rmax);
  table.expect(species.p_zmin < species.p_zmax, "p_zmin", "less than p_zmax");
  table.expect(species.p_rmin < species.p_rmax, "p_rmax", "more than p_rmin");
  species.ux_m = table.real("ux_m", 0);
  species.uy_m = table.real("uy_m", 0);
  species.uz_m = table.real("uz_m", 0);
  species.density_profile = table.pairs("density_profile");
  double last_z = -infinity;
  for (const auto& [z, f] : species.density_profile) {
    table.expect(std::exchange(last_z, z) < z && f >= 0, "density_profile",
                 "[z, f] pairs with z increasing and f >= 0");
  }
  species.continuous_injection = table.flag("continuous_injection", true);
  species.track = table.flag("track", false);
  for (const char* key :
       {"p_zmin", "p_zmax", "p_rmin", "p_rmax", "ux_m", "uy_m", "uz_m", "density_profile"}) {
    table.expect(species.lattice || !table.has(key), key,
                 "it only with n: particles from a file are taken as they are");
  }
  return species;
}

Laser read_laser(const TomlTable& table) {
  Laser laser{.a0 = table.real("a0"),
              .waist = table.positive("waist"),
              .tau = table.positive("tau"),
              .z0 = table.real("z0")};
  laser.zf = table.real("zf", laser.z0);
  laser.lambda0 = table.positive("lambda0", laser.lambda0);
  laser.theta_pol = table.real("theta_pol", 0);
  laser.gamma_boost = table.real("gamma_boost", 1);
  table.expect(laser.gamma_boost >= 1, "gamma_boost", "at least 1");
  const bool antenna = table.is("method", "antenna", "direct");
  table.expect(antenna == table.has("z0_antenna"), "z0_antenna",
               R"(it exactly when method = "antenna")");
  if (antenna) laser.z0_antenna = table.real("z0_antenna");
  return laser;
}

LabFrame read_lab_frame(const TomlTable& table) {
  const LabFrame frame{.gamma_boost = table.real("gamma_boost"),
                       .zmin = table.real("zmin"),
                       .zmax = table.real("zmax"),
                       .v = table.real("v", si::c),
                       .interval = table.positive("interval"),
                       .snapshots = table.integer("snapshots", 1, most_snapshots)};
  table.expect(frame.gamma_boost > 1, "gamma_boost", "more than 1");
  table.expect(frame.zmax > frame.zmin, "zmax", "more than zmin");
  return frame;
}

Diagnostics read_diagnostics(const TomlTable& table, const Deck& deck) {
  Diagnostics diagnostics;
  if (table.has("directory")) diagnostics.directory = read_path(table, "directory");
  table.expect(table.has("period") || table.has("lab_frame"), "period", "it, or a lab_frame table");
  if (table.has("period")) diagnostics.period = table.integer("period", 1, most_steps);
  diagnostics.fields = table.subset("fields", diagnostics.fields);
  for (const Species& species : deck.species) diagnostics.species.push_back(species.name);
  diagnostics.species = table.subset("species", diagnostics.species);
  table.expect(!diagnostics.fields.empty() || !diagnostics.species.empty(), "fields",
               "a field or a species to write");
  if (table.has("lab_frame")) {
    table.expect(deck.open_z, "lab_frame", R"(it only with boundaries.z = "open")");
    diagnostics.lab_frame = read_lab_frame(
        table.table("lab_frame", {"gamma_boost", "zmin", "zmax", "v", "interval", "snapshots"}));
  }
  return diagnostics;
}

void read_grid(const TomlTable& table, Deck& deck) {
  deck.Nz = table.integer("Nz", 4, most_rows);
  deck.Nr = table.integer("Nr", 4, most_columns);
  deck.Nm = table.integer("Nm", 1, most_modes);
  deck.zmin = table.real("zmin", 0);
  deck.zmax = table.real("zmax");
  table.expect(deck.zmax > deck.zmin && std::isnormal(deck.dz()), "zmax", "more than zmin");
  deck.rmax = table.positive("rmax");
  if (table.has("n_guard")) deck.n_guard = table.integer("n_guard", 1, most_rows);
  if (table.has("exchange_period"))
    deck.exchange_period = table.integer("exchange_period", 1, most_steps);
  const TomlTable damping = table.table("n_damp", {"z", "r"});
  deck.n_damp_z = damping.integer("z", 1, most_rows, deck.n_damp_z);
  deck.n_damp_r = damping.integer("r", 1, most_columns, deck.n_damp_r);
  const TomlTable boundaries = table.table("boundaries", {"z", "r"});
  deck.open_z = boundaries.is("z", "open", "periodic");
  deck.open_r = boundaries.is("r", "open", "reflective");
}

void read_solver(const TomlTable& table, Deck& deck) {
  deck.dt = table.positive("dt");
  deck.n_order = table.integer("n_order", -1, 1 << 16, -1);
  table.expect(deck.n_order == -1 || (deck.n_order > 0 && deck.n_order % 2 == 0), "n_order",
               "-1, or a positive even order");
  deck.shape = table.is("particle_shape", "cubic", "linear") ? cubic_shape : linear_shape;
  deck.filter_currents = table.flag("filter_currents", true);
  if (table.has("v_comoving")) deck.v_comoving = table.real("v_comoving");
  table.expect(std::abs(deck.v_comoving.value_or(0)) < si::c, "v_comoving",
               "a speed below that of light");
  deck.use_galilean = table.flag("use_galilean", true);
  if (table.has("moving_window")) {
    const TomlTable window = table.table("moving_window", {"v"});
    table.expect(deck.open_z, "moving_window",
                 R"(none in a periodic box: a window needs boundaries.z = "open")");
    deck.window_speed = window.real("v", si::c);
    window.expect(*deck.window_speed >= 0, "v", "a speed of 0 or more");
  }
}

Deck read_root(const toml::table& root, const std::filesystem::path& path) {
  const TomlTable table(root, "",
                        {"steps",
                         "Nz",
                         "Nr",
                         "Nm",
                         "zmin",
                         "zmax",
                         "rmax",
                         "dt",
                         "n_order",
                         "n_guard",
                         "n_damp",
                         "exchange_period",
                         "boundaries",
                         "particle_shape",
                         "filter_currents",
                         "v_comoving",
                         "use_galilean",
                         "angles",
                         "initial_state",
                         "moving_window",
                         "species",
                         "laser",
                         "diagnostics"});
  Deck deck{.path = path, .steps = table.integer("steps", 0, most_steps)};
  read_grid(table, deck);
  read_solver(table, deck);
  deck.staggered_angles = !table.is("angles", "aligned", "staggered");
  if (table.has("initial_state"))
    deck.initial_state = path.parent_path() / read_path(table, "initial_state");

  const std::vector<TomlTable> entries =
      table.tables("species", {"name", "q", "m", "n", "p_nz", "p_nr", "p_nt", "p_zmin", "p_zmax",
                               "p_rmin", "p_rmax", "ux_m", "uy_m", "uz_m", "density_profile",
                               "continuous_injection", "track"});
  for (const TomlTable& entry : entries) {
    const Species species = read_species(entry);
    entry.expect(std::ranges::count(deck.species, species.name, &Species::name) == 0, "name",
                 "a name that no other species has");
    deck.species.push_back(species);
  }
  for (const TomlTable& entry : entries)
    entry.expect(entry.has("n") || deck.initial_state, "n", "it, or an initial_state");
  for (const TomlTable& entry :
       table.tables("laser", {"a0", "waist", "tau", "z0", "zf", "lambda0", "theta_pol", "method",
                              "z0_antenna", "gamma_boost"})) {
    table.expect(deck.Nm >= 2, "Nm", "at least 2 modes for a laser");
    deck.lasers.push_back(read_laser(entry));
  }
  if (table.has("diagnostics")) {
    deck.diagnostics = read_diagnostics(
        table.table("diagnostics", {"directory", "period", "fields", "species", "lab_frame"}),
        deck);
  }
  return deck;
}

/// toml++ limits the nesting of values, but overflows its stack on a key of very many parts.
void refuse_deep_keys(std::string_view text) {
  constexpr int most_parts = 64;
  int parts = 1;
  char closer = 0;  // What ends the string or comment that this is in.
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\n' || (closer == 0 && (c == ',' || c == '='))) {
      parts = 1, closer = 0;
    } else if (closer != 0) {
      i += closer == '"' && c == '\\';
      if (c == closer) closer = 0;
    } else if (c == '"' || c == '\'' || c == '#') {
      closer = c == '#' ? '\n' : c;
    } else if (c == '.' && ++parts > most_parts) {
      throw InputError(fmt::format("line {}: expected a key of at most {} parts",
                                   1 + std::ranges::count(text.substr(0, i), '\n'), most_parts));
    }
  }
}

}  // namespace

void Deck::require(bool condition, const std::string& message) const {
  if (!condition) throw InputError(path.string() + ": " + message);
}

Deck parse_deck(std::string_view text, const std::filesystem::path& path) {
  try {
    refuse_deep_keys(text);
    return read_root(toml::parse(text), path);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}: line {}: expected TOML: {}", path.string(),
                                 error.source().begin.line, error.description()));
  } catch (const InputError& error) {
    throw InputError(path.string() + ": " + error.what());
  }
}

Deck read_deck(const std::filesystem::path& path) {
  return parse_deck(read_text(path, largest_deck), path);
}

}  // namespace kassay::simulation
