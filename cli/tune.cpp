#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "bench/step/shipped_decks.hpp"
#include "bench/tuning/search.hpp"
#include "bench/tuning/step_gain.hpp"
#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "harness/core/context.hpp"

namespace kassay::cli {
namespace {

struct TuneOptions : KernelOptions {
  explicit TuneOptions(CommandLine& line) : KernelOptions(line) {
    add_timing(line, timing, {"warm", "cold"});
    line.path("--out", out, "The table, which is resumed (default: kassay-tuning[.I-of-N].json)")
        .text("--shard", shard, "I/N: do only the I-th of N parts")
        .paths("--merge", merged, "Join these tables, and search nothing")
        .input("--deck", deck, "The deck on which to measure the gain (default: lwfa)")
        .parse();
    timing.failures = failures;
    if (out == "-") throw InputError("--out needs a file, from which a search can resume");
    if (out.empty()) out = "kassay-tuning" + Shard(shard).suffix() + ".json";

    CommandFiles files = line.files();
    files.outputs.emplace_back(out);
    for (const std::string& other : merged) {
      // The output is read first, so a table can be merged into.
      if (!is_same_file(other, out)) files.inputs.emplace_back(other);
    }
    require_safe_outputs(files);
  }

  MeterSettings timing{.rounds = 5};
  std::string out, shard, deck;
  std::vector<std::string> merged;
};

}  // namespace

int tune(CommandLine& line) {
  TuneOptions options(line);
  TuningFile file;
  if (std::filesystem::exists(options.out)) file.read(options.out);
  for (const std::string& other : options.merged) file.read(other);

  std::optional<simulation::Deck> deck;
  if (!options.deck.empty()) deck = simulation::find_deck(options.deck);
  const bool merges = !options.merged.empty();
  const Backend backend = merges && !deck ? Backend::cpu : timed_backend(options.backend);
  if (backend == Backend::reference) throw InputError("the reference back end has nothing to tune");

  if (!merges) {
    search(at_one_thread_count(options.selection, backend), Shard(options.shard), options.timing,
           file, options.out);
    if (!deck && options.shard.empty()) deck = simulation::shipped_deck("lwfa");
  } else if (file.mixes_programs()) {
    fmt::print(stderr, "Warning: these tables are from different builds of the program.\n");
  }
  Json table = file.json();
  if (!merges) table["context"] = context_json(backend);
  write_json(options.out, table);
  const Tally counts = file.tally();
  std::vector<StepGain> gains;
  if (deck && counts.passed > 0) {
    gains = gains_on_step(*deck, run_settings(backend, {}, options.selection.threads, options.out),
                          options.timing.rounds);
    table["step"] = gains_json(gains);
    write_json(options.out, table);
  }
  write_json(options.json, table);
  line.print(fmt::format("{}{}The table is in {}.\n{}\n", file.describe(), describe_gains(gains),
                         options.out, counts.line()));
  // There may be more shards than problems.
  const bool has_no_share =
      counts.passed + counts.failed + counts.skipped == 0 && !options.shard.empty();
  return has_no_share ? 0 : exit_status(counts, backend);
}

}  // namespace kassay::cli
