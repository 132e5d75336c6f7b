// How a variant is run on a case.
#pragma once

#include <optional>
#include "kassay/entry/axis.hpp"

namespace kassay {

struct Config {
  /// Those of its tuning values that are not left at the variant's defaults.
  Point tuning;
  /// Only on the cpu back end.
  std::optional<int> threads;
  /// Whether every array starts one element into its allocation.
  bool is_unaligned = false;

  bool operator==(const Config&) const = default;

  /// As names, case files and --axis spell it.
  Point settings() const {
    Point all = tuning;
    if (threads) all.push_back({"threads", Index{*threads}});
    if (is_unaligned) all.push_back({"unaligned", 1});
    return all;
  }
};

/// Such as "tile:16/threads:2".
inline std::string describe(const Config& config) { return describe(config.settings()); }

}  // namespace kassay
