#include "bench/simulation/report.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "bench/harness/files.hpp"
#include "bench/harness/text.hpp"
#include "bench/ranks/ranks.hpp"

namespace kassay::simulation {
namespace {

/// Each rank's node and device, on rank 0.
Json placements(Backend backend) {
  std::array<char, 256> node{};
  gethostname(node.data(), node.size() - 1);
  const Device::Description device = device_of(backend).describe();
  const std::string own = Json{
      {"rank", ranks::world().rank},
      {"node", node.data()},
      {"device", device.name},
      {"device_id",
       device.id}}.dump();
  const Array padded = Array::of<std::uint64_t>({std::ssize(own) / 8 + 1});
  std::memcpy(padded.data(), own.c_str(), own.size() + 1);
  Json all = Json::array();
  for (const Array& text : ranks::gather(padded))
    all.push_back(Json::parse(reinterpret_cast<const char*>(text.data())));
  return all;
}

}  // namespace

Json run_json(const Deck& deck, const RunReport& report,
              const std::optional<Difference>& verified) {
  const Backend backend = report.settings.backend;
  Json json{{"format_version", format_version},
            {"deck", deck.path.stem().string()},
            {"backend", name_of(backend)},
            {"variant", report.settings.variant},
            {"graph", report.settings.graph},
            {"threads", report.settings.threads},
            {"ranks", ranks::world().size},
            {"steps", report.steps},
            {"particles", report.particles},
            {"setup_seconds", backend == Backend::emulated ? Json() : Json(report.setup_seconds)},
            {"first_step_seconds", nullptr},
            {"seconds_per_step", nullptr},
            {"ns_per_particle_step", nullptr},
            {"spread", nullptr},
            {"windows", nullptr},
            {"phases", nullptr},
            {"peak_rss_bytes", report.peak_rss_bytes},
            {"error_against_reference", verified ? Json(verified->error) : Json()},
            {"placement", placements(backend)},
            {"context", context_json(backend)}};
  if (!report.timing) return json;
  const Summary& time = report.timing->seconds_per_step;
  json["first_step_seconds"] = report.timing->first_step_seconds;
  json["seconds_per_step"] = time.median;
  if (report.particles > 0) json["ns_per_particle_step"] = 1e9 * time.median / report.particles;
  if (time.count > 1) json["spread"] = time.spread();
  json["windows"] = {{"steps_each", report.timing->steps_per_window},
                     {"seconds_per_step", report.timing->seconds_per_step_by_window},
                     {"particles", report.timing->particles_by_window}};
  for (const auto& [name, share] : report.timing->phases) json["phases"][name] = share;
  return json;
}

std::string describe_run(const Json& run) {
  const auto text_of = [](const Json& value) { return value.get<std::string>(); };
  const auto seconds = [&](const char* key) { return with_prefix(run[key], "s"); };
  const int threads = run["threads"];
  std::string text =
      fmt::format("{}: {} steps of {} particles, {}/{}{}, {} thread{}\n", text_of(run["deck"]),
                  run["steps"].get<Index>(), run["particles"].get<Index>(), text_of(run["backend"]),
                  text_of(run["variant"]), run["graph"] ? " as a CUDA graph" : "", threads,
                  threads == 1 ? "" : "s");
  for (const Json& place : run["placement"]) {
    text +=
        fmt::format("  rank {} on {}: {} ({})\n", place["rank"].get<int>(), text_of(place["node"]),
                    text_of(place["device"]), text_of(place["device_id"]));
  }
  if (const Json& error = run["error_against_reference"]; !error.is_null()) {
    text += fmt::format("  verified: its first steps are within {:.1e} of the reference\n",
                        error.get<double>());
  }
  if (run["seconds_per_step"].is_null()) return text + "  not timed\n";

  text += fmt::format("  set-up {}, first step {}, peak memory {}\n  {} per step",
                      seconds("setup_seconds"), seconds("first_step_seconds"),
                      with_prefix(run["peak_rss_bytes"], "B"), seconds("seconds_per_step"));
  if (const Json& each = run["ns_per_particle_step"]; !each.is_null())
    text += fmt::format(", {:.2f} ns per particle", each.get<double>());
  if (!run["spread"].is_null())
    text += fmt::format(", spread {:.0f}%", 100 * run["spread"].get<double>());
  text += '\n';
  for (const auto& [name, value] : run["phases"].items()) {
    const double share = value;
    text += fmt::format("    {:<20}{:5.1f}% {}\n", name, 100 * share,
                        std::string(std::lround(40 * share), '#'));
  }
  return text;
}

}  // namespace kassay::simulation
