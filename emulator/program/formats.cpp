#include "emulator/program/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "emulator/runtime/scheduler.hpp"

namespace kassay::emulator {
namespace {

using Json = nlohmann::ordered_json;

std::string text_of(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

Json plain_json(const std::string& program, const std::deque<Finding>& findings) {
  Json json{{"format_version", 1},
            {"program", program},
            {"blocks", sampling.blocks},
            {"unchecked_blocks", sampling.unchecked_blocks}};
  json["findings"] = json["accepted"] = Json::array();
  for (const Finding& each : findings) {
    json["findings"].push_back({{"kind", to_string(each.kind)},
                                {"file", each.file},
                                {"line", each.line},
                                {"count", each.count},
                                {"message", each.message}});
  }
  for (const auto& [kind, file, line, count] : acceptances()) {
    json["accepted"].push_back(
        {{"kind", to_string(kind)}, {"file", file}, {"line", line}, {"count", count}});
  }
  return json;
}

std::string uri_of(const std::string& file) {
  std::string uri = file.starts_with('/') ? "file://" : "";
  for (const unsigned char c : file) {
    const bool is_plain = std::isalnum(c) != 0 || std::string_view("/-._~").find(c) != uri.npos;
    uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", c);
  }
  return uri;
}

Json sarif(const std::deque<Finding>& findings) {
  Json run{{"tool", {{"driver", {{"name", "kassay"}}}}}, {"results", Json::array()}};
  for (const Finding& each : findings) {
    std::string rule(to_string(each.kind));
    std::ranges::replace(rule, ' ', '-');
    Json result{{"ruleId", rule},
                {"level", "error"},
                {"message", {{"text", each.message}}},
                {"occurrenceCount", each.count}};
    if (each.line > 0) {
      result["locations"][0]["physicalLocation"] = {
          {"artifactLocation", {{"uri", uri_of(each.file)}}},
          {"region", {{"startLine", each.line}}}};
    }
    run["results"].push_back(result);
  }
  return {{"version", "2.1.0"}, {"runs", Json::array({run})}};
}

std::string xml_escaped(const std::string& text) {
  const std::string utf8 = Json::parse(text_of(text));
  std::string escaped;
  for (const unsigned char c : utf8) {
    const bool is_special = std::string_view("&<>\"\n").find(c) != utf8.npos;
    escaped += is_special ? fmt::format("&#{};", int{c}) : std::string(1, c < ' ' ? ' ' : c);
  }
  return escaped;
}

std::string junit(const std::string& program, const std::deque<Finding>& findings) {
  const std::string name = xml_escaped(program);
  std::string cases;
  for (const Finding& each : findings) {
    cases += fmt::format(
        R"(<testcase classname="{}" name="{} at {}:{}"><failure message="{}"/></testcase>)"
        "\n",
        name, to_string(each.kind), xml_escaped(each.file), each.line, xml_escaped(describe(each)));
  }
  if (findings.empty())
    cases = fmt::format(R"(<testcase classname="{}" name="no finding"/>)"
                        "\n",
                        name);
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="{}" tests="{}" failures="{}" errors="0" skipped="0">
{}</testsuite>
</testsuites>
)",
                     name, std::max<std::size_t>(findings.size(), 1), findings.size(), cases);
}

}  // namespace

bool is_known_format(const std::filesystem::path& file) {
  return file.extension() == ".json" || file.extension() == ".xml" || file.extension() == ".sarif";
}

std::string findings_for(const std::filesystem::path& file, const std::string& program,
                         const std::deque<Finding>& findings) {
  if (file.extension() == ".xml") return junit(program, findings);
  return text_of(file.extension() == ".sarif" ? sarif(findings) : plain_json(program, findings)) +
         '\n';
}

}  // namespace kassay::emulator
