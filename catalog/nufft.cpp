#include "reference/nufft.hpp"

#include <fmt/format.h>

#include "catalog/nufft_points.hpp"
#include "kernels/runtime/device.hpp"

namespace kassay::catalog {
namespace {

/// So that a node's index, with a window beyond it, fits an int.
constexpr Index longest_axis = 1 << 28, most_nspread = 1 << 16;

template <class Spread>
void generate_spread(Spread& a, Generator& g) {
  const auto nodes = extents<dimensions<Spread>>(g, 'n');
  place_points(a, g, nodes);
  // A "narrow" Gaussian is past the limits of fast gridding, and a "wide" one ends in a step.
  const double widening = g.text("tau") == "narrow" ? 0.01 : g.text("tau") == "wide" ? 30 : 1;
  for (int axis = 0; axis < dimensions<Spread>; ++axis) {
    a.tau[axis] = widening * pi * a.nspread / (0.75 * nodes[axis] * nodes[axis]);
  }
}

template <class Spread>
void require_spread(const Spread& a) {
  require_points(a);
  expect(a.nspread >= 1 && a.nspread <= most_nspread, "nspread", "1 to 65536");
  for (int axis = 0; axis < dimensions<Spread>; ++axis) {
    expect(a.tau[axis] > 0, "tau", "positive values");
    expect(a.grid.extent(axis) >= 1 && a.grid.extent(axis) <= longest_axis, "grid",
           "1 to 2^28 nodes on each axis");
  }
  expect_finite(a.grid, "grid");
}

/// A weight has the roundings of its running products, and those of a distance of up to a period
/// times its slope, which is under 1 / (2 sqrt(tau)). Each lap of the grid adds a term to a node.
template <class Spread>
Tolerance spread_tolerance(const Spread& a) {
  double laps = 1, per_term = 0;
  for (int axis = 0; axis < dimensions<Spread>; ++axis) {
    laps *= std::ceil(2.0 * a.nspread / a.grid.extent(axis));
    per_term += 64 + 2.0 * a.nspread * a.nspread + two_pi / std::sqrt(a.tau[axis]);
  }
  return reordered_sum(laps * a.c.size(), per_term).with_terms(norm_of(a.c));
}

template <class Spread>
Cost spread_cost(const Spread& a) {
  return {.flops_per_item = 4 * std::pow(2.0 * a.nspread, dimensions<Spread>), .items = a.c.size()};
}

Axis tau_axis() { return {"tau", {"matched", "narrow", "wide"}, {"matched"}}; }

const Registration spread_2d = Entry<Spread2d>{
    .name = "nufft.spread_2d",
    .upstream = "gaussker_2d1_cuda",
    .doc = "Spreads points onto a periodic 2D grid with a Gaussian window.",
    .axes = {{"M", {0, 1, 2, 150}, {1 << 12, 1 << 14, 1 << 17, 1 << 20}},
             points_axis(),
             {"n1", {9, 1, 32, 70}, {512}},
             {"n2", {36, 1, 3, 33}, {512}},
             {"nspread", {2, 1, 7, 17}, {6}},
             tau_axis()},
    .generate = generate_spread,
    .require = require_spread,
    .reference = reference::spread_2d,
    .variants = on_cuda<cuda::spread_2d_binned>("binned", {blocks(512)}) +
                on_cpu<cpu::spread_2d_binned>("binned") +
                baseline<cuda::spread_2d, cpu::spread_2d>(),
    .tolerance = spread_tolerance<Spread2d>,
    .case_tolerance = within(1e-12).with_terms(1),
    .cost = spread_cost<Spread2d>,
    .domain = finite(),
};

const Registration spread_3d = Entry<Spread3d>{
    .name = "nufft.spread_3d",
    .upstream = "gaussker_3d1_fast_cuda",
    .doc = "Spreads points onto a periodic 3D grid with a Gaussian window.",
    .axes = {{"M", {0, 1, 2, 70}, {1 << 11, 1 << 13, 1 << 17, 1 << 20}},
             points_axis(),
             {"n1", {5, 1, 17}, {64}},
             {"n2", {4, 1, 18}, {64}},
             {"n3", {11, 1, 35}, {64}},
             {"nspread", {1, 2, 5}, {4}},
             tau_axis()},
    .generate = generate_spread,
    .require = require_spread,
    .reference = reference::spread_3d,
    .variants = on_cuda<cuda::spread_3d_binned>("binned", {blocks(512)}) +
                on_cpu<cpu::spread_3d_binned>("binned") +
                baseline<cuda::spread_3d, cpu::spread_3d>(),
    .tolerance = spread_tolerance<Spread3d>,
    .case_tolerance = within(1e-12).with_terms(1),
    .cost = spread_cost<Spread3d>,
    .domain = finite(),
};

/// Each point's window starts just before a sixteenth node of the fine grid, where bins meet, or by
/// a rounding on that node. Kernels that round differently then choose different bins. The points
/// crowd at one such place, since only a crowded bin gets a tile.
View<double> on_bin_edges(Generator& g, Index modes, double eps) {
  const auto window = nufft::Semicircle::for_modes(std::clamp<Index>(modes, 1, longest_axis),
                                                   std::clamp(eps, 1e-12, 1e-2));
  const double scale = window.nodes / two_pi, half = 0.5 * window.width;
  const auto beside = [&](double x) {
    return std::nextafter(x, x + static_cast<double>(g.integer(-1, 1)));
  };
  const auto fusing_decides = [&](double x) {
    return std::ceil(std::fma(x, scale, -half)) != std::ceil(x * scale - half);
  };
  double edge = 0;
  for (int tries = 0; tries < 32; ++tries) {
    edge = beside((16 * g.integer(0, (window.nodes - 1) / 16) - 1 + half) / scale);
    if (fusing_decides(edge)) break;
  }
  const View<double> x = g.zeros<double>(g["M"]);
  for (double& each : x) each = beside(edge);
  return x;
}

Axis type1_points_axis() {
  Axis axis = points_axis();
  axis.checked.emplace_back("bin_edges");
  return axis;
}

template <class Nufft>
void generate_nufft(Nufft& a, Generator& g) {
  a.n_modes = extents<dimensions<Nufft>>(g, 'N');
  a.eps = g.number("eps");
  a.sign = g.integer(0, 1) ? 1 : -1;
  place_points(a, g, a.n_modes);
  if (g.text("points") != "bin_edges") return;
  a.x = on_bin_edges(g, a.n_modes[0], a.eps), a.y = on_bin_edges(g, a.n_modes[1], a.eps);
  if constexpr (dimensions<Nufft> == 3) a.z = on_bin_edges(g, a.n_modes[2], a.eps);
}

/// The Gaussian's fine grid, which is the larger, with its transform; and the sort.
template <class Nufft>
double nufft_scratch(const Nufft& a) {
  double nodes = 1;
  for (const Index modes : a.n_modes) {
    nodes *= modes > longest_axis ? 2.0 * modes : nufft::Gaussian::for_modes(modes, a.eps).nodes;
  }
  return 2 * sizeof(Complex) * nodes + (48.0 + 16 * dimensions<Nufft>)*a.c.size();
}

template <class Nufft>
void require_nufft(const Nufft& a) {
  require_points(a);
  expect(a.eps >= 1e-12 && a.eps <= 1e-2, "eps", fmt::format("1e-12 to 1e-2, not {}", a.eps));
  expect(a.sign == 1 || a.sign == -1, "sign", "1 or -1");
  for (const Index modes : a.n_modes) expect(modes >= 1, "n_modes", "1 or more on each axis");
  require_memory("the fine grid of this transform", nufft_scratch(a), free_host_bytes());
  for (const Index modes : a.n_modes)
    expect(modes <= longest_axis, "n_modes", "at most 2^28 on an axis");
}

template <class Nufft>
Tolerance norm_tolerance(const Nufft& a) {
  Tolerance tolerance = norm_within(10 * a.eps);
  tolerance.rule = "10 eps in the 2-norm";
  return tolerance;
}

/// With very few modes, the strengths can happen to cancel in all of them.
template <class Nufft>
Tolerance nufft_tolerance(const Nufft& a) {
  return norm_tolerance(a).with_terms(norm_of(a.c));
}

template <class Nufft>
Cost nufft_cost(const Nufft& a) {
  const double width = nufft::Semicircle::for_modes(1, a.eps).width;
  return {.flops_per_item = 4 * std::pow(width, dimensions<Nufft>), .items = a.c.size()};
}

/// The direct sum has a term for every point and mode.
template <class Nufft>
bool is_too_large_to_sum(const Nufft& a) {
  return a.f.size() > 1024 && 1.0 * a.c.size() * a.f.size() > 1e8;
}

const Registration nufft_2d = Entry<Nufft2d>{
    .name = "nufft.type1_2d",
    .upstream = "nufft2d1_gaussker_cuda",
    .doc = "The Fourier modes of scattered points in 2D, to a chosen accuracy.",
    .axes = {{"M", {0, 1, 2, 60, 150}, {1 << 12, 1 << 14, 1 << 17, 1 << 20}},
             type1_points_axis(),
             {"N1", {5, 1, 2, 37}, {256}},
             {"N2", {18, 1, 3, 32}, {256}},
             {"eps", {1e-2, 1e-6, 1e-9, 1e-12}, {1e-6, 1e-12}}},
    .generate = generate_nufft,
    .require = require_nufft,
    .reference = reference::nufft_2d,
    .variants = on_cuda<cuda::nufft_2d_semicircle>("semicircle", {blocks(512)}) +
                on_cpu<cpu::nufft_2d_semicircle>("semicircle") +
                baseline<cuda::nufft_2d, cpu::nufft_2d>(),
    .tolerance = nufft_tolerance<Nufft2d>,
    .case_tolerance = norm_tolerance<Nufft2d>,
    .cost = nufft_cost<Nufft2d>,
    .scratch_bytes = nufft_scratch<Nufft2d>,
    .sampling = {is_too_large_to_sum<Nufft2d>, reference::nufft_2d_element},
    .domain = finite(),
};

const Registration nufft_3d = Entry<Nufft3d>{
    .name = "nufft.type1_3d",
    .upstream = "nufft3d1_gaussker_cuda",
    .doc = "The Fourier modes of scattered points in 3D, to a chosen accuracy.",
    .axes = {{"M", {0, 1, 2, 11, 20}, {1 << 9, 1 << 11, 1 << 16, 1 << 20}},
             type1_points_axis(),
             {"N1", {3, 1, 10}, {32}},
             {"N2", {2, 1, 9}, {32}},
             {"N3", {5, 1, 18}, {32}},
             {"eps", {1e-2, 1e-6, 1e-12}, {1e-6}}},
    .generate = generate_nufft,
    .require = require_nufft,
    .reference = reference::nufft_3d,
    .variants = on_cuda<cuda::nufft_3d_semicircle>("semicircle", {blocks(512)}) +
                on_cpu<cpu::nufft_3d_semicircle>("semicircle") +
                baseline<cuda::nufft_3d, cpu::nufft_3d>(),
    .tolerance = nufft_tolerance<Nufft3d>,
    .case_tolerance = norm_tolerance<Nufft3d>,
    .cost = nufft_cost<Nufft3d>,
    .scratch_bytes = nufft_scratch<Nufft3d>,
    .sampling = {is_too_large_to_sum<Nufft3d>, reference::nufft_3d_element},
    .domain = finite(),
};

}  // namespace
}  // namespace kassay::catalog
