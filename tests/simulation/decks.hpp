// Small decks for tests, and ways to run them.
#pragma once

#include "bench/step/run.hpp"
#include "tests/support/scratch.hpp"

namespace kassay::testing {

inline const std::string empty_box =
    "steps = 2\nNz = 16\nNr = 4\nNm = 2\nzmax = 16e-6\nrmax = 4e-6\ndt = 3e-15\n";

inline const std::string electrons =
    "[[species]]\nname = 'electrons'\nq = -1.602176634e-19\nm = 9.1093837139e-31\n";

inline const std::string lattice = "n = 1e24\np_nz = 1\np_nr = 1\np_nt = 4\n";

/// The text with the first `from` changed.
inline std::string with(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

inline simulation::State final_state(const simulation::Deck& deck,
                                     const simulation::RunSettings& settings = {Backend::cpu}) {
  return *simulation::run(deck, settings, true).state;
}

}  // namespace kassay::testing
