// The one rank of a build without MPI.
#include "harness/support/errors.hpp"
#include "simulation/ranks/launcher.hpp"
#include "simulation/ranks/ranks.hpp"

namespace kassay::ranks {

const World& world() {
  // Each process would run the whole deck, and all would write the same files.
  if (launched_ranks() > 1)
    throw Unavailable("kassay was built without MPI, so it cannot run on several ranks");
  static const World alone;
  return alone;
}

std::string library() { return {}; }

void exchange(const Transfer& /*left*/, const Transfer& /*right*/) {}

std::vector<Array> gather(const Array& array) { return {array}; }

double sum(double value) { return value; }

double maximum(double value) { return value; }

void finish() {}

void fail(int /*status*/, const std::string& message) { print_error(message); }

}  // namespace kassay::ranks
