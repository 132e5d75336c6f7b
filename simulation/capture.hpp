// Takes a kernel's live inputs out of a run.
#pragma once

#include "harness/core/case.hpp"
#include "simulation/io/deck.hpp"
#include "simulation/settings.hpp"

namespace kassay::simulation {

/// Runs the deck through step `at`, counted from 0, and gives this rank's largest call of the
/// kernel in that step. If the settings name no variant and the default does not call it,
/// `baseline` is run. Throws InputError, with the kernels that were called, if it is not among
/// them.
Case capture(const Deck& deck, RunSettings settings, const CatalogEntry& kernel, Index at);

}  // namespace kassay::simulation
