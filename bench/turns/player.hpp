// The part of a program that `compare --run` times.
#pragma once

#include <memory>
#include "bench/timing/sweep.hpp"
#include "bench/turns/protocol.hpp"
#include "simulation/simulation.hpp"

namespace kassay {

class Player {
 public:
  virtual ~Player() = default;

  /// Checks the rows, and says on standard error what is wrong with any.
  virtual std::vector<OfferedRow> offer() = 0;
  virtual TurnResult take(const Turn& turn) = 0;
};

/// The small timed sizes of each variant, with its default tuning unless some is pinned.
std::unique_ptr<Player> kernel_player(const Selection& selection, const FailureRecords& failures);

/// It writes none of the deck's files.
std::unique_ptr<Player> deck_player(simulation::Deck deck, const simulation::RunSettings& settings);

}  // namespace kassay
