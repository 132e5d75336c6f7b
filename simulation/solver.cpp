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
  machine.run(ExtractSlice{.Er = fields.slice(0),
                           .Et = fields.slice(1),
                           .Ez = fields.slice(2),
                           .Br = fields.slice(3),
                           .Bt = fields.slice(4),
                           .Bz = fields.slice(5),
                           .Jr = sources.slice(0),
                           .Jt = sources.slice(1),
                           .Jz = sources.slice(2),
                           .rho = sources.slice(3),
                           .iz = row,
                           .Sz = weight_of_row,
                           .Nr_out = slice.extent(2),
                           .slice = slice});
  return machine.download(slice);
}

}  // namespace kassay::simulation
