#include <nlohmann/json.hpp>
#include "bench/timing/sweep.hpp"
#include "harness/core/context.hpp"

namespace kassay {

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
                {"limit", measured.limit.name()},
                {"faster_than_memory", time.time.median < measured.limit.memory_seconds},
                {"includes_launch_delay", time.includes_launch_delay}});
  }
  return json;
}

}  // namespace kassay
