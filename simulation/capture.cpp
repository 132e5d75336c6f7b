#include "simulation/capture.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "harness/support/errors.hpp"
#include "simulation/ranks/ranks.hpp"
#include "simulation/simulation.hpp"

namespace kassay::simulation {
namespace {

Arrays download_inputs(const Signature& signature, const void* arguments, Device& device) {
  device.synchronize();
  Arrays inputs;
  for (const Parameter& parameter : signature.parameters) {
    if (parameter.role == Role::out) continue;
    const Array there = read_parameter(parameter, arguments);
    const Array& here = inputs[parameter.name] =
        parameter.is_view ? Array(there.type(), there.shape()) : there;
    if (parameter.is_view) device.download(here.data(), there.data(), here.bytes());
  }
  return inputs;
}

}  // namespace

Case capture(const Deck& deck, RunSettings settings, const CatalogEntry& kernel, Index at) {
  std::vector<std::string> variants{step_variant(settings.backend, settings.variant).name};
  if (settings.variant.empty() && variants[0] != baseline_step.name)
    variants.emplace_back(baseline_step.name);

  bool is_due = false;
  double largest = -1;
  Arrays inputs;
  std::set<std::string> called;
  settings.watch = [&](const CatalogEntry& next, const void* arguments) {
    if (!is_due) return;
    called.insert(next.name);
    if (&next != &kernel || array_bytes(kernel.signature, arguments) <= largest) return;
    largest = array_bytes(kernel.signature, arguments);
    inputs = download_inputs(kernel.signature, arguments, device_of(settings.backend));
  };
  for (const std::string& variant : variants) {
    settings.variant = variant;
    is_due = false;
    Simulation simulation(deck, settings);
    for (Index step = 0; step <= at; ++step) {
      is_due = step == at;
      simulation.step();
      simulation.domain().stages.take();
    }
    if (ranks::maximum(largest) >= 0) break;
  }
  if (largest >= 0) return make_case(kernel, inputs);
  throw InputError(fmt::format("step {} of {} does not run {}; it runs {}", at, deck.path.string(),
                               kernel.name, fmt::join(called, ", ")));
}

}  // namespace kassay::simulation
