#include "bench/step/report.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "simulation/io/series.hpp"
#include "simulation/ranks/ranks.hpp"

namespace kassay::simulation {
namespace {

/// Each rank's node and device, on rank 0.
Json placements(Backend backend) {
  std::array<char, 256> node{};
  gethostname(node.data(), node.size() - 1);
  const Device::Description device = device_of(backend).describe();
  const std::string own =
      Json{{"rank", ranks::world().rank},
           {"node", node.data()},
           {"device", device.name},
           {"device_id", device.id},
           {"mpi_buffers",
            ranks::world().size == 1 ? Json() : Json(copies_messages(backend) ? "host" : "direct")}}
          .dump();
  const Array padded = Array::of<std::uint64_t>({std::ssize(own) / 8 + 1});
  std::memcpy(padded.data(), own.c_str(), own.size() + 1);
  Json all = Json::array();
  for (const Array& text : ranks::gather(padded))
    all.push_back(Json::parse(reinterpret_cast<const char*>(text.data())));
  return all;
}

Json compared_json(const Contents& compared) {
  return {{"steps", compared.steps},
          {"particles", compared.particles},
          {"fields", compared.has_fields}};
}

Json snapshots_json(const Diagnostics& wanted, const Snapshots& written) {
  Json json{{"directory", wanted.directory.string()},
            {"earlier", written.earlier ? Json(written.earlier->string()) : Json()},
            {"lab_frame", nullptr}};
  if (wanted.lab_frame) {
    json["lab_frame"] = {{"wanted", wanted.lab_frame->snapshots},
                         {"finished", written.finished_in_lab},
                         {"unfinished", written.unfinished_in_lab}};
  }
  return json;
}

std::string describe_verification(const Json& compared, double error) {
  const Index steps = compared["steps"], particles = compared["particles"];
  std::string what = fmt::format("the fields and {} particles", particles);
  if (particles == 0) what = "the fields alone (there are no particles)";
  if (!compared["fields"]) what = fmt::format("{} particles alone (all fields are 0)", particles);
  return fmt::format("  verified {} after {} step{}: within {:.1e} of the reference\n", what, steps,
                     steps == 1 ? "" : "s", error);
}

std::string describe_snapshots(const Json& snapshots) {
  const std::filesystem::path directory = snapshots["directory"].get<std::string>();
  std::string text = "  snapshots are in " + directory.string();
  if (const Json& earlier = snapshots["earlier"]; !earlier.is_null())
    text += "; those of the run before were moved to " + earlier.get<std::string>();
  text += '\n';
  const Json& lab = snapshots["lab_frame"];
  if (lab.is_null()) return text;
  text += fmt::format("  lab frame: {} of {} snapshots finished", lab["finished"].get<Index>(),
                      lab["wanted"].get<Index>());
  if (const Index unfinished = lab["unfinished"]; unfinished > 0) {
    text += fmt::format(", and part of {} more in {}", unfinished,
                        (directory / unfinished_folder).string());
  }
  return text + '\n';
}

}  // namespace

Json run_json(const Deck& deck, const RunReport& report,
              const std::optional<Difference>& verified) {
  const Backend backend = report.settings.backend;
  Json json{{"format_version", format_version},
            {"deck", deck.path.stem().string()},
            {"deck_digest", digest_of(deck)},
            {"backend", name_of(backend)},
            {"variant", report.settings.variant},
            {"graph", report.settings.graph},
            {"timed_with_stages", report.settings.times_stages},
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
            {"compared", verified ? compared_json(verified->compared) : Json()},
            {"snapshots",
             deck.diagnostics ? snapshots_json(*deck.diagnostics, report.snapshots) : Json()},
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
        fmt::format("  rank {} on {}: {} ({}){}\n", place["rank"].get<int>(),
                    text_of(place["node"]), text_of(place["device"]), text_of(place["device_id"]),
                    place["mpi_buffers"] == "host" ? ", messages through the host" : "");
  }
  if (!run["compared"].is_null())
    text += describe_verification(run["compared"], run["error_against_reference"]);
  if (!run["snapshots"].is_null()) text += describe_snapshots(run["snapshots"]);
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
