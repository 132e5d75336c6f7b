// Reads a TOML table strictly: each key has a type and a range, and none may be left over.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <sstream>

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "kassay/view.hpp"

namespace kassay::simulation {

class TomlTable {
 public:
  /// Refuses any key that is not among `keys`. That comes first, since a mistyped key would
  /// otherwise be reported as a missing one.
  TomlTable(const toml::table& table, std::string prefix, const std::vector<std::string>& keys)
      : table_(table), prefix_(std::move(prefix)) {
    for (const auto& [key, node] : table) {
      const std::string name(key.str());
      if (std::ranges::count(keys, name) > 0) continue;
      throw InputError(fmt::format("line {}: unknown key {}{:.60}{}; expected one of {}",
                                   node.source().begin.line, prefix_, name, suggestion(name, keys),
                                   fmt::join(keys, ", ")));
    }
  }

  bool has(std::string_view key) const { return table_.contains(key); }

  /// Refuses a key's value, or its absence, unless `condition` holds.
  void expect(bool condition, std::string_view key, std::string_view expected) const {
    if (condition) return;
    const toml::node* node = table_.get(key);
    if (!node)
      throw InputError(fmt::format("key {}{} is missing; expected {}", prefix_, key, expected));
    std::ostringstream value;
    value << toml::node_view(node);
    throw InputError(fmt::format("line {}: {}{} is {:.60}; expected {}", node->source().begin.line,
                                 prefix_, key, node->is_table() ? "a table" : value.str(),
                                 expected));
  }

  /// With no fallback, a key is required.
  double real(std::string_view key, std::optional<double> fallback = {}) const {
    if (fallback && !has(key)) return *fallback;
    const std::optional<double> value = finite(table_.get(key));
    expect(value.has_value(), key, "a finite number");
    return *value;
  }

  double not_negative(std::string_view key, double fallback) const {
    const double value = real(key, fallback);
    expect(value >= 0, key, "0 or more");
    return value;
  }

  double positive(std::string_view key, std::optional<double> fallback = {}) const {
    const double value = real(key, fallback);
    expect(value > 0, key, "a positive number");
    return value;
  }

  Index integer(std::string_view key, Index least, Index most,
                std::optional<Index> fallback = {}) const {
    const std::optional<Index> value = has(key) ? table_[key].value_exact<Index>() : fallback;
    expect(value && *value >= least && *value <= most, key,
           fmt::format("an integer from {} to {}", least, most));
    return *value;
  }

  bool flag(std::string_view key, bool fallback) const {
    const std::optional<bool> value = has(key) ? table_[key].value_exact<bool>() : fallback;
    expect(value.has_value(), key, "true or false");
    return *value;
  }

  std::string text(std::string_view key) const {
    const auto value = table_[key].value_exact<std::string>();
    expect(value && !value->empty(), key, "a string that is not empty");
    return *value;
  }

  /// A leading ~/ stands for the home folder, as in a shell.
  std::filesystem::path path(std::string_view key) const {
    const std::string given = text(key);
    expect(given.find('\0') == std::string::npos, key, "a path");
    if (given != "~" && !given.starts_with("~/")) return given;
    const char* home = std::getenv("HOME");
    expect(home && *home, key, "a path without ~, since HOME is not set");
    return home + given.substr(1);
  }

  /// Whether a key has the other of its two values, not the usual one.
  bool is(std::string_view key, const std::string& other, const std::string& usual) const {
    const auto value = has(key) ? table_[key].value_exact<std::string>() : usual;
    expect(value == usual || value == other, key, fmt::format(R"("{}" or "{}")", usual, other));
    return value == other;
  }

  /// Some of `allowed`, and by default all.
  std::vector<std::string> subset(std::string_view key,
                                  const std::vector<std::string>& allowed) const {
    if (!has(key)) return allowed;
    const std::string expected =
        fmt::format("an array of names from: {}", fmt::join(allowed, ", "));
    std::vector<std::string> chosen;
    for (const toml::node& item : array(key, expected)) {
      const std::string name = item.value_exact<std::string>().value_or("");
      expect(std::ranges::count(allowed, name) > 0, key, expected);
      if (std::ranges::count(chosen, name) == 0) chosen.push_back(name);
    }
    return chosen;
  }

  std::vector<std::array<double, 2>> pairs(std::string_view key) const {
    constexpr std::string_view expected = "an array of pairs of finite numbers";
    std::vector<std::array<double, 2>> values;
    for (const toml::node& item : array(key, expected)) {
      const toml::array* pair = item.as_array();
      expect(pair && pair->size() == 2 && finite(pair->get(0)) && finite(pair->get(1)), key,
             expected);
      values.push_back({*finite(pair->get(0)), *finite(pair->get(1))});
    }
    return values;
  }

  /// Either end may be infinite.
  std::array<double, 2> range(std::string_view key) const {
    constexpr std::string_view expected = "[low, high] with low < high, where inf is no bound";
    const toml::array& ends = array(key, expected);
    const auto end = [&](std::size_t i) {
      return finite(ends.get(i)).value_or(table_[key][i].value_exact<double>().value_or(NAN));
    };
    expect(ends.size() == 2 && end(0) < end(1), key, expected);
    return {end(0), end(1)};
  }

  /// One that is absent is empty.
  TomlTable table(std::string_view key, const std::vector<std::string>& keys) const {
    static const toml::table empty;
    expect(!has(key) || table_[key].is_table(), key, "a table");
    return {has(key) ? *table_[key].as_table() : empty, fmt::format("{}{}.", prefix_, key), keys};
  }

  std::vector<TomlTable> tables(std::string_view key, const std::vector<std::string>& keys) const {
    const std::string expected = fmt::format("tables headed [[{}]]", key);
    std::vector<TomlTable> items;
    for (const toml::node& item : array(key, expected)) {
      expect(item.is_table(), key, expected);
      items.emplace_back(*item.as_table(), fmt::format("{}{}[{}].", prefix_, key, items.size()),
                         keys);
    }
    return items;
  }

 private:
  static std::optional<double> finite(const toml::node* node) {
    if (node && node->is_integer()) return static_cast<double>(node->as_integer()->get());
    const std::optional<double> value = node ? node->value_exact<double>() : std::nullopt;
    return value && std::isfinite(*value) ? value : std::nullopt;
  }

  /// One that is absent is empty.
  const toml::array& array(std::string_view key, std::string_view expected) const {
    static const toml::array empty;
    expect(!has(key) || table_[key].is_array(), key, expected);
    return has(key) ? *table_[key].as_array() : empty;
  }

  const toml::table& table_;
  std::string prefix_;
};

}  // namespace kassay::simulation
