#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "harness/core/build_info.hpp"
#include "harness/core/case_file.hpp"
#include "harness/core/process/guard.hpp"

namespace kassay::cli {

int replay(CommandLine& line) {
  std::string input, out;
  std::optional<Backend> named;
  Selection selection;
  line.input("CASE", input, "A case file").required();
  line.output("--out", out, "The case file to write").required();
  add_backend(line, named);
  add_variant(line, selection.variant);
  add_axes(line, selection);
  add_threads(line, selection.threads);
  line.parse();

  const CaseFile file = open_case_files({input}).front();
  const Case problem = read_case(input, Expected::ignore);
  const CatalogEntry& kernel = *problem.kernel;
  // A host-only kernel runs on the cpu unless a back end is named.
  const bool host_only = !named && !kernel.find(Backend::cuda);
  const Backend backend = host_only ? Backend::cpu : one_backend(named);
  selection.backends = {backend};
  selection.case_paths = {input};
  selection.require_known({&kernel});
  const Variant* variant = kernel.find(backend, selection.variant);
  if (!variant) {
    throw InputError(fmt::format("{} has no {} variant on {}", kernel.name,
                                 selection.variant.empty() ? "default" : selection.variant,
                                 name_of(backend)));
  }
  const std::vector<Config> configs = selection.configs_for(file.tuning, *variant);
  if (configs.size() > 1) throw InputError("replay runs once, so --axis takes one value here");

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
