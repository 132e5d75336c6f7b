#include "simulation/machine.hpp"

namespace kassay::simulation {

Machine::Machine(RunSettings settings)
    : settings_(std::move(settings)), device_(device_of(settings_.backend)) {
  context_.threads = settings_.threads;
}

void Machine::run(const CatalogEntry& kernel, const void* arguments) {
  if (settings_.watch) settings_.watch(kernel, arguments);
  const Variant* variant = nullptr;
  if (settings_.table) {
    const TuningTable::Problem problem{kernel.name, array_bytes(kernel.signature, arguments)};
    const TuningTable::Choice* choice = settings_.table->apply(problem, context_);
    if (choice) variant = kernel.find(backend(), choice->variant);
    if (!variant) context_.clear_tuning();  // The table is from a program with more variants.
  }
  if (!variant) variant = kernel.find(backend(), settings_.variant);
  kernel.run(variant ? *variant : *kernel.find(backend()), arguments, context_);
}

}  // namespace kassay::simulation
