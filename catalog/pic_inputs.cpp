#include "catalog/pic_inputs.hpp"

#include <fmt/format.h>

#include <numbers>

namespace kassay::catalog {
namespace {

std::vector<Axis> joined(std::vector<Axis> axes, const std::vector<Axis>& others) {
  axes.insert(axes.end(), others.begin(), others.end());
  return axes;
}

/// The value itself, or its neighbour on either side.
double on_or_beside(Generator& g, double value) {
  return std::nextafter(value, value + static_cast<double>(g.integer(-1, 1)));
}

/// Puts a particle on the axis, on a node, on an edge or well outside the box.
void place_awkwardly(const Cloud& cloud, Index i, Generator& g) {
  const Index Nz = g["Nz"], Nr = g["Nr"];
  if (i % 4 != 3) {
    const Index half_cells = i % 4 == 2 ? g.integer(-6 * Nz, 8 * Nz) : g.integer(-1, 2 * Nz + 1);
    cloud.z[i] = on_or_beside(g, cloud.zmin + 0.5 * half_cells * cloud.dz);
  }
  if (i % 5 == 4) return;
  const Index quarter_cells[] = {0, g.integer(1, 8), 4 * Nr + g.integer(-8, 12), 8 * Nr + 1};
  const double r = 0.25 * quarter_cells[i % 5] * cloud.dr;
  // Along an axis, a radius is exact.
  const double signed_r = r == 0 ? 0 : on_or_beside(g, g.integer(0, 1) ? r : -r);
  cloud.x[i] = i % 3 == 0 ? 0 : signed_r;
  cloud.y[i] = i % 3 == 0 ? signed_r : 0;
}

}  // namespace

Axis length_axis() { return {"N", {0, 1, 2, 100, 1000, 2500}, {1 << 14, 1 << 18, 1 << 22}}; }

Axis shape_axis() { return {"shape", {1, 3}, {1, 3}}; }

Axis modes_axis() { return {"Nm", {1, 2, 3, 5}, {2}}; }

Axis flag_axis(const std::string& name, Index timed) { return {name, {0, 1}, {timed}}; }

Axis sides_axis() { return {"sides", {"both", "left", "right", "none"}, {"both"}}; }

std::vector<Axis> field_axes(const std::vector<Axis>& others, Index least_Nz) {
  return joined({{"Nz", {least_Nz, least_Nz + 1, 4, 13, 16, 45, 70}, {256, 1024, 4096}},
                 modes_axis(),
                 {"Nr", {1, 2, 7, 8, 17}, {64, 256}}},
                others);
}

std::vector<Axis> cloud_axes(const std::vector<Axis>& others) {
  return joined({{"N", {0, 1, 2, 100, 700, 1500}, {1 << 14, 1 << 17, 1 << 21}},
                 {"cloud", {"edges", "sorted", "shuffled", "one_cell"}, {"sorted", "shuffled"}},
                 {"Nz", {8, 1, 2, 13, 64}, {256}},
                 {"Nr", {5, 1, 2, 40}, {64}}},
                others);
}

Cloud make_cloud(Generator& g) {
  const Index N = g["N"], Nz = g["Nz"], Nr = g["Nr"];
  const std::string& kind = g.text("cloud");
  Cloud cloud{g.zeros<double>(N), g.zeros<double>(N), g.zeros<double>(N), -0.7, 0.3, 0.45};
  // With spacings that are powers of two, rounding cannot decide a tie.
  if (kind == "edges") cloud.zmin = -0.75, cloud.dz = 0.25, cloud.dr = 0.5;
  const Index crowded_cell = g.integer(0, Nz * Nr - 1);
  for (Index i = 0; i < N; ++i) {
    const Index cell = kind == "sorted"     ? i * Nz * Nr / N
                       : kind == "one_cell" ? crowded_cell
                                            : g.integer(0, Nz * Nr - 1);
    const Index row = cell / Nr, column = cell % Nr;
    const double r = std::abs(column + g.uniform(-0.5, 0.5)) * cloud.dr;
    const double theta = g.uniform(0, 2 * std::numbers::pi);
    cloud.x[i] = r * std::cos(theta);
    cloud.y[i] = r * std::sin(theta);
    cloud.z[i] = cloud.zmin + (row + g.uniform(-0.5, 0.5)) * cloud.dz;
    if (kind == "edges") place_awkwardly(cloud, i, g);
  }
  return cloud;
}

void expect_range(Index start, Index n, Index size, std::string_view name, std::string_view array) {
  expect(start >= 0 && n >= 0 && n <= size && start <= size - n, name,
         fmt::format("a range inside {}, which has {}, not {} from {}", array, size, n, start));
}

}  // namespace kassay::catalog
