// What `compare --run` and the programs that it times tell each other, as lines of JSON on a socket
// that is their standard input. They may be of different releases.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>
#include "kassay/view.hpp"

namespace kassay {

inline constexpr int turns_protocol = 1;

/// A row that a program has checked, or its deck.
struct OfferedRow {
  std::string name;
  /// Its kernel or deck. Each has a time limit of its own.
  std::string group;
  std::string outcome;
  /// Of a deck. A kernel has none.
  Index steps;
};

struct Offer {
  int protocol;
  std::string backend, device;
  std::vector<OfferedRow> rows;
};

/// The first turn of a row sets it up.
struct Turn {
  std::string row;
  Index steps;
};

struct TurnResult {
  double seconds;
  /// What was timed, beyond the row's name.
  std::string problem;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OfferedRow, name, group, outcome, steps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Offer, protocol, backend, device, rows)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Turn, row, steps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TurnResult, seconds, problem)

/// Does nothing if the other end has gone.
void send_line(int socket, const nlohmann::json& message);

/// Waits for one. There is none if the other end has gone.
std::optional<nlohmann::json> receive_line(int socket);

}  // namespace kassay
