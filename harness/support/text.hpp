// Text for people: hints, quantities and quoting.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace kassay {

/// " (did you mean 'x'?)" if one of the known names is close to what was typed, or else nothing.
std::string suggestion(const std::string& typed, const std::vector<std::string>& known);

/// Three digits and an SI prefix, such as "12.3 ms".
std::string with_prefix(double value, std::string_view unit);

/// Such as "45%", for 0.45.
std::string percent(double share);

/// Such as "1 step" or "3 steps".
std::string counted(std::int64_t count, std::string_view noun);

/// The most that a line for people may have.
inline constexpr std::size_t screen_columns = 100;

/// Breaks a line that is too long, at spaces or else after slashes, and indents what follows.
std::string wrapped(std::string line, std::size_t indent = 2);

/// One word of a shell command.
std::string shell_quoted(const std::string& text);

}  // namespace kassay
