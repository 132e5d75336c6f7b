#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "harness/core/context.hpp"
#include "harness/support/files.hpp"
#include "simulation/ranks/ranks.hpp"

namespace kassay::cli {
namespace {

Json describe_device(Device& device, std::string& text) {
  constexpr double gibibyte = 1 << 30;
  const auto [name, id, total] = device.describe();
  const std::size_t free = device.free_bytes();
  text += fmt::format("{} ({}), {:.1f} of {:.1f} GiB free\n", name, id, free / gibibyte,
                      total / gibibyte);
  return {{"name", name}, {"id", id}, {"free_bytes", free}, {"total_bytes", total}};
}

}  // namespace

int info(const Options& options) {
  Json json{{"format_version", format_version}, {"default_backend", name_of(fastest_backend())}};
  std::string text = "Back ends\n";
  for (const Backend backend : all_backends) {
    const std::string why = why_unavailable(backend);
    json["backends"].push_back({{"name", name_of(backend)},
                                {"available", why.empty()},
                                {"reason", why.empty() ? Json() : Json(why)}});
    text += fmt::format("  {:<11}{}{}\n", name_of(backend),
                        why.empty() ? "available" : "not available: " + why,
                        backend == fastest_backend() ? ", and the default" : "");
  }

  text += fmt::format("Devices\n  {:<11}{} threads on ", "CPU", default_threads());
  json["host"] = describe_device(device_of(Backend::cpu), text);
  json["host"]["threads"] = default_threads();
  json["gpus"] = Json::array();
  for (int ordinal = 0; ordinal < gpus().count; ++ordinal) {
    text += fmt::format("  GPU {:<7}", ordinal);
    json["gpus"].push_back(describe_device(*open_device(Backend::cuda, ordinal), text));
    json["gpus"].back()["ordinal"] = ordinal;
  }
  if (gpus().count == 0) text += fmt::format("  {:<11}none: {}\n", "GPU", gpus().why_none);

  const ranks::World& world = ranks::world();
  json["mpi"] = {{"rank", world.rank},
                 {"ranks", world.size},
                 {"local_rank", world.local_rank},
                 {"cuda_aware", world.cuda_aware}};
  text += fmt::format("  {:<11}rank {} of {}\n", "MPI", world.rank, world.size);

  text += "Build\n";
  json["build"] = build_json();
  json["build"]["mpi"] = ranks::library().empty() ? Json() : Json(ranks::library());
  for (const auto& [key, value] : json["build"].items()) {
    text += fmt::format("  {:<20}{}\n", key, value.is_null() ? "none" : value.get<std::string>());
  }
  fmt::print(options.text(), "{}", text);
  if (world.rank == 0) write_json(options.json, json);
  return 0;
}

}  // namespace kassay::cli
