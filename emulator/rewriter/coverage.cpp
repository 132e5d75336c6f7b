#include "emulator/rewriter/coverage.hpp"

#include "emulator/rewriter/locals.hpp"

namespace kassay::emulator {

void Regions::start(std::size_t i) {
  region_ = count_++;
  tokens_[i].output += " ::kassay::emulator::reach(" + std::to_string(region_) + ");";
}

void Regions::note(std::size_t i, bool is_branch) {
  const SourceFile* const file = tokens_[i].file;
  const int line = tokens_[i].line;
  if (!is_branch && !noted_lines_.insert({file, line, region_}).second) return;
  const int branch = is_branch ? branches_by_line_[{file, line}]++ : -1;
  landmarks_ +=
      concat({"{", file->path_literal(), ",", std::to_string(line), ",", std::to_string(branch),
              ",", std::to_string(region_), ",", std::to_string(gate_), "},"});
}

void Regions::add_function(std::size_t open, bool is_kernel) {
  const int outer_region = region_, outer_gate = gate_;
  start(open);
  gate_ = is_kernel ? -1 : region_;
  block(open);
  region_ = outer_region;
  gate_ = outer_gate;
}

std::size_t Regions::block(std::size_t i) {
  const std::size_t close = tokens_.partner(i);
  for (bool has_branched = false; ++i < close;) {
    const bool is_label = is_any(tokens_[i], {"case", "default"}) ||
                          (tokens_[i].is_word() && tokens_[i + 1].text == ":");
    if (has_branched && !is_label && tokens_[i].text != "[") start(i - 1);
    const int before = count_;
    i = statement(i);
    has_branched = count_ != before && !is_label;
  }
  return close;
}

std::size_t Regions::arm(std::size_t i, std::size_t decider) {
  tokens_[i - 1].output += " {";
  start(i - 1);
  if (decider != 0) note(decider, true);
  const std::size_t last = statement(i);
  tokens_[last].output += " }";
  return last;
}

std::size_t Regions::choice(std::size_t i) {
  // The arm that is discarded is no code at all, so each is its own gate.
  const bool is_constant = tokens_[i + 1].text == "constexpr";
  const auto next_arm = [&](std::size_t first) {
    const int outer_gate = gate_;
    if (is_constant) gate_ = count_;
    const std::size_t last = arm(first, is_constant ? 0 : i);
    gate_ = outer_gate;
    return last;
  };
  const std::size_t last = next_arm(tokens_.skip(i + 1 + is_constant));
  if (tokens_[last + 1].text == "else") return next_arm(last + 2);
  if (is_constant) return last;
  tokens_[last].output += " else {";
  start(last);
  note(i, true);
  tokens_[last].output += " }";
  return last;
}

std::size_t Regions::simple_statement(std::size_t i) {
  for (; tokens_[i].text != ";"; ++i) {
    if (tokens_[i].text != "{") continue;
    if (opens_statements(tokens_, i)) add_function(i, false);
    i = tokens_.partner(i);
  }
  return i;
}

std::size_t Regions::statement(std::size_t i) {
  while (tokens_[i].text == "[" && tokens_[i + 1].text == "[") i = tokens_.skip(i);
  const Token& first = tokens_[i];
  if (first.text == "{") return block(i);
  if (is_any(first, {"case", "default"}) || (first.is_word() && tokens_[i + 1].text == ":")) {
    const std::size_t label = i;
    while (tokens_[i].text != ":") i = tokens_.skip(i);
    if (!is_any(tokens_[i + 1], {"case", "default"})) start(i);
    if (is_any(first, {"case", "default"}) && !is_any(tokens_[i + 1], {"case", "default"}))
      note(label, true);
    return i;
  }
  if (!is_any(first, {";", "using", "typedef", "constexpr", "static_assert"})) note(i);
  if (first.text == "if") return choice(i);
  if (is_any(first, {"for", "while"})) return arm(tokens_.skip(i + 1));
  if (first.text == "do") return tokens_.skip(arm(i + 1) + 2);
  if (first.text == "switch") return statement(tokens_.skip(i + 1));
  if (first.text != "try") return simple_statement(i);
  for (i = block(i + 1); tokens_[i + 1].text == "catch";) i = tokens_.partner(tokens_.skip(i + 2));
  return i;
}

std::string Regions::registration() const {
  if (count_ == 0) return "";
  const std::string count = std::to_string(count_);
  return concat({"\nasm(\".local kassay_reached\\n.comm kassay_reached, ", count,
                 "\"); [[gnu::constructor(101)]] static void kassay_cover() { ",
                 "static constexpr ::kassay::emulator::Landmark all[] = {", landmarks_,
                 "{}}; ::kassay::emulator::register_landmarks(all, ",
                 "::kassay::emulator::reached, ", count, "); }\n"});
}

}  // namespace kassay::emulator
