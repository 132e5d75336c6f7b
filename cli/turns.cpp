// The command with which `compare --run` starts each of its programs.
#include <sched.h>
#include <unistd.h>

#include "bench/step/shipped_decks.hpp"
#include "bench/turns/player.hpp"
#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "harness/support/errors.hpp"

namespace kassay::cli {
namespace {

void stay_on(int core) {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  CPU_SET(core, &cores);
  sched_setaffinity(0, sizeof cores, &cores);
}

std::unique_ptr<Player> player_for(const CommandLine& line, const KernelOptions& options,
                                   std::optional<Index> steps, Backend backend) {
  const Selection& selection = options.selection;
  if (std::ranges::none_of(selection.patterns, simulation::names_deck)) {
    if (steps) throw InputError("--steps is for a deck, not a kernel");
    return kernel_player(selection_on(selection, backend), options.failures);
  }
  if (selection.patterns.size() > 1) throw InputError("a deck must be timed by itself");
  for (const std::string name : {"--case", "--axis", "--seed"}) {
    if (line.was_given(name)) throw InputError(name + " is for a kernel, not a deck");
  }
  simulation::Deck deck = simulation::find_deck(selection.patterns.front());
  deck.steps = steps.value_or(deck.steps);
  return deck_player(deck, run_settings(backend, selection.variant, selection.threads, ""));
}

}  // namespace

int turns(CommandLine& line) {
  KernelOptions options(line);
  std::optional<Index> steps;
  std::optional<int> core;
  bool checks = false;
  line.number("--steps", steps, Index{0}, most_steps, "Run this many steps, not the deck's")
      .number("--core", core, 0, CPU_SETSIZE - 1, "Where to run, with one thread")
      .flag("--check", checks, "Only check the rows, and list them")
      .parse();
  if (options.selection.pinned_threads().empty()) options.selection.threads = 1;
  if (core && options.selection.pinned_threads() == std::vector{1}) stay_on(*core);

  const Backend backend = timed_backend(options.backend.value_or(fastest_backend()));
  const std::unique_ptr<Player> player = player_for(line, options, steps, backend);
  if (checks) {
    send_line(STDIN_FILENO, Offer{turns_protocol, name_of(backend),
                                  device_of(backend).describe().name, player->offer()});
    return 0;
  }
  while (const std::optional<nlohmann::json> turn = receive_line(STDIN_FILENO)) {
    try {
      send_line(STDIN_FILENO, player->take(*turn));
    } catch (const Failure& failure) {
      throw WrongResult(failure.what());
    }
  }
  return 0;
}

}  // namespace kassay::cli
