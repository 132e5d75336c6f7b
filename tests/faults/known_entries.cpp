// Each faulty variant is named for its fault's label, beside a correct "twin". Nothing in an entry
// depends on the faults.
#include <algorithm>

#include "kassay/entry.hpp"
#include "tests/faults/known.hpp"

namespace kassay::known {
namespace {

using enum Fault;

template <class Arguments, Faulty<Arguments>* Function>
Variants<Arguments> twins(std::vector<std::pair<std::string, Fault>> faults,
                          const Tuning& tuning = {"block", {32}}) {
  faults.emplace_back("twin", none);
  Variants<Arguments> variants;
  for (const auto& named : faults) {
    const auto call = [fault = named.second](auto function, const Arguments& a, Context& context) {
      function(a, context, fault);
    };
    variants = variants + on_cuda<Function>(named.first, {tuning}, call);
  }
  return variants;
}

const Registration variants[] = {
    AddVariants{
        twins<WrapParticles, wrap_particles>({{"f01_grid", empty_grid}, {"f02", surplus_threads}})},
    AddVariants{
        twins<Filter, filter>({{"f03", tall_grid}, {"f07", missing_barrier}}, {"block", {4}})},
    AddVariants{twins<Copy, copy>({{"f05", index_wraps},
                                   {"f05_unsigned", index_wraps_unsigned},
                                   {"alignment", assumed_alignment}})},
    AddVariants{twins<CellIndex, cell_index>({{"f12", negative_wrap}})},
    AddVariants{twins<DepositCharge, deposit_charge>({{"f13", split_tie},
                                                      {"f16", division_on_axis},
                                                      {"f17", sign_below_axis},
                                                      {"f20", float_function}})},
    AddVariants{twins<Gather, gather>({{"f15", clamped_field}})},
    AddVariants{twins<Hankel, hankel>({{"f18", library_size}})},
    AddVariants{twins<GeometricProduct, geometric_product>({{"f19", product_table}})},
};

const Axis particles{"N", {0, 1, 2, 100}, {1 << 16}};
const Axis cells{"cells", {4, 1, 9}, {256}};

const Registration counting = Entry<CountPerCell>{
    .name = "faults.count_per_cell",
    .axes = {particles, cells},
    .generate =
        [](CountPerCell& a, Generator& g) {
          const View<Index> cell = g.random<Index>(0, a.cells - 1, g["N"]);
          std::ranges::sort(cell);
          a.cell = cell;
        },
    .reference =
        [](const CountPerCell& a) {
          for (Index k = 0; k < a.cells; ++k) {
            a.prefix_sum[k] = std::ranges::count_if(a.cell, [&](Index cell) { return cell <= k; });
          }
        },
    .variants = twins<CountPerCell, count_per_cell>({{"f01", empty_input}}),
};

const Registration numbering = Entry<NumberParticles>{
    .name = "faults.number_particles",
    .axes = {particles},
    .reference =
        [](const NumberParticles& a) {
          for (Index i = 0; i < a.N; ++i) a.id[i] = a.next_id[0] + i;
        },
    .variants = twins<NumberParticles, number_particles>({{"f06", narrow_ids}}),
};

const Registration spreading = Entry<Spread>{
    .name = "faults.spread",
    .axes = {{"N", {20, 0, 1, 100}, {1 << 16}}, {"nodes", {16, 1, 2}, {1024}}},
    .reference =
        [](const Spread& a) {
          const Index nodes = a.grid.size();
          for (Index i = 0; i < a.x.size(); ++i) {
            const double s = (a.x[i] + 1) / 2 * nodes;
            const auto left = static_cast<Index>(s);
            a.grid[left % nodes] += a.strength[i] * (1 - (s - left));
            a.grid[(left + 1) % nodes] += a.strength[i] * (s - left);
          }
        },
    .variants = twins<Spread, spread>({{"f08", plain_add},
                                       {"f09", unset_scratch},
                                       {"f09_second_call", stale_scratch},
                                       {"f14", tile_offset}},
                                      {"tile", {64, 128}, "nodes"}),
    .tolerance = [](const Spread& a) { return reordered_sum(2.0 * a.x.size(), 4).with_terms(1); },
};

const Registration extracting = Entry<ExtractCell>{
    .name = "faults.extract_cell",
    .axes = {particles, cells, {"n_move", {0, 1, 3}, {1}}},
    .generate =
        [](ExtractCell& a, Generator& g) {
          const View<double> z = g.random(0, a.cells, g["N"]);
          std::ranges::sort(z);
          a.z = z;
          a.cell = g.integer(0, a.cells - 1);
        },
    .reference =
        [](const ExtractCell& a) {
          for (Index i = 0; i < a.z.size(); ++i)
            a.selected[i] = std::floor(a.z[i]) - a.n_move == a.cell ? a.w[i] : 0;
        },
    .variants = twins<ExtractCell, extract_cell>({{"f10", stale_prefix_sum}}),
};

const Registration pushing = Entry<GatherSortPush>{
    .name = "faults.gather_sort_push",
    .axes = {particles, cells},
    .reference =
        [](const GatherSortPush& a) {
          for (Index i = 0; i < a.z.size(); ++i) {
            a.pushed[i] = a.u[i] + a.field[static_cast<Index>((a.z[i] + 1) / 2 * a.field.size())];
          }
        },
    .variants = twins<GatherSortPush, gather_sort_push>({{"f11", partial_sort}}),
};

}  // namespace
}  // namespace kassay::known
