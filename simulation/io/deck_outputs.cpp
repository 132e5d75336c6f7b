#include "simulation/io/deck_parts.hpp"

namespace kassay::simulation {
namespace {

constexpr Index most_snapshots = 1 << 16;

/// A key that is absent has the names in `usual`.
Records read_records(const TomlTable& table, const Records& all, const Records& usual) {
  Records records{table.has("fields") ? table.subset("fields", all.fields) : usual.fields,
                  table.has("species") ? table.subset("species", all.species) : usual.species};
  table.expect(!records.fields.empty() || !records.species.empty(), "fields",
               "a field or a species to write");
  const std::vector<std::string> quantities{"x", "y", "z", "ux", "uy", "uz", "gamma", "w"};
  const TomlTable select = table.table("select", quantities);
  for (const std::string& quantity : quantities) {
    if (!select.has(quantity)) continue;
    const auto [low, high] = select.range(quantity);
    records.select.push_back({quantity, low, high});
  }
  return records;
}

/// A deck with a `gamma_boost` has described the lab's box already.
LabFrame read_lab_frame(const TomlTable& table, const Deck& deck) {
  const bool is_boosted = deck.gamma_boost > 1;
  const auto real = [&](const char* key, double of_deck) {
    return is_boosted ? table.real(key, of_deck) : table.real(key);
  };
  const LabFrame frame{.gamma_boost = real("gamma_boost", deck.gamma_boost),
                       .zmin = real("zmin", deck.zmin),
                       .zmax = real("zmax", deck.zmax),
                       .v = table.real("v", is_boosted ? deck.window_speed.value_or(si::c) : si::c),
                       .interval = table.positive("interval"),
                       .snapshots = table.integer("snapshots", 1, most_snapshots)};
  table.expect(frame.gamma_boost > 1, "gamma_boost", "more than 1");
  table.expect(!is_boosted || frame.gamma_boost == deck.gamma_boost, "gamma_boost",
               "none, since the deck has its own");
  table.expect(frame.zmax > frame.zmin, "zmax", "more than zmin");
  return frame;
}

Diagnostics read_diagnostics(const TomlTable& table, const Deck& deck) {
  Diagnostics diagnostics;
  if (table.has("directory")) diagnostics.directory = table.path("directory");
  table.expect(table.has("period") || table.has("lab_frame"), "period", "it, or a lab_frame table");
  if (table.has("period")) diagnostics.period = table.integer("period", 1, most_steps);
  table.expect(table.has("period") || !table.has("select"), "select",
               "it only with period: lab_frame has a select of its own");
  Records all;
  for (const Species& species : deck.species) all.species.push_back(species.name);
  diagnostics.records = read_records(table, all, all);
  if (!table.has("lab_frame")) return diagnostics;
  table.expect(deck.open_z, "lab_frame", R"(it only with boundaries.z = "open")");
  const TomlTable lab = table.table("lab_frame", {"gamma_boost", "zmin", "zmax", "v", "interval",
                                                  "snapshots", "fields", "species", "select"});
  diagnostics.lab_frame = read_lab_frame(lab, deck);
  diagnostics.lab_frame->records = read_records(lab, all, diagnostics.records);
  return diagnostics;
}

Checkpoints read_checkpoints(const TomlTable& table, const Deck& deck) {
  Checkpoints checkpoints;
  if (table.has("directory")) checkpoints.directory = table.path("directory");
  if (table.has("period")) checkpoints.period = table.integer("period", 1, most_steps);
  const auto place = [](const std::filesystem::path& folder) {
    return absolute(folder / "").lexically_normal();
  };
  table.expect(
      !deck.diagnostics || place(deck.diagnostics->directory) != place(checkpoints.directory),
      "directory", "another than that of the diagnostics");
  return checkpoints;
}

}  // namespace

void read_outputs(const TomlTable& root, Deck& deck) {
  if (root.has("diagnostics")) {
    deck.diagnostics = read_diagnostics(
        root.table("diagnostics",
                   {"directory", "period", "fields", "species", "select", "lab_frame"}),
        deck);
  }
  if (root.has("checkpoints"))
    deck.checkpoints = read_checkpoints(root.table("checkpoints", {"directory", "period"}), deck);
}

}  // namespace kassay::simulation
