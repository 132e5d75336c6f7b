#include "reference/cga.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <limits>
#include <string>

namespace kassay::reference {
namespace {

using Multivector = Eigen::Vector<double, 32>;

constexpr std::array<std::string_view, 32> blades{
    "",    "1",   "2",   "3",   "4",    "5",    "12",   "13",   "14",   "15",   "23",
    "24",  "25",  "34",  "35",  "45",   "123",  "124",  "125",  "134",  "135",  "145",
    "234", "235", "245", "345", "1234", "1235", "1245", "1345", "2345", "12345"};

const Multivector one = Multivector::Unit(0);
const Multivector undefined = Multivector::Constant(std::numeric_limits<double>::quiet_NaN());

bool contains(int blade, char vector) { return std::ranges::count(blades[blade], vector) > 0; }

struct ProductTable {
  Eigen::Matrix<int, 32, 32> blade;
  Eigen::Matrix<double, 32, 32> sign;

  ProductTable() {
    for (int i = 0; i < 32; ++i) {
      for (int j = 0; j < 32; ++j) {
        std::string name;
        std::ranges::set_symmetric_difference(blades[i], blades[j], std::back_inserter(name));
        blade(i, j) = static_cast<int>(std::ranges::find(blades, name) - blades.begin());
        Index flips = contains(i, '5') && contains(j, '5');
        for (const char s : blades[i]) {
          flips += std::ranges::count_if(blades[j], [s](char t) { return s > t; });
        }
        sign(i, j) = flips % 2 == 0 ? 1 : -1;
      }
    }
  }
};

Multivector product(const Multivector& a, const Multivector& b) {
  static const ProductTable table;
  Multivector result = Multivector::Zero();
  for (int j = 0; j < 32; ++j) {
    if (b[j] == 0) continue;
    for (int i = 0; i < 32; ++i) result[table.blade(i, j)] += table.sign(i, j) * a[i] * b[j];
  }
  return result;
}

Multivector grade_part(Multivector a, Index grade) {
  for (int i = 0; i < 32; ++i) {
    if (std::ssize(blades[i]) != grade) a[i] = 0;
  }
  return a;
}

/// The scalar part of reverse(a) a.
double q(const Multivector& a) {
  double sum = 0;
  for (int i = 0; i < 32; ++i) sum += (contains(i, '5') ? -1 : 1) * a[i] * a[i];
  return sum;
}

Multivector normalised(const Multivector& a) {
  const double size = std::abs(q(a));
  return size <= 1e-13 * a.squaredNorm() ? undefined : a / std::sqrt(size);
}

Multivector rotor_between(const Multivector& a, const Multivector& b) {
  const Multivector k = 2 * one + product(a, b) + product(b, a);
  const double kappa = k[0];
  if (kappa <= 1e-9) return undefined;
  return product(one - grade_part(k, 4) / (2 * kappa), one + product(b, a)) / std::sqrt(kappa);
}

double cost_of(const Multivector& rotor) {
  Multivector translation = rotor;
  for (int i = 0; i < 32; ++i) {
    if (!contains(i, '4')) translation[i] = 0;
  }
  return std::abs(q(rotor - one)) + std::abs(q(translation));
}

Multivector item(View<const double, 2> batch, Index i) { return Multivector(&batch(i, 0)); }

/// Sets item i of a batch to value(i).
template <class Value>
void fill(View<double, 2> batch, const Value& value) {
  for (Index i = 0; i < batch.extent(0); ++i) Multivector::Map(&batch(i, 0)) = value(i);
}

}  // namespace

void geometric_product(const GeometricProduct& a) {
  fill(a.product, [&](Index i) { return product(item(a.a, i), item(a.b, i)); });
}

void unit_rotor(const UnitRotor& a) {
  fill(a.rotor, [](Index) { return one; });
}

void project_grade(const ProjectGrade& a) {
  fill(a.projected, [&](Index i) { return grade_part(item(a.a, i), a.grade); });
}

void normalise(const Normalise& a) {
  fill(a.a, [&](Index i) { return normalised(item(a.a, i)); });
}

void annihilate_k(const AnnihilateK& a) {
  fill(a.result, [&](Index i) {
    const Multivector k = item(a.k, i);
    return normalised(product(grade_part(k, 0) - grade_part(k, 4), item(a.c, i)));
  });
}

void rotor_between_lines(const RotorBetweenLines& a) {
  fill(a.rotor, [&](Index i) { return rotor_between(item(a.a, i), item(a.b, i)); });
}

void rotor_cost(const RotorCost& a) {
  for (Index i = 0; i < a.cost.size(); ++i) a.cost[i] = cost_of(item(a.rotor, i));
}

void line_cost(const LineCost& a) {
  for (Index i = 0; i < a.cost.size(); ++i) {
    a.cost[i] = cost_of(rotor_between(item(a.a, i), item(a.b, i)));
  }
}

void line_cost_matrix(const LineCostMatrix& a) {
  for (Index i = 0; i < a.a.extent(0); ++i) {
    for (Index j = 0; j < a.b.extent(0); ++j) {
      a.cost(i, j) = cost_of(rotor_between(item(a.a, i), item(a.b, j)));
    }
  }
}

}  // namespace kassay::reference
