// Half precision, which Numba keeps as 16 bits and computes with by inline PTX.
#include <fmt/format.h>

#include <cmath>
#include <functional>

#include "emulator/include/emulated/narrow.hpp"
#include "python/native/nvvm/functions.hpp"

namespace kassay::python {
namespace {

using namespace emulator;
using Half = std::uint16_t;

double wide(Half x) { return widen(Format::half, x); }
Half half(double x) { return narrow(Format::half, x); }

template <auto Operation>
Half arithmetic(Half a, Half b) {
  return half(Operation(wide(a), wide(b)));
}

template <auto Relation>
Half comparison(Half a, Half b) {
  return !std::isunordered(wide(a), wide(b)) && Relation(wide(a), wide(b));
}

template <class Integer>
void add_conversions(Functions& functions) {
  const std::string type =
      fmt::format("{}{}", std::is_signed_v<Integer> ? 's' : 'u', 8 * sizeof(Integer));
  functions.add("cvt.rn.f16." + type, +[](Integer x) { return half(sticky_double(x)); });
  functions.add(
      "cvt.rni." + type + ".f16",
      +[](Half x) { return to_integer<Integer>(widen(Format::half, x), Rounding::nearest); });
}

/// Numba takes these from CUDA's header, through a file of C++. They return a status.
template <double (*Function)(double)>
int wrapped(Half* result, Half x) {
  *result = half(Function(wide(x)));
  return 0;
}

double reciprocal(double x) { return 1 / x; }
double reciprocal_root(double x) { return 1 / std::sqrt(x); }

}  // namespace

void add_halves(Functions& functions) {
  functions.add("cvt.f32.f16", +[](Half x) { return widen(Format::half, x); });
  functions.add("cvt.f64.f16", wide);
  functions.add("cvt.rn.f16.f32", +[](float x) { return half(x); });
  functions.add("cvt.rn.f16.f64", half);
  [&]<class... Integer>() {
    (add_conversions<Integer>(functions), ...);
    (add_conversions<std::make_unsigned_t<Integer>>(functions), ...);
  }.operator()<std::int8_t, std::int16_t, std::int32_t, std::int64_t>();

  functions.add("add.f16", arithmetic<std::plus{}>);
  functions.add("sub.f16", arithmetic<std::minus{}>);
  functions.add("mul.f16", arithmetic<std::multiplies{}>);
  functions.add("neg.f16", +[](Half x) { return half(-wide(x)); });
  functions.add("abs.f16", +[](Half x) { return half(std::abs(wide(x))); });
  functions.add(
      "fma.rn.f16", +[](Half a, Half b, Half c) {
        return half(
            sticky_fma(widen(Format::half, a), widen(Format::half, b), widen(Format::half, c)));
      });

  functions.add("setp.eq.f16 selp.u16", comparison<std::equal_to{}>);
  functions.add("setp.ne.f16 selp.u16", comparison<std::not_equal_to{}>);
  functions.add("setp.lt.f16 selp.u16", comparison<std::less{}>);
  functions.add("setp.le.f16 selp.u16", comparison<std::less_equal{}>);
  functions.add("setp.gt.f16 selp.u16", comparison<std::greater{}>);
  functions.add("setp.ge.f16 selp.u16", comparison<std::greater_equal{}>);

  const std::string prefix = "__numba_wrapper_h";
  functions.add(prefix + "sin", wrapped<sin>);
  functions.add(prefix + "cos", wrapped<cos>);
  functions.add(prefix + "log", wrapped<log>);
  functions.add(prefix + "log2", wrapped<log2>);
  functions.add(prefix + "log10", wrapped<log10>);
  functions.add(prefix + "exp", wrapped<exp>);
  functions.add(prefix + "exp2", wrapped<exp2>);
  functions.add(prefix + "exp10", wrapped<exp10>);
  functions.add(prefix + "sqrt", wrapped<sqrt>);
  functions.add(prefix + "rsqrt", wrapped<reciprocal_root>);
  functions.add(prefix + "rcp", wrapped<reciprocal>);
  functions.add(prefix + "floor", wrapped<floor>);
  functions.add(prefix + "ceil", wrapped<ceil>);
  functions.add(prefix + "rint", wrapped<rint>);
  functions.add(prefix + "trunc", wrapped<trunc>);
  functions.add(
      prefix + "div", +[](Half* result, Half a, Half b) {
        *result = arithmetic<std::divides{}>(a, b);
        return 0;
      });
}

}  // namespace kassay::python
