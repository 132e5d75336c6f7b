#include "simulation/ends.hpp"

#include "kassay/pic/boundary.hpp"
#include "kassay/pic/exchange.hpp"

namespace kassay::simulation {

Ends::Ends(Domain& domain, const Tables& tables)
    : domain_(domain),
      has_left_(domain.layout.left.has_value()),
      has_right_(domain.layout.right.has_value()),
      z_profile_(domain.machine.upload("z_profile", tables.z_profile)) {}

Ends::Swapped Ends::swap_rows(View<Complex, 4> fields, Index offset, Index rows,
                              const std::function<void()>& meanwhile) {
  const auto [Nc, Nm, Nz, Nr] = fields.shape();
  const View<Complex, 5> all =
      reshape(domain_.machine.reserve(storage_, "guard buffers", 4 * Nc * Nm * rows * Nr), 4, Nc,
              Nm, rows, Nr);
  const Swapped buffers{{all.slice(0), all.slice(1)}, {all.slice(2), all.slice(3)}};
  domain_.machine.run(
      Pack{fields, offset, has_left_, has_right_, buffers.sent.left, buffers.sent.right});
  domain_.exchange(buffers.sent, buffers.received, meanwhile);
  return buffers;
}

void Ends::replace(Sides<View<Complex, 4>> guards, View<Complex, 4> fields) {
  domain_.machine.run(ReplaceGuards{guards.left, guards.right, has_left_, has_right_, fields});
}

void Ends::damp(View<Complex, 4> fields) {
  if (domain_.deck.open_z) domain_.machine.run(DampZ{z_profile_, !has_left_, !has_right_, fields});
}

void Ends::replace_and_damp(View<Complex, 4> fields) {
  const Layout& layout = domain_.layout;
  domain_.stages.run(Stage::boundaries, [&] {
    if (layout.ranks > 1) replace(swap_rows(fields, layout.guard, layout.guard).received, fields);
    damp(fields);
  });
}

void Ends::replace_and_damp_during(const Transform& transform, View<Complex, 4> from,
                                   View<Complex, 4> to) {
  const Layout& layout = domain_.layout;
  // Only a device works on while the host is in MPI.
  if (layout.ranks == 1 || domain_.machine.on_host()) {
    replace_and_damp(from);
    return transform(from, to);
  }
  domain_.stages.run(Stage::boundaries, [&] {
    // The rows that will be replaced are not among the damped ones, so the damping need not wait.
    const auto [spare, received] = swap_rows(from, layout.guard, layout.guard, [&] {
      damp(from);
      transform(from, to);
    });
    replace(received, from);
    if (has_left_) transform(received.left, spare.left);
    if (has_right_) transform(received.right, spare.right);
    replace(spare, to);
  });
}

void Ends::add(View<Complex, 4> sources) {
  if (domain_.layout.ranks == 1) return;
  domain_.stages.run(Stage::boundaries, [&] {
    const auto [left, right] = swap_rows(sources, 0, 2 * domain_.layout.guard).received;
    domain_.machine.run(AddGuards{left, right, has_left_, has_right_, sources});
  });
}

}  // namespace kassay::simulation
