#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/kernel_page.hpp"
#include "harness/support/files.hpp"
#include "harness/support/json.hpp"

namespace kassay::cli {
namespace {

Json kernel_json(const CatalogEntry& kernel) {
  Json json{{"name", kernel.name}, {"upstream", kernel.upstream}, {"doc", kernel.doc}};
  for (const Variant& variant : kernel.variants) {
    Json tunings = Json::object();
    for (const Tuning& tuning : variant.tunings) tunings[tuning.name] = tuning.values;
    json["variants"].push_back(
        {{"backend", name_of(variant.backend)}, {"name", variant.name}, {"tunings", tunings}});
  }
  json["axes"] = Json::array();
  for (const Axis& axis : kernel.axes) json["axes"].push_back(axis.name);
  return json;
}

}  // namespace

int list(const Options& options) {
  const std::vector<const CatalogEntry*> kernels = select_kernels(options.selection.patterns);
  Json json{{"format_version", format_version}, {"kernels", Json::array()}};
  std::string text;
  for (const CatalogEntry* kernel : kernels) {
    json["kernels"].push_back(kernel_json(*kernel));
    text += fmt::format("{:<35}{}\n", kernel->name, describe_variants(*kernel));
  }
  if (options.json != "-") fmt::print("{}", options.markdown ? kernel_page(kernels) : text);
  write_json(options.json, json);
  return 0;
}

}  // namespace kassay::cli
