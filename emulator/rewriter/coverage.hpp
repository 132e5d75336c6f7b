// Has device code note which of its lines and branches are reached.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "emulator/rewriter/tokens.hpp"

namespace kassay::emulator {

/// Cuts functions into regions, each of which runs whole once it starts and sets a flag of its own.
class Regions {
 public:
  explicit Regions(Tokens& tokens) : tokens_(tokens) {}

  /// `open` is the brace of its body. Call it after all other rewriting.
  void add_function(std::size_t open, bool is_kernel);

  /// What must follow the rest of the file.
  std::string registration() const;

 private:
  /// Starts a region after the token `i`.
  void start(std::size_t i);
  void note(std::size_t i, bool is_branch = false);

  // Each returns the last token of what starts at `i`.
  std::size_t block(std::size_t i);
  std::size_t statement(std::size_t i);
  std::size_t simple_statement(std::size_t i);
  std::size_t choice(std::size_t i);
  /// A statement that gets braces and a region, and is a branch of the token `decider`, if not 0.
  std::size_t arm(std::size_t i, std::size_t decider = 0);

  Tokens& tokens_;
  int count_ = 0, region_ = 0;
  int gate_ = 0;  ///< See Landmark.
  std::string landmarks_;
  std::set<std::tuple<const SourceFile*, int, int>> noted_lines_;
  std::map<std::pair<const SourceFile*, int>, int> branches_by_line_;
};

}  // namespace kassay::emulator
