#include "bench/simulation/ends.hpp"

#include <algorithm>

#include "kassay/pic/boundary.hpp"
#include "kassay/pic/exchange.hpp"

namespace kassay::simulation {

Ends::Ends(Domain& domain, const Tables& tables)
    : domain_(domain),
      has_left_(domain.layout.left.has_value()),
      has_right_(domain.layout.right.has_value()),
      z_profile_(domain.machine.upload("z_profile", tables.z_profile)) {}

std::array<View<Complex, 4>, 4> Ends::buffers(View<Complex, 4> fields, Index rows) {
  const auto [Nc, Nm, Nz, Nr] = fields.shape();
  const View<Complex, 5> all =
      reshape(domain_.machine.reserve(storage_, "guard buffers", 4 * Nc * Nm * rows * Nr), 4, Nc,
              Nm, rows, Nr);
  return {all.slice(0), all.slice(1), all.slice(2), all.slice(3)};
}

Sides<View<Complex, 4>> Ends::swap_rows(View<Complex, 4> fields, Index offset, Index rows) {
  const auto [to_left, to_right, from_left, from_right] = buffers(fields, rows);
  domain_.machine.run(Pack{fields, offset, has_left_, has_right_, to_left, to_right});
  domain_.exchange<Complex, 4>({to_left, to_right}, {from_left, from_right});
  return {from_left, from_right};
}

void Ends::replace_and_damp(View<Complex, 4> fields) {
  const Layout& layout = domain_.layout;
  domain_.stages.run(Stage::boundaries, [&] {
    if (layout.ranks > 1) {
      const auto [left, right] = swap_rows(fields, layout.guard, layout.guard);
      domain_.machine.run(ReplaceGuards{left, right, has_left_, has_right_, fields});
    }
    if (domain_.deck.open_z)
      domain_.machine.run(DampZ{z_profile_, !has_left_, !has_right_, fields});
  });
}

void Ends::add(View<Complex, 4> sources) {
  if (domain_.layout.ranks == 1) return;
  domain_.stages.run(Stage::boundaries, [&] {
    const auto [left, right] = swap_rows(sources, 0, 2 * domain_.layout.guard);
    domain_.machine.run(AddGuards{left, right, has_left_, has_right_, sources});
  });
}

bool Ends::finite(View<Complex, 4> fields) {
  const std::array<View<Complex, 4>, 4> rows = buffers(fields, 1);
  domain_.machine.run(Pack{fields, 0, 1, 0, rows[0], rows[1]});
  row_.resize(rows[0].size());
  domain_.machine.device().download(row_.data(), rows[0].data(), row_.size() * sizeof(Complex));
  return std::ranges::all_of(row_,
                             [](Complex value) { return std::isfinite(value.re + value.im); });
}

}  // namespace kassay::simulation
