#include "simulation/solver.hpp"

#include "harness/support/errors.hpp"
#include "kassay/pic/diag.hpp"

namespace kassay::simulation {

const StepVariant& step_variant(Backend backend, const std::string& name) {
  for (const StepVariant* variant : {&fused_step, &baseline_step}) {
    const bool runs = variant->runs_on_reference || backend != Backend::reference;
    if (runs && (name.empty() || name == variant->name)) return *variant;
  }
  throw InputError("the step has no variant '" + name + "' on " + name_of(backend) +
                   "; expected baseline" + (backend == Backend::reference ? "" : " or fused"));
}

Array extract_slice(Machine& machine, View<Complex, 4> fields, View<Complex, 4> sources, Index row,
                    double weight_of_row, View<double, 3> slice) {
  machine.run(ExtractSlice{fields.slice(0), fields.slice(1), fields.slice(2), fields.slice(3),
                           fields.slice(4), fields.slice(5), sources.slice(0), sources.slice(1),
                           sources.slice(2), sources.slice(3), row, weight_of_row, slice.extent(2),
                           slice});
  return machine.download(slice);
}

}  // namespace kassay::simulation
