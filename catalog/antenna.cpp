#include "catalog/pic_inputs.hpp"

namespace kassay::catalog {
namespace {

const std::vector<Axis> antenna_axes{
    {"Nr", {0, 1, 2, 17, 100}, {64, 512}}, modes_axis(), {"Nz", {2, 3, 13}, {64}}};

template <class Add>
void choose_row(Add& a, Generator& g) {
  a.iz_min = g.integer(0, g["Nz"] - 2);
}

Cost buffer_cost(Index items) { return {.flops_per_item = 2, .items = items, .bytes = 48 * items}; }

const Registration add_charge = Entry<AddCharge>{
    .name = "antenna.add_charge",
    .upstream = "add_rho_to_gpu_array",
    .doc = "Adds an antenna's two rows of charge to the grid.",
    .axes = antenna_axes,
    .generate = choose_row<AddCharge>,
    .require =
        [](const AddCharge& a) {
          expect_range(a.iz_min, 2, a.rho.extent(1), "iz_min", "the rows");
        },
    .reference = reference::add_charge,
    .variants = baseline<cuda::add_charge, cpu::add_charge>(),
    .cost = [](const AddCharge& a) { return buffer_cost(a.rho_buffer.size()); },
};

const Registration add_current = Entry<AddCurrent>{
    .name = "antenna.add_current",
    .upstream = "add_J_to_gpu_array",
    .doc = "Adds an antenna's two rows of current to the grid.",
    .axes = antenna_axes,
    .generate = choose_row<AddCurrent>,
    .require =
        [](const AddCurrent& a) {
          expect_range(a.iz_min, 2, a.Jr.extent(1), "iz_min", "the rows");
        },
    .reference = reference::add_current,
    .variants = baseline<cuda::add_current, cpu::add_current>(),
    .cost = [](const AddCurrent& a) { return buffer_cost(3 * a.Jr_buffer.size()); },
};

}  // namespace
}  // namespace kassay::catalog
