#include "bench/report/resources.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/core/context.hpp"
#include "harness/support/files.hpp"
#include "harness/support/table.hpp"
#include "harness/support/text.hpp"

namespace kassay {
namespace {

Json kernel_json(const KernelUse& use) {
  const CompiledKernel& kernel = use.kernel;
  Json blocks = Json::array();
  for (const auto& [threads, bytes] : use.dynamic_shared_bytes) {
    const std::optional<Occupancy> occupancy = occupancy_of(kernel, threads, bytes);
    blocks.push_back({{"threads", threads},
                      {"dynamic_shared_bytes", bytes},
                      {"occupancy", occupancy ? Json(occupancy->share) : Json()},
                      {"limited_by", occupancy ? Json(occupancy->limited_by) : Json()}});
  }
  return {{"name", kernel.name()},
          {"signature", kernel.signature},
          {"architecture", kernel.architecture},
          {"used_by", use.variants},
          {"registers", kernel.registers},
          {"spill_store_bytes", kernel.spill_store_bytes},
          {"spill_load_bytes", kernel.spill_load_bytes},
          {"stack_bytes", kernel.stack_bytes},
          {"shared_bytes", kernel.shared_bytes},
          {"most_threads", kernel.most_threads()},
          {"blocks", blocks}};
}

/// A column for each block size.
std::string occupancy_table(const KernelUse& use) {
  std::vector<Table::Column> columns{{"block"}};
  std::vector<std::string> shares{"occupancy"}, shared{"dynamic B"};
  bool has_dynamic = false;
  for (const auto& [threads, bytes] : use.dynamic_shared_bytes) {
    const std::optional<Occupancy> occupancy = occupancy_of(use.kernel, threads, bytes);
    columns.push_back({std::to_string(threads), Table::figures});
    shares.push_back(occupancy ? percent(occupancy->share) : "?");
    shared.push_back(std::to_string(bytes));
    has_dynamic |= bytes != 0;
  }
  Table table(columns);
  table.add(shares);
  if (has_dynamic) table.add(shared);
  return table.text(2);
}

}  // namespace

std::vector<KernelUse> kernel_uses(const std::vector<Check>& checks, bool with_others) {
  std::map<std::string, KernelUse> launched;
  for (const Check& check : checks) {
    for (const Launched& launch : check.launches) {
      KernelUse& use = launched[launch.signature];
      use.variants.insert(check.kernel + "/" + check.variant);
      std::size_t& bytes = use.dynamic_shared_bytes[launch.block];
      bytes = std::max(bytes, launch.dynamic_shared_bytes);
    }
  }
  const KernelUse unused{
      .dynamic_shared_bytes = {{32, 0}, {64, 0}, {128, 0}, {256, 0}, {512, 0}, {1024, 0}}};
  std::vector<KernelUse> uses;
  for (const CompiledKernel& kernel : compiled_kernels()) {
    const auto use = launched.find(kernel.signature);
    if (use != launched.end() || with_others)
      uses.emplace_back(use == launched.end() ? unused : use->second).kernel = kernel;
  }
  std::ranges::stable_sort(uses, {}, [](const KernelUse& use) { return use.kernel.name(); });
  return uses;
}

Json resources_json(const std::vector<KernelUse>& uses) {
  Json rows = Json::array();
  for (const KernelUse& use : uses) rows.push_back(kernel_json(use));
  return {{"format_version", format_version}, {"build", build_json()}, {"resources", rows}};
}

std::string describe_resources(const std::vector<KernelUse>& uses) {
  std::string text;
  for (const KernelUse& use : uses) {
    const CompiledKernel& kernel = use.kernel;
    std::string title = fmt::format("{} on sm_{}", kernel.name(), kernel.architecture);
    if (!use.variants.empty()) title += ", in " + *use.variants.begin();
    if (use.variants.size() > 1) title += fmt::format(" and {} more", use.variants.size() - 1);
    text += fmt::format(
        "{}\n  {} registers, {} B spilled, {} B of stack, {} B shared; blocks of up to {}\n{}",
        wrapped(title, 4), kernel.registers, kernel.spill_store_bytes, kernel.stack_bytes,
        kernel.shared_bytes, kernel.most_threads(), occupancy_table(use));
  }
  return text;
}

}  // namespace kassay
