#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "harness/core/build_info.hpp"
#include "harness/core/case_file.hpp"
#include "harness/core/process/guard.hpp"

namespace kassay::cli {
namespace {

bool is_in_catalog(const std::string& name) {
  return std::ranges::count(select_kernels(), name, &CatalogEntry::name) > 0;
}

/// An axis that is not pinned has the first value that the entry lists.
Case generate_input(const CatalogEntry& kernel, const Selection& selection,
                    const std::string& family) {
  std::vector<Axis> axes = kernel.axes;
  for (Axis& axis : axes) axis.timed = selection.values_of(axis, {axis.checked.front()});
  const std::vector<Point> points = timed_points(axes);
  if (points.size() > 1) throw InputError("replay runs once, so --axis takes one value here");
  Case problem = generate_case(kernel, points.front(), selection.seed,
                               family.empty() ? nullptr : &family_named(family));
  if (family.empty() || problem.family) return problem;
  throw InputError(
      fmt::format("the family {} has no values for {} at these sizes", family, kernel.name));
}

}  // namespace

int replay(CommandLine& line) {
  std::string input, out, family;
  std::optional<Backend> named;
  Selection selection;
  line.input("CASE", input, "A case file, or a kernel whose input is to be generated").required();
  line.output("--out", out, "The case file to write").required();
  add_backend(line, named);
  add_variant(line, selection.variant);
  add_axes(line, selection);
  add_threads(line, selection.threads);
  add_seed(line, selection);
  line.text("--family", family, "Generate the input from this family of values").parse();

  const bool is_generated = !std::filesystem::exists(input) && is_in_catalog(input);
  if (!is_generated && (line.was_given("--seed") || !family.empty()))
    throw InputError("--seed and --family are for a kernel, not a case file");
  const CaseFile file =
      is_generated ? CaseFile{.kernel = &kernel_named(input)} : open_case_files({input}).front();
  const CatalogEntry& kernel = *file.kernel;
  // A host-only kernel runs on the cpu unless a back end is named.
  const bool host_only = !named && !kernel.find(Backend::cuda);
  const Backend backend = host_only ? Backend::cpu : one_backend(named);
  selection.backends = {backend};
  if (!is_generated) selection.case_paths = {input};
  selection.require_known({&kernel});
  const Variant* variant = kernel.find(backend, selection.variant);
  if (!variant) {
    throw InputError(fmt::format("{} has no {} variant on {}", kernel.name,
                                 selection.variant.empty() ? "default" : selection.variant,
                                 name_of(backend)));
  }
  const std::vector<Config> configs = selection.configs_for(file.tuning, *variant);
  if (configs.size() > 1) throw InputError("replay runs once, so --axis takes one value here");

  const Case problem =
      is_generated ? generate_input(kernel, selection, family) : read_case(input, Expected::ignore);
  Trial trial(problem, *variant, configs.front());
  {
    const OutputDiverted diverted;
    guard(suspect_of(kernel, *variant), time_limit(problem.bytes()), [&] { trial.run(); });
  }
  const Arrays outputs = trial.outputs();
  if (const auto damage = trial.damage()) throw WrongResult(kernel.name + ": " + *damage);
  for (const auto& [name, output] : outputs) {
    // Only an unwritten element differs from itself.
    if (compare(name, output, output, nullptr, exact()))
      throw WrongResult(kernel.name + ": the kernel leaves elements of " + name + " unwritten");
  }
  const std::string source =
      fmt::format("kassay {} ({}) on {}", build_info.version, build_info.commit, name_of(backend));
  write_case(out, problem, outputs,
             {.source = source, .variant = variant->name, .tuning = configs.front().settings()});
  fmt::print("Wrote {}: {}/{}/{}\n", out, kernel.name, name_of(backend), variant->name);
  return 0;
}

}  // namespace kassay::cli
