#include "catalog/cga_inputs.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/cga/lines.hpp"

namespace kassay::catalog {
namespace {

using cga::Vector;

/// Within 85 degrees of (1, 1, 1).
Vector random_direction(Generator& g) {
  while (true) {
    const Vector v{g.uniform(-1, 1), g.uniform(-1, 1), g.uniform(-1, 1)};
    const double length = std::sqrt(dot(v, v));
    if (v.x + v.y + v.z > 0.151 * length) return {v.x / length, v.y / length, v.z / length};
  }
}

Vector axial_direction(Generator& g) {
  const Index axis = g.integer(0, 2);
  const double sign = g.integer(0, 1) ? 1 : -1;
  return {axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0};
}

}  // namespace

View<double, 2> make_normalisable(Generator& g) {
  const View<double, 2> batch = g.random(-1, 1, g["B"], 32);
  for (Index i = 0; i < g["B"]; ++i) {
    batch(i, g.integer(0, 31)) = 8;
    if (i % 7 != 1) continue;
    std::ranges::fill(batch.slice(i), 0);
    batch(i, 4) = batch(i, 5) = static_cast<double>(i % 2);
  }
  return batch;
}

Tolerance normalising_tolerance(Multivectors normalised) {
  double cancellation = 1;
  for (Index i = 0; i < normalised.extent(0); ++i) {
    const View<const double> item = normalised.slice(i);
    cancellation =
        std::fmax(cancellation, std::inner_product(item.begin(), item.end(), item.begin(), 0.0));
  }
  Tolerance tolerance = roundings(32 * cancellation).per_item();
  tolerance.counts_old_values = false;  // The input's size is divided out.
  return tolerance;
}

Axis lines_axis() { return {"lines", {"random", "axial"}, {"random"}}; }

Multivectors make_lines(Generator& g, Index count) {
  const bool axial = g.text("lines") == "axial";
  const auto coordinate = [&] {
    return axial ? static_cast<double>(g.integer(0, 1)) : g.uniform(-5, 5);
  };
  const View<double, 2> lines = g.zeros<double>(count, 32);
  for (Index i = 0; i < count; ++i) {
    const Vector point{coordinate(), coordinate(), coordinate()};
    const Vector direction = axial ? axial_direction(g) : random_direction(g);
    cga::store_line({direction, cross(point, direction)}, lines.slice(i));
  }
  return lines;
}

void expect_lines(Multivectors lines, std::string_view name) {
  expect_finite(lines, name);
  for (Index i = 0; i < lines.extent(0); ++i) {
    const cga::Line line = cga::line_at(lines, i);
    std::array<double, 32> form{};
    cga::store_line(line, {form.data(), {32}});
    const double slack = 1e-6 * (1 + dot(line.moment, line.moment));
    const auto close = [slack](double a, double b) { return std::abs(a - b) <= slack; };
    if (close(dot(line.direction, line.direction), 1) &&
        close(dot(line.direction, line.moment), 0) &&
        std::ranges::equal(form, lines.slice(i), close)) {
      continue;
    }
    expect(false, std::string(name) + "[" + std::to_string(i) + "]",
           "a line P ^ d ^ n_inf with a unit direction d");
  }
}

double least_kappa_between(Multivectors a, Index i, Multivectors b) {
  double least = 4;
  for (Index j = 0; j < b.extent(0); ++j) {
    const double kappa = kappa_of(cga::line_at(a, i), cga::line_at(b, j));
    if (kappa > cga::least_kappa) least = std::min(least, kappa);
  }
  return least;
}

Tolerance line_tolerance(Multivectors a, Multivectors b, double least_kappa) {
  const double moment = std::max(1.0, largest(a, b));
  return roundings(64 * moment * moment * (1 + 1 / least_kappa)).with_terms(1);
}

}  // namespace kassay::catalog
