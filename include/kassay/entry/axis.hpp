// The sizes and tuning values over which a kernel is checked and timed.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "kassay/view.hpp"

namespace kassay {

using Value = std::variant<Index, double, std::string>;

std::string describe(const Value& value);

/// One property of a kernel's input, such as a size. A kernel's first axis is the size over which
/// its work is spread.
struct Axis {
  std::string name;
  /// What `verify` tries. They include the least that is valid. The first is used while another
  /// axis is at the edges of a block, so it should be small.
  std::vector<Value> checked;
  /// What `bench` times, by default the last of those. A quick suite takes two of the first axis
  /// and one of each other.
  std::vector<Value> timed;
};

/// A value that a variant reads with Context::tuning.
struct Tuning {
  std::string name;
  std::vector<int> values;
  /// The axis whose sizes are tried on either side of each value. By default, the first.
  std::string axis;
};

struct Setting {
  std::string name;
  Value value;

  bool operator==(const Setting&) const = default;
};

/// One value for each of some axes or tuning parameters.
using Point = std::vector<Setting>;

/// Such as "N:1000/cloud:uniform".
std::string describe(const Point& point);

}  // namespace kassay
