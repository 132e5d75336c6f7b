#include "bench/step/shipped_decks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace kassay::simulation {

Deck shipped_deck(const std::string& name) {
  return parse_deck(shipped_deck_texts.at(name), name + ".toml");
}

bool names_deck(const std::string& word) {
  return word.ends_with(".toml") || std::filesystem::is_regular_file(word) ||
         shipped_deck_texts.contains(word);
}

Deck find_deck(const std::string& path_or_name) {
  const std::filesystem::path path = path_or_name;
  const bool is_file = exists(path) && !is_directory(path);
  if (is_file || path.has_extension() || path.has_parent_path()) return read_deck(path);
  if (shipped_deck_texts.contains(path_or_name)) return shipped_deck(path_or_name);
  std::vector<std::string> names(shipped_deck_texts.size());
  std::ranges::transform(shipped_deck_texts, names.begin(),
                         [](const auto& named) { return named.first; });
  throw InputError(
      fmt::format("{}: there is no such file or shipped deck{}; the shipped ones are {}",
                  path_or_name, suggestion(path_or_name, names), fmt::join(names, ", ")));
}

}  // namespace kassay::simulation
