#include "simulation/io/deck.hpp"

#include <algorithm>

#include "harness/support/files.hpp"
#include "simulation/io/checkpoint.hpp"
#include "simulation/io/deck_parts.hpp"

namespace kassay::simulation {
namespace {

constexpr Index most_rows = 1 << 24, most_columns = 1 << 14, most_modes = 64;
constexpr std::size_t largest_deck = 1 << 22;

Laser read_laser(const TomlTable& table, const Deck& deck) {
  Laser laser{.a0 = table.real("a0"),
              .waist = table.positive("waist"),
              .tau = table.positive("tau"),
              .z0 = table.real("z0")};
  laser.zf = table.real("zf", laser.z0);
  laser.lambda0 = table.positive("lambda0", laser.lambda0);
  laser.theta_pol = table.real("theta_pol", 0);
  laser.gamma_boost = table.real("gamma_boost", deck.gamma_boost);
  table.expect(laser.gamma_boost >= 1, "gamma_boost", "at least 1");
  table.expect(deck.gamma_boost == 1 || laser.gamma_boost == deck.gamma_boost, "gamma_boost",
               "none, since the deck has its own");
  const bool antenna = table.is("method", "antenna", "direct");
  table.expect(antenna == table.has("z0_antenna"), "z0_antenna",
               R"(it exactly when method = "antenna")");
  if (antenna) laser.z0_antenna = table.real("z0_antenna");
  return laser;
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
    window.expect(*deck.window_speed >= beta_of(deck.gamma_boost) * si::c, "v",
                  "a window at least as fast as the frame of gamma_boost");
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
                         "gamma_boost",
                         "seed",
                         "initial_state",
                         "restart",
                         "bunch",
                         "checkpoints",
                         "moving_window",
                         "species",
                         "laser",
                         "diagnostics"});
  Deck deck{.path = path, .steps = table.integer("steps", 0, most_steps)};
  deck.gamma_boost = table.real("gamma_boost", 1);
  table.expect(deck.gamma_boost >= 1 && deck.gamma_boost <= 1e6, "gamma_boost", "1 to 1e6");
  deck.seed = table.integer("seed", 0, UINT32_MAX, 0);
  read_grid(table, deck);
  read_solver(table, deck);
  deck.staggered_angles = !table.is("angles", "aligned", "staggered");
  if (table.has("initial_state"))
    deck.initial_state = path.parent_path() / table.path("initial_state");
  if (table.has("restart"))
    deck.restart = find_checkpoint(path.parent_path() / table.path("restart"));

  read_species(table, deck);
  for (const TomlTable& entry :
       table.tables("laser", {"a0", "waist", "tau", "z0", "zf", "lambda0", "theta_pol", "method",
                              "z0_antenna", "gamma_boost"})) {
    table.expect(deck.Nm >= 2, "Nm", "at least 2 modes for a laser");
    deck.lasers.push_back(read_laser(entry, deck));
  }
  read_outputs(table, deck);
  if (deck.gamma_boost > 1) boost_from_lab(deck);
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
