// kassay's JSON files.
#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json_fwd.hpp>

namespace kassay {

using Json = nlohmann::ordered_json;

/// Reads one of kassay's JSON files, and passes it to `body`. If the file is not one, or lacks what
/// that asks of it, this throws InputError with the file's name.
void read_json(const std::filesystem::path& path, const std::function<void(const Json&)>& body);

/// Does nothing if `path` is empty. "-" is standard output.
void write_json(const std::filesystem::path& path, const Json& json);

}  // namespace kassay
