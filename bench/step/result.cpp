#include "bench/step/result.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "harness/core/context.hpp"
#include "harness/support/files.hpp"
#include "harness/support/table.hpp"
#include "harness/support/text.hpp"
#include "simulation/io/series.hpp"
#include "simulation/ranks/ranks.hpp"

namespace kassay::simulation {
namespace {

/// On rank 0, each rank's.
std::vector<std::string> gather_texts(const std::string& own) {
  const Array padded = Array::of<std::uint64_t>({std::ssize(own) / 8 + 1});
  std::memcpy(padded.data(), own.c_str(), own.size() + 1);
  std::vector<std::string> all;
  for (const Array& text : ranks::gather(padded))
    all.emplace_back(reinterpret_cast<const char*>(text.data()));
  return all;
}

std::vector<Placement> gather_placements(Backend backend) {
  std::array<char, 256> node{};
  gethostname(node.data(), node.size() - 1);
  const Device::Description device = device_of(backend).describe();
  const std::vector<std::string> nodes = gather_texts(node.data()),
                                 names = gather_texts(device.name), ids = gather_texts(device.id);
  const Array own_copies = Array::of<Index>({1});
  own_copies.view<Index>()[0] = Index{copies_messages(backend)};
  const std::vector<Array> copies = ranks::gather(own_copies);
  std::vector<Placement> all;
  for (int rank = 0; rank < std::ssize(nodes); ++rank) {
    all.push_back(
        {.rank = rank, .node = nodes[rank], .device = names[rank], .device_id = ids[rank]});
    if (nodes.size() > 1) all.back().copies_messages = copies[rank].view<Index>()[0] != 0;
  }
  return all;
}

Json placements_json(const std::vector<Placement>& placements) {
  Json all = Json::array();
  for (const Placement& place : placements) {
    const std::optional<bool> copies = place.copies_messages;
    all.push_back({{"rank", place.rank},
                   {"node", place.node},
                   {"device", place.device},
                   {"device_id", place.device_id},
                   {"mpi_buffers", copies ? Json(*copies ? "host" : "direct") : Json()}});
  }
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

std::string describe_verification(const Difference& difference) {
  const Contents& compared = difference.compared;
  std::string what = fmt::format("the fields and {} particles", compared.particles);
  if (compared.particles == 0) what = "the fields alone (there are no particles)";
  if (!compared.has_fields)
    what = fmt::format("{} particles alone (all fields are 0)", compared.particles);
  return fmt::format("verified {} after {}: within {:.1e} of the reference", what,
                     counted(compared.steps, "step"), difference.error);
}

std::string describe_folder(const std::string& files, const std::filesystem::path& folder,
                            const std::optional<std::filesystem::path>& earlier) {
  return files + " are in " + folder.string() +
         (earlier ? "; those of the run before were moved to " + earlier->string() : "");
}

std::string describe_lab_frame(const Diagnostics& wanted, const Snapshots& written) {
  std::string text = fmt::format("lab frame: {} of {} snapshots finished", written.finished_in_lab,
                                 wanted.lab_frame->snapshots);
  if (written.unfinished_in_lab == 0) return text;
  return fmt::format("{}, and part of {} more in {}", text, written.unfinished_in_lab,
                     (wanted.directory / unfinished_folder).string());
}

std::string describe_time(const Summary& time, Index particles) {
  std::string text = with_prefix(time.median, "s") + " per step";
  if (particles > 0) text += fmt::format(", {:.2f} ns per particle", 1e9 * time.median / particles);
  return time.count > 1 ? text + ", spread " + percent(time.spread()) : text;
}

}  // namespace

StepResult::StepResult(Deck deck, RunReport report, std::optional<Difference> verified)
    : deck(std::move(deck)),
      report(std::move(report)),
      verified(std::move(verified)),
      placements(gather_placements(this->report.settings.backend)) {}

Json step_json(const StepResult& result) {
  const auto& [deck, report, verified, placements] = result;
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
            {"placement", placements_json(placements)},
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

std::string describe(const StepResult& result) {
  const auto& [deck, report, verified, placements] = result;
  const RunSettings& settings = report.settings;
  std::string text =
      fmt::format("{}: {} steps of {} particles, {}/{}{}, {}\n", deck.path.stem().string(),
                  report.steps, report.particles, name_of(settings.backend), settings.variant,
                  settings.graph ? " as a CUDA graph" : "", counted(settings.threads, "thread"));
  const auto add_line = [&](const std::string& line) { text += wrapped("  " + line, 4) + '\n'; };
  for (const Placement& place : placements) {
    add_line(fmt::format("rank {} on {}: {} ({}){}", place.rank, place.node, place.device,
                         place.device_id,
                         place.copies_messages == true ? ", messages through the host" : ""));
  }
  if (verified) add_line(describe_verification(*verified));
  if (deck.restart) add_line("restarted from " + deck.restart->string());
  if (deck.checkpoints) {
    add_line(describe_folder("checkpoints", deck.checkpoints->directory,
                             report.snapshots.earlier_checkpoints));
  }
  if (deck.diagnostics) {
    add_line(describe_folder("snapshots", deck.diagnostics->directory, report.snapshots.earlier));
    if (deck.diagnostics->lab_frame)
      add_line(describe_lab_frame(*deck.diagnostics, report.snapshots));
  }
  if (!report.timing) return text + "  not timed\n";

  add_line(fmt::format("set-up {}, first step {}, peak memory {}",
                       with_prefix(report.setup_seconds, "s"),
                       with_prefix(report.timing->first_step_seconds, "s"),
                       with_prefix(static_cast<double>(report.peak_rss_bytes), "B")));
  add_line(describe_time(report.timing->seconds_per_step, report.particles));
  auto stages = report.timing->phases;
  std::ranges::stable_sort(stages, std::greater(), [](const auto& stage) { return stage.second; });
  Table table({{}, {.kind = Table::figures}, {}});
  for (const auto& [name, share] : stages)
    table.add(
        {name, fmt::format("{:.1f}%", 100 * share), std::string(std::lround(40 * share), '#')});
  return text + table.text(4);
}

}  // namespace kassay::simulation
