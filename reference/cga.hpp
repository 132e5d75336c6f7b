#pragma once

#include "kassay/cga.hpp"
#include "reference/reference.hpp"

namespace kassay::reference {

Reference<GeometricProduct> geometric_product;
Reference<UnitRotor> unit_rotor;
Reference<ProjectGrade> project_grade;
Reference<Normalise> normalise;
Reference<AnnihilateK> annihilate_k;
Reference<RotorBetweenLines> rotor_between_lines;
Reference<RotorCost> rotor_cost;
Reference<LineCost> line_cost;
Reference<LineCostMatrix> line_cost_matrix;

}  // namespace kassay::reference
