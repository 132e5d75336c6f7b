#include <algorithm>
#include <cmath>
#include <numeric>

#include "kassay/entry.hpp"
#include "tests/awkward/awkward.hpp"

namespace kassay::awkward {
namespace {

using enum Function;

struct Rows {
  In<float, "rows, width"> x;
  Out<float, "rows, width"> y;
};

using Row = View<const float>;

double log_sum_exp_of(Row x) {
  const double top = *std::ranges::max_element(x);
  double sum = 0;
  for (const double value : x) sum += std::exp(value - top);
  return top + std::log(sum);
}

double spread_of(Row x) {
  const double mean = std::accumulate(x.begin(), x.end(), 0.0) / x.size();
  double sum = 0;
  for (const double value : x) sum += (value - mean) * (value - mean);
  return sum / x.size();
}

double value_of(Function function, Row row, Index i) {
  const double x = row[i];
  switch (function) {
    case sigmoid:
      return 1 / (1 + std::exp(-x));
    case softplus:
      return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x)));
    case versine:
      return 2 * std::sin(x / 2) * std::sin(x / 2);
    case half_square:
      return x * x;
    case log_sum_exp:
      return log_sum_exp_of(row);
    case spread:
      return spread_of(row);
    case running_sum:
      return std::accumulate(row.begin(), row.begin() + i + 1, 0.0);
    case least:
      return *std::ranges::min_element(row);
    case place_of_least:
      return std::ranges::min_element(row) - row.begin();
    case clamp:
      return std::clamp(x, -0.5, 0.5);
    case sign_bit:
      return std::signbit(x);
    default:
      return x + (i > 0 ? row[i - 1] : 0);
  }
}

template <Function F>
void reference(const Rows& a) {
  for (Index row = 0; row < a.x.extent(0); ++row) {
    for (Index i = 0; i < a.x.extent(1); ++i) a.y(row, i) = value_of(F, a.x.slice(row), i);
  }
}

const std::vector<Axis> axes{{"rows", {2, 0, 1}, {64}}, {"width", {7, 1, 40}, {40}}};

template <Function F>
Entry<Rows> entry_of(const std::string& name, const Tolerance& tolerance,
                     const Domain& domain = {}) {
  const auto variant = [](const std::string& kind) {
    return on_cuda<map_rows>(
        kind, {}, [is_sound = kind == "sound"](auto map, const Rows& a, Context&) {
          map(a.x.data(), a.y.data(), a.x.extent(0), a.x.extent(1), F, is_sound);
        });
  };
  return {.name = name,
          .axes = axes,
          .require = [](const Rows& a) { expect(a.x.extent(1) <= 200, "x", "short rows"); },
          .reference = reference<F>,
          .variants = variant("sound") + variant("faulty"),
          .tolerance = tolerance,
          .domain = domain};
}

const std::array<Registration, 15> functions{
    entry_of<sigmoid>("values.sigmoid", roundings(8)),
    entry_of<softplus>("values.softplus", roundings(8)),
    entry_of<versine>("values.versine", roundings(1 << 16)),
    entry_of<half_square>("values.half_square", within(2e-3).with_terms(1), finite()),
    entry_of<log_sum_exp>("values.log_sum_exp", reordered_sum(200, 8).with_terms(1)),
    entry_of<spread>("values.spread", reordered_sum(200, 8).with_terms(1)),
    entry_of<running_sum>("values.running_sum", reordered_sum(200)),
    entry_of<least>("values.least", exact(), finite()),
    entry_of<place_of_least>("values.place_of_least", exact(), finite()),
    entry_of<clamp>("values.clamp", exact()),
    entry_of<sign_bit>("values.sign_bit", exact()),
    entry_of<smooth>("values.smooth", reordered_sum(200), finite()),
    entry_of<clamp>("narrowed.finite", exact(), finite()),
    entry_of<sigmoid>("narrowed.between", roundings(8), between(2, 20)),
    entry_of<place_of_least>("narrowed.only_noise", exact(), only_noise()),
};

/// The reference ends its process on a value beyond its table.
const Registration lookup = [] {
  Entry<Rows> entry = entry_of<clamp>("narrowed.by_a_crash", exact(), finite());
  entry.reference = [](const Rows& a) {
    if (largest(a.x) > 1) std::abort();
    reference<clamp>(a);
  };
  return entry;
}();

struct Sum {
  In<int, "n"> x;
  Out<int, ""> sum;
};

const Registration wrapping = Entry<Sum>{
    .name = "values.wrapping_sum",
    .axes = {{"n", {1, 20}}},
    .reference =
        [](const Sum& a) {
          a.sum[0] = static_cast<int>(std::accumulate(a.x.begin(), a.x.end(), Index{0}));
        },
    .variants = on_cuda<add_integers>(
        "sound", {},
        [](auto add, const Sum& a, Context&) { add(a.x.data(), a.sum.data(), a.x.size()); }),
};

Variants<Rows> copy(const std::string& name, Copy how) {
  return on_cuda<copy_rows>(name, {}, [how](auto function, const Rows& a, Context& context) {
    function(a.x.data(), a.y.data(), a.x.extent(0), a.x.extent(1), how, context);
  });
}

const Registration marks = Entry<Rows>{
    .name = "marks.copy",
    .axes = axes,
    .reference = [](const Rows& a) { std::ranges::copy(a.x, a.y.begin()); },
    .variants = on_cuda<copy_with_marks>("sound", {},
                                         [](auto function, const Rows& a, Context& context) {
                                           function(a.x.data(), a.y.data(), a.x.size(), context);
                                         }),
    .domain = only_noise(),
};

const Registration calls = Entry<Rows>{
    .name = "calls.copy",
    .axes = axes,
    .reference = [](const Rows& a) { std::ranges::copy(a.x, a.y.begin()); },
    .variants = copy("sound", Copy::sound) + copy("pooled", Copy::pooled) +
                copy("reads_padding", Copy::reads_padding) +
                copy("uses_padding", Copy::uses_padding) +
                copy("clears_only_once", Copy::clears_only_once) + copy("leaks", Copy::leaks) +
                copy("keeps_small_scratch", Copy::keeps_small_scratch) +
                copy("leaves_stream", Copy::leaves_stream) +
                copy("stays_on_default_stream", Copy::stays_on_default_stream) +
                copy("stages_whole_row", Copy::stages_whole_row) +
                copy("checks_staging", Copy::checks_staging) +
                copy("drops_row_tail", Copy::drops_row_tail) +
                copy("multiplies_ints", Copy::multiplies_ints),
    .domain = only_noise(),
};

}  // namespace
}  // namespace kassay::awkward
