// closed_form: the cost follows from the lines' directions and moments, with no multivector. The
// matrix kernel stores a tile of lines by component, so that the compiler can put one in each lane.
#include "kernels/runtime/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cga/closed_form.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kassay/cga.hpp"
#include "kernels/cga/lines.hpp"
#include "kernels/runtime/parallel.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::cga::HWY_NAMESPACE {

constexpr Index tile_columns = 256;

struct Vectors {
  alignas(64) double x[tile_columns], y[tile_columns], z[tile_columns];

  void set(Index j, Vector v) { x[j] = v.x, y[j] = v.y, z[j] = v.z; }
  Vector operator[](Index j) const { return {x[j], y[j], z[j]}; }
};

void cost_rows(const LineCostMatrix& a, Index first_row, Index rows) {
  Vectors directions, moments;
  for (Index first = 0; first < a.b.extent(0); first += tile_columns) {
    const Index columns = std::min(tile_columns, a.b.extent(0) - first);
    for (Index j = 0; j < columns; ++j) {
      const Line line = line_at(a.b, first + j);
      directions.set(j, line.direction);
      moments.set(j, line.moment);
    }
    for (Index i = first_row; i < first_row + rows; ++i) {
      const Line line = line_at(a.a, i);
      double* cost = &a.cost(i, first);
      for (Index j = 0; j < columns; ++j)
        cost[j] = closed_form_cost(line, {directions[j], moments[j]});
    }
  }
}

}  // namespace kassay::cga::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kassay::cga {
HWY_EXPORT(cost_rows);
}  // namespace kassay::cga

namespace kassay::cpu {
using namespace cga;

void line_cost_closed_form(const LineCost& a, Context& context) {
  parallel_for(context, a.cost.size(),
               [a](Index i) { a.cost[i] = closed_form_cost(line_at(a.a, i), line_at(a.b, i)); });
}

void line_cost_matrix_closed_form(const LineCostMatrix& a, Context& context) {
  parallel_chunks(context, a.a.extent(0), 64, [&](Index first, Index rows) {
    HWY_DYNAMIC_DISPATCH(cost_rows)(a, first, rows);
  });
}

}  // namespace kassay::cpu
#endif
