#include "bench/harness/results.hpp"

#include <cblas.h>
#include <fftw3.h>
#include <fmt/format.h>
#include <hdf5.h>
#include <hwy/targets.h>

#include <nlohmann/json.hpp>

#include "bench/harness/build_info.hpp"
#include "bench/harness/files.hpp"
#include "bench/harness/sweep.hpp"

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

std::string cuda_version(int encoded) {
  return fmt::format("{}.{}", encoded / 1000, encoded % 1000 / 10);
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

Json build_json() {
  const auto or_null = [](const char* text) { return *text ? Json(text) : Json(); };
  return {{"kassay_version", build_info.version},
          {"commit", build_info.commit},
          {"build_type", build_info.build_type},
          {"compiler", build_info.compiler},
          {"flags", build_info.flags},
          {"cuda_compiler", or_null(build_info.cuda_compiler)},
          {"cuda_architectures", or_null(build_info.cuda_architectures)},
          {"simd", hwy::TargetName(hwy::SupportedAndGeneratedTargets().front())},
          {"openblas", openblas_get_config()},
          {"openblas_core", openblas_get_corename()},
          {"fftw", static_cast<const char*>(fftw_version)},
          {"hdf5", fmt::format("{}.{}.{}", H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE)}};
}

Json context_json(Backend backend) {
  Json context{
      {"format_version", format_version},
      {"backend", name_of(backend)},
      {"device", device_of(backend).describe().name},
      {"driver", backend == Backend::cuda ? Json(cuda_version(gpus().driver_version)) : Json()}};
  context.update(build_json());
  return context;
}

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

Json sweep_json(const std::vector<Measurement>& measurements, Backend backend, std::uint64_t seed,
                bool is_partial) {
  Json json = Json::parse(benchmark_json(measurements));
  Json& context = json["context"];
  context.update(context_json(backend));
  context.update({{"partial", is_partial},
                  {"seed", seed},
                  {"cache", nullptr},
                  {"cache_bytes", probe_of(backend).cache_bytes()}});
  for (const auto& [threads, limits] : ceilings_in(measurements)) {
    context["limits"].push_back({{"threads", threads},
                                 {"read_bytes_per_second", limits.read},
                                 {"write_bytes_per_second", limits.write},
                                 {"copy_bytes_per_second", limits.copy},
                                 {"update_bytes_per_second", limits.update},
                                 {"flops_per_second", limits.flops_per_second},
                                 {"empty_kernel_seconds", limits.idle_seconds}});
  }
  for (std::size_t i = 0; i < measurements.size(); ++i) {
    const Measurement& measured = measurements[i];
    Json& row = json["benchmarks"].at(i);
    row.update(
        {{"kernel", measured.check.kernel},
         {"backend", name_of(backend)},
         {"variant", measured.check.variant},
         {"input", measured.row.input()},
         {"tuning", describe(measured.row.tuning)},
         {"threads", measured.row.threads()},
         {"outcome", name_of(measured.is_timed() ? Outcome::passed : measured.check.outcome)}});
    if (!measured.is_timed()) {
      row.erase("real_time");
      row.erase("cpu_time");
      continue;
    }
    const Estimate time = measured.time();
    row.update({{"array_bytes", measured.bytes},
                {"cache", context["cache"] = name_of(measured.main_cache())},
                {"stopped", time.stop},
                {"throttled", time.is_throttled},
                {"limit", measured.limit.name()},
                {"faster_than_memory", time.time.median < measured.limit.memory_seconds},
                {"includes_launch_delay", time.includes_launch_delay}});
  }
  return json;
}

void write_json(const std::filesystem::path& path, const Json& json) {
  if (path.empty()) return;
  write_text(path, json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n");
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
    text += fmt::format("Skipped {} on {}\n", count, reason);
  return text;
}

std::string describe_counts(const std::vector<Check>& checks) {
  std::string text =
      fmt::format("{:<12}{:>8}{:>8}{:>9}\n", "back end", "passed", "failed", "skipped");
  for (const auto& [backend, counts] : tally_by_backend(checks)) {
    text += fmt::format("{:<12}{:>8}{:>8}{:>9}\n", name_of(backend), counts.passed, counts.failed,
                        counts.skipped);
  }
  if (const Index repeated = tally(checks).repeated; repeated > 0) {
    text += fmt::format(
        "{} more checks compared a reference only with itself. They are not counted as passed.\n",
        repeated);
  }
  return text;
}

}  // namespace kassay
