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
  /// Whether the context has a non-blocking stream, in place of the default one.
  bool has_own_stream = false;

  bool operator==(const Config&) const = default;

  /// As names, case files and --axis spell it.
  Point settings() const {
    Point all = tuning;
    if (threads) all.push_back({"threads", Index{*threads}});
    if (is_unaligned) all.push_back({"unaligned", 1});
    if (has_own_stream) all.push_back({"stream", "non_blocking"});
    return all;
  }
};

/// Such as "tile:16/threads:2".
inline std::string describe(const Config& config) { return describe(config.settings()); }

}  // namespace kassay
