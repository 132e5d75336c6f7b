// Inputs and bounds for the geometric algebra entries.
#pragma once

#include "kassay/entry.hpp"

namespace kassay::catalog {

using Multivectors = View<const double, 2>;

/// Noise on a dominant blade of either sign of square, so that normalising is well conditioned.
/// One item in seven is null or zero.
View<double, 2> make_normalisable(Generator& g);

/// For normalising, given its results: their size says how much the magnitude cancels.
Tolerance normalising_tolerance(Multivectors normalised);

/// The kinds of lines: "random" ones up to 170 degrees apart, and "axial" ones on a small lattice,
/// which are often identical, parallel, anti-parallel or intersecting.
Axis lines_axis();

Multivectors make_lines(Generator& g, Index count);

void expect_lines(Multivectors lines, std::string_view name);

/// The least kappa, short of anti-parallel, between one line of `a` and any of `b`.
double least_kappa_between(Multivectors a, Index i, Multivectors b);

/// The squares of the moments cancel in kappa, and the result is divided by its powers.
Tolerance line_tolerance(Multivectors a, Multivectors b, double least_kappa);

}  // namespace kassay::catalog
