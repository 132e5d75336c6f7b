#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/kernel_page.hpp"
#include "cli/options.hpp"
#include "harness/support/files.hpp"
#include "harness/support/json.hpp"
#include "harness/support/table.hpp"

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

int list(CommandLine& line) {
  Selection selection;
  bool as_markdown = false;
  std::string json_file;
  add_patterns(line, selection);
  line.flag("--markdown", as_markdown, "Describe each kernel in full").json(json_file).parse();

  const std::vector<const CatalogEntry*> kernels =
      select_kernels(selection_on(selection, {}).patterns);
  Json json{{"format_version", format_version}, {"kernels", Json::array()}};
  Table table({{"kernel"}, {"cuda and emulated"}, {"cpu"}});
  for (const CatalogEntry* kernel : kernels) {
    json["kernels"].push_back(kernel_json(*kernel));
    table.add(
        {kernel->name, variants_on(*kernel, Backend::cuda), variants_on(*kernel, Backend::cpu)});
  }
  if (json_file != "-") line.print(as_markdown ? kernel_page(kernels) : table.text());
  write_json(json_file, json);
  return 0;
}

}  // namespace kassay::cli
