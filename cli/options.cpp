#include "cli/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "bench/tuning/tuning_file.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "simulation/ranks/ranks.hpp"
#include "simulation/solver.hpp"

namespace kassay::cli {

/// kassay_add_program defines it.
[[gnu::weak]] void is_users_program();

namespace {

std::vector<std::string> own_kernels() {
  std::vector<std::string> names = added_kernels();
  if (names.empty() && is_users_program != nullptr) {
    throw InputError(
        "this program registers no kernel or variant of its own: is the file with its Registration "
        "among its sources? The pattern '*' selects kassay's");
  }
  return names;
}

}  // namespace

void add_patterns(CommandLine& line, Selection& selection) {
  line.texts("PATTERN", selection.patterns,
             "Kernel names, in which * is any text, or words of them");
}

void add_cases(CommandLine& line, Selection& selection) {
  line.inputs("--case", selection.case_paths, find_case_files,
              "Use these case files, or folders of them");
}

void add_variant(CommandLine& line, std::string& variant) {
  line.text("--variant", variant, "Only this variant");
}

void add_axes(CommandLine& line, Selection& selection) {
  line.each(
      "--axis", [&selection](const std::string& text) { selection.pin(text); },
      "Pin a size or tuning value: NAME=V,V...");
}

void add_seed(CommandLine& line, Selection& selection) {
  line.number("--seed", selection.seed, std::uint64_t{0}, UINT64_MAX,
              "The seed of generated inputs");
}

void add_backend(CommandLine& line, std::optional<Backend>& backend) {
  std::vector<std::string> names(all_backends.size());
  std::ranges::transform(all_backends, names.begin(), [](Backend each) { return name_of(each); });
  const auto choose = [&backend, names](const std::string& name) {
    backend = all_backends.at(std::ranges::find(names, name) - names.begin());
  };
  line.choice("--backend", names, choose, "Where to run");
}

void add_threads(CommandLine& line, std::optional<int>& threads) {
  line.number("--threads", threads, 1, 1024, "Threads on the cpu back end");
}

void add_table(CommandLine& line, std::string& table) {
  line.input("--table", table, "Use this table from `kassay tune`");
}

KernelOptions::KernelOptions(CommandLine& line) : failures{.program = line.program()} {
  add_patterns(line, selection);
  add_cases(line, selection);
  add_backend(line, backend);
  add_variant(line, selection.variant);
  add_axes(line, selection);
  add_threads(line, selection.threads);
  add_seed(line, selection);
  line.path("--failures", failures.folder, "The folder in which failing inputs are saved")
      .json(json);
}

void add_timing(CommandLine& line, MeterSettings& settings,
                const std::vector<std::string>& caches) {
  const auto choose = [&settings](const std::string& wanted) {
    settings.caches = {Cache::cold, Cache::warm};
    std::erase_if(settings.caches,
                  [&](Cache state) { return wanted != "both" && wanted != name_of(state); });
  };
  choose(caches.front());
  line.number("--seconds", settings.seconds_per_point, 0.0, 3600.0,
              "The most time for sampling one row")
      .number("--rounds", settings.rounds, 1, 1000, "How many times each row is set up anew")
      .choice("--cache", caches, choose,
              "The state of the cache (default: " + caches.front() + ")");
}

Backend one_backend(std::optional<Backend> named) {
  const ranks::World& world = ranks::world();
  const Backend chosen = named.value_or(fastest_backend());
  require_available(chosen);
  if (chosen == Backend::cuda) choose_gpu(world.local_rank % gpus().count);
  if (!named && world.rank == 0 && is_first_time("the default back end")) {
    const std::string why = chosen == Backend::cuda ? "" : " (no GPU: " + gpus().why_none + ")";
    print_text(stderr,
               wrapped(fmt::format("Using the {} back end{}.", name_of(chosen), why)) + '\n');
  }
  return chosen;
}

Backend timed_backend(std::optional<Backend> named) {
  if (named != Backend::emulated) return one_backend(named);
  throw InputError("the emulated back end is never timed: its speed says nothing of a GPU's");
}

int threads_on(Backend backend, std::optional<int> asked) {
  if (backend != Backend::cpu) return 1;
  // Ranks that their launcher did not bind to cores would each take them all.
  const int share =
      static_cast<int>(std::thread::hardware_concurrency()) / ranks::world().local_size;
  return asked.value_or(ranks::world().size == 1 ? default_threads()
                                                 : std::clamp(share, 1, default_threads()));
}

Selection selection_on(Selection selection, std::optional<Backend> backend) {
  selection.backends =
      backend ? std::vector{*backend} : std::vector(all_backends.begin(), all_backends.end());
  if (selection.patterns.empty() && selection.case_paths.empty())
    selection.patterns = own_kernels();
  return selection;
}

Selection at_one_thread_count(Selection selection, Backend backend) {
  if (selection.pinned_threads().empty()) selection.threads = threads_on(backend, {});
  return selection_on(std::move(selection), backend);
}

simulation::RunSettings run_settings(Backend backend, const std::string& variant,
                                     std::optional<int> threads, const std::string& table) {
  return {.backend = backend,
          .variant = simulation::step_variant(backend, variant).name,
          .threads = threads_on(backend, threads),
          .table = table.empty() ? nullptr : read_tuning_table(table, backend)};
}

int exit_status(const Tally& counts, std::optional<Backend> backend) {
  rethrow_if_stopped();
  if (counts.passed + counts.failed + (backend == Backend::reference ? counts.repeated : 0) == 0)
    throw InputError("nothing in the selection could run and be compared");
  return counts.failed > 0 ? 1 : 0;
}

}  // namespace kassay::cli
