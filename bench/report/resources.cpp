#include "bench/report/resources.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/core/compiled_kernels.hpp"
#include "harness/core/context.hpp"
#include "harness/support/files.hpp"

namespace kassay {
namespace {

struct Use {
  std::set<std::string> variants;
  /// For each block size, the most that was asked for.
  std::map<int, std::size_t> dynamic_shared_bytes;
};

Json kernel_json(const CompiledKernel& kernel, const Use& use) {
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

}  // namespace

Json resources_json(const std::vector<Check>& checks, bool with_others) {
  std::map<std::string, Use> uses;
  for (const Check& check : checks) {
    for (const Launched& launch : check.launches) {
      Use& use = uses[launch.signature];
      use.variants.insert(check.kernel + "/" + check.variant);
      std::size_t& bytes = use.dynamic_shared_bytes[launch.block];
      bytes = std::max(bytes, launch.dynamic_shared_bytes);
    }
  }
  const Use unused{{}, {{32, 0}, {64, 0}, {128, 0}, {256, 0}, {512, 0}, {1024, 0}}};
  Json rows = Json::array();
  for (const CompiledKernel& kernel : compiled_kernels()) {
    const auto use = uses.find(kernel.signature);
    if (use != uses.end() || with_others)
      rows.push_back(kernel_json(kernel, use == uses.end() ? unused : use->second));
  }
  std::stable_sort(rows.begin(), rows.end(),
                   [](const Json& a, const Json& b) { return a["name"] < b["name"]; });
  return {{"format_version", format_version}, {"build", build_json()}, {"resources", rows}};
}

std::string describe_resources(const Json& resources) {
  std::string text;
  for (const Json& kernel : resources["resources"]) {
    const auto number = [&](const char* key) { return kernel[key].get<int>(); };
    text += fmt::format("{} on sm_{}", kernel["name"].get<std::string>(), number("architecture"));
    const Json& users = kernel["used_by"];
    if (!users.empty()) text += ", in " + users[0].get<std::string>();
    if (users.size() > 1) text += fmt::format(" and {} more", users.size() - 1);
    text += fmt::format(
        "\n  {} registers, {} B spilled, {} B of stack, {} B shared; blocks of up to {}\n",
        number("registers"), number("spill_store_bytes"), number("stack_bytes"),
        number("shared_bytes"), number("most_threads"));
    std::string threads = "  block    ", shares = "  occupancy", shared = "  dynamic B";
    bool has_dynamic = false;
    for (const Json& block : kernel["blocks"]) {
      const Json& share = block["occupancy"];
      threads += fmt::format("{:>7}", block["threads"].get<int>());
      shares += share.is_null() ? "      ?" : fmt::format("{:>6.0f}%", 100 * share.get<double>());
      shared += fmt::format("{:>7}", block["dynamic_shared_bytes"].get<int>());
      has_dynamic |= block["dynamic_shared_bytes"] != 0;
    }
    text += fmt::format("{}\n{}\n{}", threads, shares, has_dynamic ? shared + "\n" : "");
  }
  return text;
}

}  // namespace kassay
