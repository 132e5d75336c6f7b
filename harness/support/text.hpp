// Text for people: hints, quantities and quoting.
#pragma once

#include <string>
#include <vector>

namespace kassay {

/// " (did you mean 'x'?)" if one of the known names is close to what was typed, or else nothing.
std::string suggestion(const std::string& typed, const std::vector<std::string>& known);

/// Three digits and an SI prefix, such as "12.3 ms".
std::string with_prefix(double value, std::string_view unit);

/// One word of a shell command.
std::string shell_quoted(const std::string& text);

}  // namespace kassay
