#include "harness/verify/results.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/core/context.hpp"
#include "harness/support/files.hpp"
#include "harness/support/table.hpp"
#include "harness/support/text.hpp"

namespace kassay {
namespace {

std::map<Backend, Tally> tally_by_backend(const std::vector<Check>& checks) {
  std::map<Backend, Tally> counts;
  for (const Check& check : checks) counts[check.backend].add(check.outcome);
  return counts;
}

Json counts_json(const Tally& counts) {
  return {{"passed", counts.passed},
          {"failed", counts.failed},
          {"skipped", counts.skipped},
          {"repeated", counts.repeated}};
}

std::string xml_escaped(const std::string& text) {
  const std::string utf8 =
      Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
  std::string escaped;
  for (const unsigned char c : utf8) {
    if (c == '\n' ||
        std::string_view("&<>\"").find(static_cast<char>(c)) != std::string_view::npos) {
      escaped += fmt::format("&#{};", int{c});
    } else {
      escaped += c < ' ' ? ' ' : static_cast<char>(c);  // XML has no other control characters.
    }
  }
  return escaped;
}

std::string junit_case(const Check& check) {
  std::string xml = fmt::format(R"(<testcase classname="{}" name="{}">)", xml_escaped(check.kernel),
                                xml_escaped(check.name()));
  if (!check.is_right()) {
    xml +=
        fmt::format(R"(<{0} message="{1}">{2}</{0}>)", check.has_failed() ? "failure" : "skipped",
                    xml_escaped(check.message), xml_escaped(check.repeat));
  }
  return xml + "</testcase>\n";
}

}  // namespace

Json checks_json(const std::vector<Check>& checks, std::uint64_t seed, bool is_partial) {
  Json json{{"format_version", format_version},
            {"partial", is_partial},
            {"seed", seed},
            {"build", build_json()}};
  json.update(counts_json(tally(checks)));
  for (const auto& [backend, counts] : tally_by_backend(checks)) {
    json["backends"][name_of(backend)] = counts_json(counts);
  }
  Json& rows = json["checks"] = Json::array();
  for (const Check& check : checks) {
    Json row{{"kernel", check.kernel},
             {"backend", name_of(check.backend)},
             {"variant", check.variant},
             {"point", check.label},
             {"outcome", name_of(check.outcome)}};
    if (!check.message.empty()) row["message"] = check.message;
    if (!check.repeat.empty()) row["repeat"] = check.repeat;
    rows.push_back(std::move(row));
  }
  return json;
}

std::string junit_xml(const std::vector<Check>& checks, bool is_partial) {
  std::string compared, repeated;
  for (const Check& check : checks)
    (check.outcome == Outcome::repeated ? repeated : compared) += junit_case(check);
  if (is_partial) {
    compared +=
        R"(<testcase classname="kassay" name="the whole run">)"
        R"(<error message="The run did not end, so these results are partial."/></testcase>)"
        "\n";
  }
  const Tally counts = tally(checks);
  std::string xml = fmt::format(
      R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="kassay" tests="{}" failures="{}" errors="{:d}" skipped="{}">
<properties><property name="format_version" value="{}"/></properties>
{}</testsuite>
)",
      counts.passed + counts.failed + counts.skipped + int{is_partial}, counts.failed, is_partial,
      counts.skipped, format_version, compared);
  if (counts.repeated > 0) {
    xml += fmt::format(
        R"(<testsuite name="references repeated" tests="{}" failures="0" errors="0" skipped="0">
{}</testsuite>
)",
        counts.repeated, repeated);
  }
  return xml + "</testsuites>\n";
}

std::string describe_problems(const std::vector<Check>& checks) {
  std::string text;
  std::map<std::string, Index> failures, skips;
  for (const Check& check : checks) {
    const std::string backend = name_of(check.backend);
    if (check.outcome == Outcome::skipped) ++skips[backend + ": " + check.message];
    if (!check.has_failed()) continue;
    const bool first =
        ++failures[fmt::format("{}/{}/{}", check.kernel, backend, check.variant)] == 1;
    if (first || !check.repeat.empty())
      text += fmt::format("FAILED {}\n{}\n", check.name(), check.message);
    if (!check.repeat.empty()) text += fmt::format("To repeat it: {}\n\n", check.repeat);
  }
  for (const auto& [variant, count] : failures)
    text += fmt::format("Failed {} of {}\n", count, variant);
  for (const auto& [reason, count] : skips)
    text += wrapped(fmt::format("Skipped {} on {}", count, reason)) + '\n';
  return text;
}

std::string describe_counts(const std::vector<Check>& checks) {
  Table table({{"back end"},
               {"passed", Table::figures},
               {"failed", Table::figures},
               {"skipped", Table::figures}});
  for (const auto& [backend, counts] : tally_by_backend(checks)) {
    table.add({name_of(backend), std::to_string(counts.passed), std::to_string(counts.failed),
               std::to_string(counts.skipped)});
  }
  std::string text = table.text();
  if (const Index repeated = tally(checks).repeated; repeated > 0) {
    text += fmt::format(
        "{} more checks compared a reference only with itself. They are not counted as passed.\n",
        repeated);
  }
  return text;
}

}  // namespace kassay
