// The algebra's own laws, which hold whatever the reference says.
#include <rapidcheck.h>

#include "catalog/cga_inputs.hpp"
#include "tests/support/every_variant.hpp"

namespace kassay::testing {
namespace {

using Multivector = std::vector<double>;

/// Each blade's vectors, by grade and then lexicographically.
const std::vector<std::string> blades = [] {
  std::vector<std::string> names{""};
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (char next = names[i].empty() ? '1' : names[i].back() + 1; next <= '5'; ++next)
      names.push_back(names[i] + next);
  }
  return names;
}();

/// Sorts a product of basis vectors by swaps, and cancels its squares.
std::pair<std::string, double> simplified(std::string vectors) {
  double sign = 1;
  for (auto pair = vectors.begin();
       (pair = std::ranges::adjacent_find(vectors, std::greater_equal())) != vectors.end();) {
    if (pair[0] != pair[1] || pair[0] == '5') sign = -sign;
    if (pair[0] == pair[1]) {
      vectors.erase(pair, pair + 2);
    } else {
      std::swap(pair[0], pair[1]);
    }
  }
  return {vectors, sign};
}

Multivector blade(const std::string& name, double coefficient = 1) {
  Multivector a(32);
  a[std::ranges::find(blades, name) - blades.begin()] = coefficient;
  return a;
}

Multivector reversed(Multivector a) {
  for (int i = 0; i < 32; ++i) a[i] *= blades[i].size() / 2 == 1 ? -1 : 1;
  return a;
}

Multivector sum(Multivector a, const Multivector& b) {
  for (int i = 0; i < 32; ++i) a[i] += b[i];
  return a;
}

double distance(const Multivector& a, const Multivector& b) {
  double squares = 0;
  for (int i = 0; i < 32; ++i) squares += (a[i] - b[i]) * (a[i] - b[i]);
  return std::sqrt(squares);
}

/// Small integers, so that products are exact.
Multivector any_multivector() {
  const auto whole = rc::gen::cast<double>(rc::gen::resize(100, rc::gen::inRange(-9, 10)));
  return *rc::gen::container<Multivector>(32, whole);
}

Multivector any_line() {
  Generator generator({{"lines", "random"}}, *rc::gen::arbitrary<std::uint64_t>());
  const catalog::Multivectors line = catalog::make_lines(generator, 1);
  return {line.begin(), line.end()};
}

Array batch(const Multivector& values) { return array_of(values, {std::ssize(values) / 32, 32}); }
Multivector values_of(const Array& a) { return {a.view<double>().begin(), a.view<double>().end()}; }

class Algebra : public ForEachBackend {
 protected:
  static Multivector of_pair(const std::string& kernel, const Multivector& a,
                             const Multivector& b) {
    return values_of(run(kernel, {{"a", batch(a)}, {"b", batch(b)}}));
  }
  static Multivector product(const Multivector& a, const Multivector& b) {
    return of_pair("cga.geometric_product", a, b);
  }
};

INSTANTIATE_TEST_SUITE_P(Cga, Algebra, ::testing::ValuesIn(all_backends), backend_name);

TEST_P(Algebra, EveryPairOfBasisBladesMultipliesExactly) {
  Multivector left, right, expected;
  for (const std::string& s : blades) {
    for (const std::string& t : blades) {
      const auto [name, sign] = simplified(s + t);
      std::ranges::copy(blade(s), std::back_inserter(left));
      std::ranges::copy(blade(t), std::back_inserter(right));
      std::ranges::copy(blade(name, sign), std::back_inserter(expected));
    }
  }
  ASSERT_EQ(expected.size(), 32 * 32 * 32);
  const Case problem =
      make_case(kernel_named("cga.geometric_product"), {{"a", batch(left)}, {"b", batch(right)}});
  for (const Variant* variant : variants_of(problem)) {
    EXPECT_EQ(values_of(run(problem.kernel->name, problem.inputs, variant->name)), expected)
        << variant->name;
  }
}

TEST_P(Algebra, TheProductIsAssociativeAndDistributiveAndReversalTurnsItRound) {
  EXPECT_TRUE(rc::check([] {
    const Multivector a = any_multivector(), b = any_multivector(), c = any_multivector();
    const Multivector ab = product(a, b);
    RC_ASSERT(product(ab, c) == product(a, product(b, c)));
    RC_ASSERT(product(a, sum(b, c)) == sum(ab, product(a, c)));
    RC_ASSERT(reversed(ab) == product(reversed(b), reversed(a)));
  }));
}

TEST_P(Algebra, TheGradesAddUpToTheWhole) {
  EXPECT_TRUE(rc::check([] {
    const Multivector a = any_multivector();
    Multivector whole(32);
    for (Index grade = 0; grade <= 5; ++grade) {
      const Arrays inputs{{"a", batch(a)}, {"grade", array_of<Index>({grade}, {})}};
      whole = sum(whole, values_of(run("cga.project_grade", inputs)));
    }
    RC_ASSERT(whole == a);
  }));
}

TEST_P(Algebra, ANormalisedMultivectorHasMagnitudeOneUnlessItIsNull) {
  EXPECT_TRUE(rc::check([] {
    const Multivector a = any_multivector(),
                      unit = values_of(run("cga.normalise", {{"a", batch(a)}}));
    if (product(reversed(a), a)[0] == 0) {
      RC_ASSERT(std::ranges::all_of(unit, [](double value) { return std::isnan(value); }));
    } else {
      RC_ASSERT(std::abs(std::abs(product(reversed(unit), unit)[0]) - 1) < 1e-11);
    }
  }));
}

TEST_P(Algebra, TheRotorBetweenLinesIsAUnitThatTakesOneToTheOtherAtTheLineCost) {
  EXPECT_TRUE(rc::check([] {
    const Multivector a = any_line(), b = any_line();
    const Multivector rotor = of_pair("cga.rotor_between_lines", a, b);
    RC_ASSERT(distance(product(rotor, reversed(rotor)), blade("")) < 1e-9);
    RC_ASSERT(distance(product(product(rotor, a), reversed(rotor)), b) < 1e-8);
    const double cost = values_of(run("cga.rotor_cost", {{"rotor", batch(rotor)}}))[0];
    RC_ASSERT(std::abs(of_pair("cga.line_cost", a, b)[0] - cost) < 1e-10 * (1 + cost));
  }));
}

}  // namespace
}  // namespace kassay::testing
