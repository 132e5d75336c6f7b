#pragma once

#include "simulation/io/deck.hpp"

namespace kassay::simulation {

/// A deck of bench/decks, by its name with no extension. They are built in, so that the program
/// needs no files beside it.
Deck shipped_deck(const std::string& name);

}  // namespace kassay::simulation
