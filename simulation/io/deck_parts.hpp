// The larger parts of reading a deck. Each takes its root table.
#pragma once

#include "simulation/io/deck.hpp"
#include "simulation/io/toml_table.hpp"

namespace kassay::simulation {

inline constexpr Index most_steps = Index{1} << 40;

/// The species, and after them the bunches.
void read_species(const TomlTable& root, Deck& deck);

/// The diagnostics and checkpoints. The rest must have been read, and not yet boosted.
void read_outputs(const TomlTable& root, Deck& deck);

/// Takes the deck's values from the lab to the frame of its `gamma_boost`.
void boost_from_lab(Deck& deck);

}  // namespace kassay::simulation
