#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "bench/tuning/tuning_file.hpp"
#include "cli/commands.hpp"
#include "harness/support/files.hpp"
#include "simulation/ranks/ranks.hpp"
#include "simulation/solver.hpp"

namespace kassay::cli {

Backend Options::one_backend() const {
  const ranks::World& world = ranks::world();
  const Backend chosen = backend.value_or(fastest_backend());
  require_available(chosen);
  if (chosen == Backend::cuda) choose_gpu(world.local_rank % gpus().count);
  if (!backend && world.rank == 0) {
    say_once(
        fmt::format("Using the {} back end{}.", name_of(chosen),
                    chosen == Backend::cuda ? "" : ", since there is no GPU: " + gpus().why_none));
  }
  return chosen;
}

Backend Options::timed_backend() const {
  if (backend != Backend::emulated) return one_backend();
  throw InputError("the emulated back end is never timed: its speed says nothing of a GPU's");
}

int Options::threads_on(Backend chosen) const {
  if (chosen != Backend::cpu) return 1;
  // Ranks that their launcher did not bind to cores would each take them all.
  const int share =
      static_cast<int>(std::thread::hardware_concurrency()) / ranks::world().local_size;
  return threads.value_or(ranks::world().size == 1 ? default_threads()
                                                   : std::clamp(share, 1, default_threads()));
}

Selection Options::on(Backend chosen) const {
  Selection result = selection;
  result.backends = {chosen};
  return result;
}

Selection Options::on_named_or_all() const {
  if (backend) return on(one_backend());
  Selection result = selection;
  result.backends.assign(all_backends.begin(), all_backends.end());
  return result;
}

Selection Options::at_one_thread_count(Backend chosen) const {
  Selection result = on(chosen);
  result.pins.emplace("threads", std::vector{std::to_string(threads_on(chosen))});
  return result;
}

MeterSettings Options::meter(const std::string& otherwise) const {
  MeterSettings settings{{}, seconds_per_point, rounds, failures};
  const std::string& wanted = cache.empty() ? otherwise : cache;
  for (const Cache state : {Cache::cold, Cache::warm}) {
    if (wanted == "both" || wanted == name_of(state)) settings.caches.push_back(state);
  }
  return settings;
}

simulation::RunSettings Options::run_settings(Backend chosen) const {
  return {.backend = chosen,
          .variant = simulation::step_variant(chosen, selection.variant).name,
          .threads = threads_on(chosen),
          .table = table.empty() ? nullptr : read_tuning_table(table, chosen),
          .graph = graph != "off"};
}

int exit_status(const Tally& counts, std::optional<Backend> backend) {
  rethrow_if_stopped();
  if (counts.passed + counts.failed + (backend == Backend::reference ? counts.repeated : 0) == 0)
    throw InputError("nothing in the selection could run and be compared");
  return counts.failed > 0 ? 1 : 0;
}

void say_once(const std::string& note) {
  if (is_first_time(note)) print_text(stderr, note + "\n");
}

}  // namespace kassay::cli
