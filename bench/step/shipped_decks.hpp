// The decks of bench/decks are built in, so that the program needs no files beside it.
#pragma once

#include <map>

#include "simulation/io/deck.hpp"

namespace kassay::simulation {

/// By their names with no extension.
extern const std::map<std::string, std::string> shipped_deck_texts;

Deck shipped_deck(const std::string& name);

/// The file, or if there is none the shipped deck of that name.
Deck find_deck(const std::string& path_or_name);

/// Where a command takes either a deck or a pattern of kernels.
bool names_deck(const std::string& word);

}  // namespace kassay::simulation
