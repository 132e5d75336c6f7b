#include <fmt/format.h>

#include <cstdio>

#include "bench/step/shipped_decks.hpp"
#include "bench/timing/sweep.hpp"
#include "bench/tuning/step_gain.hpp"
#include "bench/tuning/tuning_file.hpp"
#include "cli/commands.hpp"
#include "harness/core/build_info.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/progress.hpp"

namespace kassay::cli {
namespace {

/// Whole problems are dealt out, since candidates that ran on different nodes cannot be compared.
class Shard {
 public:
  explicit Shard(const std::string& text) {
    char rest = 0;
    if (text.empty()) return;
    if (std::sscanf(text.c_str(), "%9d/%9d%c", &index_, &count_, &rest) != 2 || count_ < 1 ||
        index_ < 0 || index_ > count_) {
      throw InputError("--shard " + text + " is not valid; expected I/N, with I from 1 to N");
    }
  }

  /// Such as ".2-of-8".
  std::string suffix() const {
    return count_ == 1 ? "" : fmt::format(".{}-of-{}", index_ == 0 ? count_ : index_, count_);
  }

  /// Job arrays count from 0 or from 1, so 0/N is N/N.
  bool has(Index problem) const { return (problem + 1 - index_) % count_ == 0; }

 private:
  int index_ = 1, count_ = 1;
};

/// The sweep's rows, and each variant with its own defaults.
std::vector<Row> candidates(const Selection& selection, const Shard& shard) {
  std::vector<Row> rows;
  std::set<std::string> names;
  std::map<std::string, Index> problems;
  const SweepPlan plan = plan_sweep(selection);
  if (plan.rows.empty()) throw InputError("nothing in the selection could run");
  for (const Row& row : plan.rows) {
    const std::string problem = row.kernel->name + "/" + row.input();
    if (!shard.has(problems.emplace(problem, std::ssize(problems)).first->second)) continue;
    Row untuned = row;
    untuned.asked_tuning.reset();
    std::erase_if(untuned.tuning, [](const Setting& setting) { return setting.name != "threads"; });
    for (const Row& candidate : {untuned, row}) {
      if (names.insert(candidate.name()).second) rows.push_back(candidate);
    }
  }
  return rows;
}

std::string fingerprint(const std::filesystem::path& file) {
  static std::map<std::filesystem::path, std::string> known;
  if (!known.contains(file)) known[file] = fmt::format("{:016x}", hash_file(file));
  return known.at(file);
}

/// What a point is, before it is measured. A change of `setup` makes a saved one stale.
Json point_json(const Row& row, const MeterSettings& settings, std::uint64_t seed) {
  const Backend backend = row.variant->backend;
  static const std::string device = device_of(backend).describe().name;
  Json tuning = Json::object();
  for (const auto& [name, value] : row.tuning) {
    if (name != "threads") tuning[name] = std::get<Index>(value);
  }
  return {{"kernel", row.kernel->name},
          {"backend", name_of(backend)},
          {"device", device},
          {"threads", row.threads()},
          {"input", row.input()},
          {"variant", row.variant->name},
          {"tuning", tuning},
          {"is_default", tuning.empty() && row.variant == row.kernel->find(backend)},
          {"setup",
           {{"program", fingerprint("/proc/self/exe")},
            {"commit", build_info.commit},
            {"data", row.file ? fingerprint(row.file->path) : "seed " + std::to_string(seed)},
            {"cache", name_of(settings.caches.back())}}}};
}

void add_result(Json& point, const Measurement& measured) {
  point.update({{"bytes", measured.bytes}, {"outcome", name_of(measured.check.outcome)}});
  if (!measured.check.message.empty()) point["message"] = measured.check.message;
  if (!measured.check.repeat.empty()) point["repeat"] = measured.check.repeat;
  if (!measured.is_timed()) return;
  const Estimate time = measured.time();
  point.update(
      {{"seconds", time.time.median}, {"noise", time.noise}, {"samples", time.time.count}});
}

void search(const std::vector<Row>& rows, const Options& options, TuningFile& file) {
  const MeterSettings settings = options.meter("warm");
  const std::uint64_t seed = options.selection.seed;
  Index stale = 0;
  std::vector<std::pair<const Row*, Json>> missing;
  for (const Row& row : rows) {
    Json point = point_json(row, settings, seed);
    stale += file.forget_stale(point);
    if (!file.has(point)) missing.emplace_back(&row, std::move(point));
  }
  if (is_first_time("points")) {
    fmt::print(stderr, "{} of {} points are in {} already{}.\n", rows.size() - missing.size(),
               rows.size(), options.out,
               stale == 0 ? "" : fmt::format("; {} are from another build or other data", stale));
  }

  Meter meter(settings, seed);
  Progress progress("tune", std::ssize(missing));
  for (auto& [row, point] : missing) {
    progress.next(row->name());
    const Measurement measured = meter.measure(*row);
    add_result(point, measured);
    file.add(point);
    write_text(options.out, file.unfinished_text());
  }
}

}  // namespace

std::string default_table(const std::string& shard) {
  return "kassay-tuning" + Shard(shard).suffix() + ".json";
}

int tune(const Options& options) {
  if (options.out == "-") throw InputError("--out needs a file, from which a search can resume");
  const Shard shard(options.shard);
  TuningFile file;
  if (std::filesystem::exists(options.out)) file.read(options.out);
  for (const std::string& other : options.inputs) file.read(other);

  std::optional<simulation::Deck> deck;
  if (!options.deck.empty()) deck = simulation::read_deck(options.deck);
  const bool merges = !options.inputs.empty();
  const Backend backend = merges && !deck ? Backend::cpu : options.timed_backend();
  if (backend == Backend::reference) throw InputError("the reference back end has nothing to tune");

  if (!merges) {
    search(candidates(options.at_one_thread_count(backend), shard), options, file);
    if (!deck && options.shard.empty()) deck = simulation::shipped_deck("lwfa");
  } else if (file.mixes_programs()) {
    fmt::print(stderr, "Warning: these tables are from different builds of the program.\n");
  }
  Json table = file.json();
  if (!merges) table["context"] = context_json(backend);
  write_json(options.out, table);
  if (deck && !table["best"].empty()) {
    const simulation::RunSettings settings{.backend = backend,
                                           .threads = options.threads_on(backend),
                                           .table = read_tuning_table(options.out, backend)};
    table["step"] = run_task("the gain on the step", [&] {
      const Activity activity(Blame::code_under_test, "the step");
      return gains_on_step(*deck, settings, options.rounds);
    });
    write_json(options.out, table);
  }
  write_json(options.json, table);
  fmt::print(options.text(), "{}", describe_tuning(table));
  if (table.contains("step")) fmt::print(options.text(), "{}", describe_gains(table["step"]));

  Tally counts;
  for (const Json& point : table["points"]) {
    ++(point["outcome"] == "passed"   ? counts.passed
       : point["outcome"] == "failed" ? counts.failed
                                      : counts.skipped);
  }
  fmt::print(options.text(), "The table is in {}.\n{}\n", options.out, counts.line());
  // There may be more shards than problems.
  return table["points"].empty() && !options.shard.empty() ? 0 : exit_status(counts, backend);
}

}  // namespace kassay::cli
