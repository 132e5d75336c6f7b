// Conformal geometric algebra, Cl(4,1). A multivector is 32 coefficients, ordered by grade and then
// lexicographically. docs/cga.md has the formulas, and the form of a line.
#pragma once

#include "kassay/context.hpp"

namespace kassay {

struct GeometricProduct {
  In<double, "B, 32"> a, b;
  Out<double, "B, 32"> product;
};

/// Sets each multivector to 1.
struct UnitRotor {
  InOut<double, "B, 32"> rotor;
};

/// Keeps the part of one grade, from 0 to 5.
struct ProjectGrade {
  In<double, "B, 32"> a;
  Index grade;
  Out<double, "B, 32"> projected;
};

/// Divides each multivector by its magnitude. A null one becomes NaN.
struct Normalise {
  InOut<double, "B, 32"> a;
};

/// (<k>_0 - <k>_4) c, normalised.
struct AnnihilateK {
  In<double, "B, 32"> k, c;
  Out<double, "B, 32"> result;
};

/// The screw motion that takes line a to line b. It is NaN if they are anti-parallel.
struct RotorBetweenLines {
  In<double, "B, 32"> a, b;
  Out<double, "B, 32"> rotor;
};

/// How far a rotor is from the identity.
struct RotorCost {
  In<double, "B, 32"> rotor;
  Out<double, "B"> cost;
};

/// The cost of the rotor between two lines.
struct LineCost {
  In<double, "B, 32"> a, b;
  Out<double, "B"> cost;
};

/// The line cost of every pair.
struct LineCostMatrix {
  In<double, "Na, 32"> a;
  In<double, "Nb, 32"> b;
  Out<double, "Na, Nb"> cost;
};

namespace cuda {
Kernel<GeometricProduct> geometric_product, geometric_product_staged;
Kernel<UnitRotor> unit_rotor;
Kernel<ProjectGrade> project_grade;
Kernel<Normalise> normalise, normalise_staged;
Kernel<AnnihilateK> annihilate_k, annihilate_k_staged;
Kernel<RotorBetweenLines> rotor_between_lines, rotor_between_lines_staged;
Kernel<RotorCost> rotor_cost, rotor_cost_staged;
Kernel<LineCost> line_cost, line_cost_closed_form;
Kernel<LineCostMatrix> line_cost_matrix, line_cost_matrix_closed_form;
}  // namespace cuda

namespace cpu {
Kernel<GeometricProduct> geometric_product;
Kernel<UnitRotor> unit_rotor;
Kernel<ProjectGrade> project_grade;
Kernel<Normalise> normalise;
Kernel<AnnihilateK> annihilate_k;
Kernel<RotorBetweenLines> rotor_between_lines;
Kernel<RotorCost> rotor_cost;
Kernel<LineCost> line_cost, line_cost_closed_form;
Kernel<LineCostMatrix> line_cost_matrix, line_cost_matrix_closed_form;
}  // namespace cpu

}  // namespace kassay
