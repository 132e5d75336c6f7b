#include <nlohmann/json.hpp>

#include "bench/timing/sweep.hpp"
#include "harness/core/context.hpp"

namespace kassay {
namespace {

void add_bandwidths(Json& json, const Bandwidths& rates) {
  json.update({{"read_bytes_per_second", rates.read},
               {"write_bytes_per_second", rates.write},
               {"copy_bytes_per_second", rates.copy},
               {"update_bytes_per_second", rates.update}});
}

Json limits_json(int threads, const Ceilings& ceilings) {
  Json json{{"threads", threads}};
  add_bandwidths(json, ceilings.memory());
  json.update({{"flops_per_second", ceilings.flops_per_second},
               {"empty_kernel_seconds", ceilings.idle_seconds}});
  for (const auto& [size, rates] : ceilings.by_size)
    add_bandwidths(json["by_size"].emplace_back(Json{{"bytes", size}}), rates);
  return json;
}

}  // namespace

Json sweep_json(const std::vector<Measurement>& measurements, Backend backend, std::uint64_t seed,
                bool is_partial) {
  Json json = Json::parse(benchmark_json(measurements));
  Json& context = json["context"];
  context.update(context_json(backend));
  context.update({{"partial", is_partial},
                  {"seed", seed},
                  {"cache", nullptr},
                  {"cache_bytes", probe_of(backend).cache_bytes()}});
  for (const auto& [threads, ceilings] : ceilings_in(measurements))
    context["limits"].push_back(limits_json(threads, ceilings));
  for (std::size_t i = 0; i < measurements.size(); ++i) {
    const Measurement& measured = measurements[i];
    Json& row = json["benchmarks"].at(i);
    row.update(
        {{"kernel", measured.check.kernel},
         {"backend", name_of(backend)},
         {"variant", measured.check.variant},
         {"input", measured.row.input()},
         {"tuning", describe(measured.row.config)},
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
                {"limit", measured.limit().name()},
                {"faster_than_memory", time.time.median < measured.limit().memory_seconds},
                {"includes_launch_delay", time.includes_launch_delay}});
  }
  return json;
}

}  // namespace kassay
