#include "harness/verify/conditioning.hpp"

#include <algorithm>
#include <cstring>

#include "harness/verify/mismatch.hpp"

namespace kassay {
namespace {

/// One random move may happen to change little. They are made only while an element looks wrong.
constexpr int most_moves = 32;

bool is_nan(Complex value) { return std::isnan(value.re) || std::isnan(value.im); }
bool is_finite(Complex value) { return std::isfinite(value.re) && std::isfinite(value.im); }
bool is_infinite(Complex value) { return !is_finite(value) && !is_nan(value); }

double distance_between(Complex a, Complex b) {
  if (a.re == b.re && a.im == b.im) return 0;
  return is_finite(a) && is_finite(b) ? std::hypot(a.re - b.re, a.im - b.im) : HUGE_VAL;
}

bool holds(const Array& array, bool (*is_wanted)(Complex)) {
  for (Index i = 0, size = array.size(); i < size; ++i) {
    if (is_wanted(array.number(i))) return true;
  }
  return false;
}

bool any_holds(const Arrays& arrays, bool (*is_wanted)(Complex)) {
  return std::ranges::any_of(arrays,
                             [&](const auto& named) { return holds(named.second, is_wanted); });
}

double epsilon_of(const Signature& signature) {
  const bool has_single = std::ranges::any_of(
      signature.parameters, [](const Parameter& each) { return is_single(each.type); });
  return has_single ? std::numeric_limits<float>::epsilon()
                    : std::numeric_limits<double>::epsilon();
}

Array with_reals_changed(const Array& array, const std::function<double(double)>& change) {
  if (is_integer(array.type())) return array;
  Array changed = array.clone();
  for (Index i = 0, size = array.size(); i < size; ++i) {
    const auto [re, im] = array.number(i);
    changed.set_number(i, {change(re), change(im)});
  }
  return changed;
}

}  // namespace

Conditioning::Conditioning(const Case& problem, Arrays expected, Tolerance tolerance,
                           Reference reference)
    : problem_(problem),
      expected_(std::move(expected)),
      tolerance_(std::move(tolerance)),
      reference_(std::move(reference)),
      epsilon_(epsilon_of(problem.kernel->signature)) {
  // Which NaN a processor gives, and which of two zeros a maximum, is not defined.
  if (tolerance_.measure == Tolerance::Measure::bits) tolerance_ = exact();
  for (const auto& [name, array] : expected_) {
    const auto size = static_cast<std::size_t>(array.size());
    elements_[name] = {.movement = std::vector<double>(size), .is_open = std::vector<bool>(size)};
  }
  obstacle_ = find_obstacle();
}

std::optional<std::string> Conditioning::find_obstacle() {
  if (any_holds(problem_.inputs, is_nan)) {
    find_open_elements();
    const auto is_all_open = [](const auto& named) {
      return std::ranges::count(named.second.is_open, false) == 0;
    };
    if (std::ranges::all_of(elements_, is_all_open))
      return "the reference drops NaN, and a kernel may do so in another way";
  } else if (any_holds(expected_, is_nan) ||
             (any_holds(expected_, is_infinite) && !any_holds(problem_.inputs, is_infinite))) {
    return "the reference makes a NaN or an infinity of this input, so it is outside the kernel's "
           "domain";
  }
  return std::nullopt;
}

void Conditioning::find_open_elements() {
  for (const double stand_in : {-1e3, 1e3}) {
    Arrays inputs = problem_.inputs;
    for (auto& [name, array] : inputs)
      array = with_reals_changed(
          array, [&](double value) { return std::isnan(value) ? stand_in : value; });
    const std::optional<Arrays> outputs = reference_(inputs);
    for (const auto& [name, expected] : expected_) {
      std::vector<bool>& is_open = elements_.at(name).is_open;
      for (Index i = 0; i < std::ssize(is_open); ++i) {
        if (is_nan(expected.number(i))) continue;
        if (!outputs || distance_between(outputs->at(name).number(i), expected.number(i)) > 0)
          is_open[i] = true;
      }
    }
  }
}

void Conditioning::move_inputs() {
  Generator random({}, ++moves_);
  const auto moved = [&](double value) {
    return value * (1 + std::copysign(random.uniform(1, 2), random.uniform(-1, 1)) * epsilon_);
  };
  Arrays inputs = problem_.inputs;
  for (auto& [name, array] : inputs) {
    // The entry may refuse any move of some input, so every other try leaves some alone.
    if (moves_ % 2 == 1 || random.bits() % 2 == 0) array = with_reals_changed(array, moved);
  }
  for (const auto& [name, output] : reference_(inputs).value_or(Arrays())) {
    std::vector<double>& movement = elements_.at(name).movement;
    for (Index i = 0; i < std::ssize(movement); ++i)
      movement[i] =
          std::max(movement[i], distance_between(output.number(i), expected_.at(name).number(i)));
  }
}

Array Conditioning::excused(const std::string& name, const Array& got) const {
  const Array& expected = expected_.at(name);
  const Elements& known = elements_.at(name);
  const bool may_round = tolerance_.bound > 0 && !is_integer(got.type());
  constexpr double spare_roundings = 8;
  const double roundings =
      spare_roundings +
      tolerance_.bound /
          (tolerance_.in_roundings ? std::numeric_limits<double>::epsilon() : epsilon_);
  // A GPU flushes some results below this to zero.
  const double least_normal = is_single(got.type()) ? std::numeric_limits<float>::min()
                                                    : std::numeric_limits<double>::min();
  // How far a NaN spreads is the kernel's choice, as long as it is not lost.
  bool shows_nan = false;
  for (Index i = 0, size = got.size(); i < size; ++i)
    shows_nan |= is_nan(expected.number(i)) && is_nan(got.number(i));

  Array result = got.clone();
  const std::size_t width = size_of(got.type());
  for (Index i = 0, size = got.size(); i < size; ++i) {
    const Complex value = got.number(i), wanted = expected.number(i);
    if (is_poison(value.re) || is_poison(value.im)) continue;
    // A compensated sum or a complex product makes NaN of an infinity.
    const bool is_excused =
        known.is_open[i] ||
        (is_nan(wanted)        ? shows_nan
         : is_infinite(wanted) ? is_nan(value)
                               : may_round && distance_between(value, wanted) <=
                                                  least_normal + roundings * known.movement[i]);
    if (is_excused) std::memcpy(result.data() + i * width, expected.data() + i * width, width);
  }
  return result;
}

std::optional<std::string> Conditioning::mismatch(const std::string& name, const Array& got) {
  Tolerance tolerance = tolerance_;
  // A norm or a figure is the entry's own word that small elements need not be right.
  if (tolerance.in_roundings) tolerance.item_axes = static_cast<int>(got.shape().size());
  const auto input = problem_.inputs.find(name);
  const Array* const old = input == problem_.inputs.end() ? nullptr : &input->second;
  const auto worst = [&](const Tolerance& rule) {
    return compare(name, excused(name, got), expected_.at(name), old, rule);
  };
  std::optional<std::string> fault = worst(tolerance);
  for (; fault && tolerance.bound > 0 && moves_ < most_moves; fault = worst(tolerance))
    move_inputs();
  if (!fault || worst(tolerance_)) return fault;
  return *fault +
         "\nThe element is wrong only for its own size. If its absolute error is all that matters, "
         "add .with_terms(1) to the tolerance, or another size.";
}

}  // namespace kassay
