#include "cli/kernel_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/core/case.hpp"

namespace kassay {
namespace {

constexpr std::string_view introduction = R"(# Kernels

`kassay list --markdown` writes this page from the catalog, and a test keeps it current.

Every kernel has a `reference`, and its `cuda` variants also run on `emulated`. The first variant of
a back end is its default. Axes and tuning values are what `--axis` can pin.
[Verification](verification.md) explains the tolerances.
)";

/// Neighbours of one type and shape share a mention.
std::string describe_arguments(const Signature& signature, Role role) {
  std::string text, last_kind;
  for (const Parameter& parameter : signature.parameters) {
    if (parameter.role != role) continue;
    const std::string kind =
        fmt::format(parameter.shape.empty() ? fmt::runtime(" {}") : fmt::runtime(" {} ({})"),
                    name_of(parameter.type), parameter.shape);
    if (!text.empty()) text += kind == last_kind ? ", " : last_kind + "; ";
    text += "`" + parameter.name + "`";
    last_kind = kind;
  }
  return text + last_kind;
}

/// Every kernel has a `reference`, and `emulated` has the variants of `cuda`.
std::string describe_variants(const CatalogEntry& kernel) {
  std::vector<std::string> parts;
  for (const Backend backend : {Backend::cuda, Backend::cpu}) {
    if (kernel.find(backend))
      parts.push_back(name_of(backend) + ": " + variants_on(kernel, backend));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string section(const CatalogEntry& kernel) {
  Point first;
  std::vector<std::string> axes, tunings;
  for (const Axis& axis : kernel.axes) {
    first.push_back({axis.name, axis.checked.front()});
    axes.push_back("`" + axis.name + "`");
  }
  for (const Variant& variant : kernel.variants) {
    if (variant.backend == Backend::emulated) continue;
    for (const Tuning& tuning : variant.tunings) {
      tunings.push_back(fmt::format("{} {}: `{}` {}", name_of(variant.backend), variant.name,
                                    tuning.name, fmt::join(tuning.values, ", ")));
    }
  }
  const Case example = generate_case(kernel, first, 1);
  const ArgumentStruct arguments = example.arguments();

  std::string text = fmt::format("\n## {}\n\n{}\n\n", kernel.name, kernel.doc);
  const auto item = [&](std::string_view title, const std::string& content) {
    if (!content.empty()) text += fmt::format("- **{}** {}\n", title, content);
  };
  item("Upstream", kernel.upstream.empty() ? "" : "`" + kernel.upstream + "`");
  item("In", describe_arguments(kernel.signature, Role::in));
  item("In place", describe_arguments(kernel.signature, Role::in_out));
  item("Out", describe_arguments(kernel.signature, Role::out));
  item("Tolerance", fmt::format("against the reference: {}; against a case file: {}",
                                kernel.tolerance(arguments.data()).rule,
                                kernel.case_tolerance(arguments.data()).rule));
  item("Variants", describe_variants(kernel));
  item("Axes", fmt::format("{}", fmt::join(axes, ", ")));
  item("Tuning", fmt::format("{}", fmt::join(tunings, "; ")));
  return text;
}

}  // namespace

std::string variants_on(const CatalogEntry& kernel, Backend backend) {
  std::vector<std::string> names;
  for (const Variant& variant : kernel.variants) {
    if (variant.backend == backend) names.push_back(variant.name);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string kernel_page(const std::vector<const CatalogEntry*>& kernels) {
  std::string page(introduction);
  for (const CatalogEntry* kernel : kernels) page += section(*kernel);
  return page;
}

}  // namespace kassay
