#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <iostream>
#include <utility>

#include "kassay/entry.hpp"
#include "tests/faults/unruly.hpp"

namespace kassay::unruly {
namespace {

using enum Mistake;

struct Scale {
  In<double, "n"> x;
  Out<double, "n"> y;
};

void reference(const Scale& a) {
  for (Index i = 0; i < a.x.size(); ++i) a.y[i] = 2 * a.x[i];
}

Variants<Scale> launcher(const std::string& name, Mistake mistake) {
  const auto call = [mistake](auto function, const Scale& a, Context& context) {
    function(a.x.data(), a.y.data(), static_cast<int>(a.x.size()), context.tuning("block", 64),
             mistake);
  };
  return on_cuda<scale>(name, {{"block", {32, 512}}}, call);
}

void right(const Scale& a, Context& /*context*/) { reference(a); }

void right_and_loud(const Scale& a, Context& /*context*/) {
  static const auto& said = std::cout << "a function says hello\n";
  if (said) reference(a);
}

/// Raises the signal at the largest timed size alone, so that other rows have ended.
template <int Signal>
void raises(const Scale& a, Context& /*context*/) {
  if (a.x.size() == 4000) std::raise(Signal);
  reference(a);
}

void crashes_when_timed(const Scale& a, Context& /*context*/) {
  static const double* last = nullptr;
  static int calls = 0;
  calls = std::exchange(last, a.y.data()) == a.y.data() ? calls + 1 : 0;
  if (calls > 2 && a.x.size() == 1000) std::raise(SIGSEGV);
  reference(a);
}

/// As Ctrl-C or a batch system would, while a check runs.
void gets_interrupted(const Scale& a, Context& /*context*/) {
  if (a.x.size() == 4000) {
    kill(getppid(), SIGTERM);
    pause();
  }
  reference(a);
}

const std::vector<Axis> sizes{{"n", {1, 100}, {1000, 4000}}};

Entry<Scale> scale_entry(const std::string& name, const Variants<Scale>& variants,
                         void (*own_reference)(const Scale&) = reference) {
  return {
      .name = "unruly." + name, .axes = sizes, .reference = own_reference, .variants = variants};
}

void all_nan(const Scale& a) { std::ranges::fill(a.y, std::nan("")); }
void variant_all_nan(const Scale& a, Context& /*context*/) { all_nan(a); }

struct Label {
  In<double, "n"> x;
  Out<int, "n"> label;
};

void label(const Label& a) {
  for (Index i = 0; i < a.x.size(); ++i) a.label[i] = a.x[i] > 0 ? 1 : -1;
}
void label_only_positives(const Label& a, Context& /*context*/) {
  for (Index i = 0; i < a.x.size(); ++i) {
    if (a.x[i] > 0) a.label[i] = 1;
  }
}
void label_all(const Label& a, Context& /*context*/) { label(a); }

struct Take {
  int count;
  Out<double, "count"> y;
};

template <class Arguments>
void idle(const Arguments& /*arguments*/, Context& /*context*/) {}

/// As a global whose constructor calls CUDA through the usual CHECK macro would.
const bool has_started = std::getenv("UNRULY_EXITS_AT_START") == nullptr || (std::exit(0), false);

/// `suite` takes no pattern, so the environment can choose one kernel.
template <class... Arguments>
bool add(const Entry<Arguments>&... entries) {
  const char* const only = std::getenv("UNRULY_ONLY");
  const auto add_one = [&](const auto& entry) {
    if (only == nullptr || entry.name == only) [[maybe_unused]]
      const Registration added(entry);
  };
  (add_one(entries), ...);
  return true;
}

const bool are_added = add(

    scale_entry("launchers",
                launcher("exit_0", exits_with_0) + launcher("exit_1", exits_with_1) +
                    launcher("quick_exit", exits_quickly) + launcher("_exit", exits_at_once) +
                    launcher("null", follows_null) + launcher("abort", asserts) +
                    launcher("divide", divides_by_0) + launcher("recurse", recurses) +
                    launcher("throw", throws) + launcher("throw/invalid", throws_invalid) +
                    launcher("throw int", throws_int) + launcher("loop", loops) +
                    launcher("sleep", sleeps) + launcher("large", wrong_when_large) +
                    launcher("no_launch", cannot_launch_when_large) + launcher("twin", none)),
    scale_entry("sound", launcher("print", prints) + on_cpu<right_and_loud>("print") +
                             launcher("aligned", refuses_odd_addresses) +
                             launcher("bounded", has_small_blocks) +
                             launcher("bounded_exit", has_small_blocks_and_exits)),
    scale_entry("host", on_cpu<raises<SIGSEGV>>("crash") + on_cpu<crashes_when_timed>("late") +
                            on_cpu<right>("twin")),
    scale_entry("interrupted", on_cpu<right>("twin") + on_cpu<gets_interrupted>("stopped")),
    scale_entry("reference_crashes", on_cpu<right>("twin"),
                [](const Scale& /*a*/) { std::raise(SIGBUS); }),
    scale_entry("all_nan", on_cpu<variant_all_nan>("twin"), all_nan), scale_entry("no_variant", {}),
    Entry<Scale>{.name = "unruly.generate_throws",
                 .axes = sizes,
                 .generate = [](Scale& /*a*/, Generator& /*g*/) { throw std::logic_error("oops"); },
                 .reference = reference,
                 .variants = on_cpu<right>("twin")},
    Entry<Label>{.name = "unruly.unwritten",
                 .axes = sizes,
                 .reference = [](const Label& /*a*/) {},
                 .variants = on_cpu<idle<Label>>("twin")},
    Entry<Label>{.name = "unruly.minus_one",
                 .axes = sizes,
                 .reference = label,
                 .variants = on_cpu<label_only_positives>("lazy") + on_cpu<label_all>("twin")},
    // Nothing sets its count.
    Entry<Take>{.name = "unruly.empty",
                .axes = sizes,
                .reference = [](const Take& /*a*/) {},
                .variants = on_cpu<idle<Take>>("twin")});

}  // namespace
}  // namespace kassay::unruly
