#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "harness/core/context.hpp"
#include "harness/support/files.hpp"
#include "harness/support/table.hpp"
#include "harness/support/text.hpp"
#include "simulation/ranks/ranks.hpp"

namespace kassay::cli {
namespace {

Json describe_device(Device& device, const std::string& role, Table& table) {
  constexpr double gibibyte = 1 << 30;
  const auto [name, id, total] = device.describe();
  const std::size_t free = device.free_bytes();
  table.add({role, fmt::format("{} ({}), {:.1f} of {:.1f} GiB free", name, id, free / gibibyte,
                               total / gibibyte)});
  return {{"name", name}, {"id", id}, {"free_bytes", free}, {"total_bytes", total}};
}

}  // namespace

int info(CommandLine& line) {
  std::string json_file;
  line.json(json_file).parse();

  Json json{{"format_version", format_version}, {"default_backend", name_of(fastest_backend())}};
  Table backends({{}, {}}), devices({{}, {}}), build({{}, {}});
  for (const Backend backend : all_backends) {
    const std::string why = why_unavailable(backend);
    json["backends"].push_back({{"name", name_of(backend)},
                                {"available", why.empty()},
                                {"reason", why.empty() ? Json() : Json(why)}});
    const std::string role = backend == fastest_backend() ? ", and the default" : "";
    backends.add({name_of(backend), why.empty() ? "available" + role : "not available: " + why});
  }

  json["host"] = describe_device(device_of(Backend::cpu),
                                 "CPU, " + counted(default_threads(), "thread"), devices);
  json["host"]["threads"] = default_threads();
  json["gpus"] = Json::array();
  for (int ordinal = 0; ordinal < gpus().count; ++ordinal) {
    json["gpus"].push_back(describe_device(*open_device(Backend::cuda, ordinal),
                                           fmt::format("GPU {}", ordinal), devices));
    json["gpus"].back()["ordinal"] = ordinal;
  }
  if (gpus().count == 0) devices.add({"GPU", "none: " + gpus().why_none});

  const ranks::World& world = ranks::world();
  json["mpi"] = {{"rank", world.rank},
                 {"ranks", world.size},
                 {"local_rank", world.local_rank},
                 {"cuda_aware", world.cuda_aware}};
  devices.add({"MPI", fmt::format("rank {} of {}", world.rank, world.size)});

  json["build"] = build_json();
  json["build"]["mpi"] = ranks::library().empty() ? Json() : Json(ranks::library());
  for (const auto& [key, value] : json["build"].items()) {
    build.add({key, value.is_null() ? "none" : value.get<std::string>()});
  }
  line.print("Back ends\n" + backends.text(2) + "Devices\n" + devices.text(2) + "Build\n" +
             build.text(2));
  if (world.rank == 0) write_json(json_file, json);
  return 0;
}

}  // namespace kassay::cli
