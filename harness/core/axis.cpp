#include "kassay/entry/axis.hpp"

#include <fmt/format.h>

namespace kassay {

std::string describe(const Value& value) {
  return std::visit([](const auto& held) { return fmt::to_string(held); }, value);
}

std::string describe(const Point& point) {
  std::string text;
  for (const auto& [name, value] : point) {
    text += fmt::format("{}{}:{}", text.empty() ? "" : "/", name, describe(value));
  }
  return text;
}

}  // namespace kassay
