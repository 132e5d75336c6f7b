#include "harness/support/json.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"

namespace kassay {
namespace {

void require_version(const Json& json) {
  const Json& version = json.contains("benchmarks") ? json.at("context").at("format_version")
                                                    : json.at("format_version");
  // Google Benchmark's own context holds only text.
  if (version == format_version || version == std::to_string(format_version)) return;
  throw InputError(
      fmt::format("format_version is {}; expected {}{}", version.dump(), format_version,
                  version > format_version ? ", so this file needs a newer kassay" : ""));
}

}  // namespace

void read_json(const std::filesystem::path& path, const std::function<void(const Json&)>& body) {
  const std::string text = read_text(path);
  // Copying and writing JSON are recursive.
  const auto refuse_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > 32) throw InputError("it is nested more than 32 deep");
    return true;
  };
  try {
    const Json json = Json::parse(text, refuse_depth);
    require_version(json);
    body(json);
  } catch (const Json::exception& error) {
    const std::string_view why = error.what();
    throw InputError(fmt::format("{}: expected JSON that kassay wrote: {}", path.string(),
                                 why.substr(why.find(' ') + 1)));
  } catch (const InputError& error) {
    throw InputError(path.string() + ": " + error.what());
  }
}

void write_json(const std::filesystem::path& path, const Json& json) {
  if (path.empty()) return;
  write_text(path, json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace kassay
