// Loads, stores, atomics and indices.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "emulator/checks/acceptance.hpp"
#include "emulator/checks/peephole.hpp"
#include "python/native/nvvm/functions.hpp"

namespace kassay::python {
namespace {

using namespace emulator;

template <Use U>
void check(const void* address, std::size_t size, CallSite site) {
  if ((reinterpret_cast<std::uintptr_t>(address) & (site->alignment - 1)) != 0) [[unlikely]]
    check_alignment(address, site->alignment, site);
  switch (size) {
    case 0:
      return;
    case 1:
      return check_quickly<1, U>(address, site);
    case 4:
      return check_quickly<4, U>(address, site);
    case 8:
      return check_quickly<8, U>(address, site);
    case 16:
      return check_quickly<16, U>(address, site);
    default:
      return check_access(address, size, U, site);
  }
}

/// A negative index has had the length added already.
void fail_index(std::int64_t index, std::int64_t length, std::int64_t axis, const char* array,
                CallSite site) {
  const auto what = [&] {
    return fmt::format("index {} is outside axis {} of {}, whose length is {}",
                       index < 0 ? index - length : index, axis, array, length);
  };
  const Frame place = most_useful(site->trace);
  // The array may be on the stack, where an overrun would do harm.
  if (count_of_accepted(Kind::overrun, place, place) == nullptr)
    end_thread_at(Kind::overrun, site, what);
  go_on_after(Kind::overrun, site, what);
}

void fail_by_exception(const char* exception, CallSite site) {
  end_thread_at(Kind::failed_assertion, site, [&] {
    return fmt::format("{} is raised, which with no debug=True ends the thread in silence",
                       exception);
  });
}

template <class T, auto Update, Atomic Kind = Atomic::update>
T atomic(T* address, T value, CallSite site) {
  const T old = from_bits<T>(check_atomic(address, sizeof(T), Kind, Scope::device, site));
  end_atomic(address, sizeof(T), Kind, to_bits<T>(Update(old, value)));
  return old;
}

template <class T>
ValueAndFlag compare_and_swap(T* address, T expected, T value, CallSite site) {
  const T old = check_atomic(address, sizeof(T), Atomic::compare, Scope::device, site);
  end_atomic(address, sizeof(T), Atomic::compare, old == expected ? value : old);
  return {old, old == expected};
}

// A NaN on either side leaves the old value.
constexpr auto larger = [](auto old, auto value) { return value > old ? value : old; };
constexpr auto smaller = [](auto old, auto value) { return value < old ? value : old; };

template <auto Choose>
constexpr auto preferring_numbers = [](auto old, auto value) {
  return std::isnan(old) && !std::isnan(value) ? value : Choose(old, value);
};

constexpr auto increment = [](auto old, auto most) { return old >= most ? 0 : old + 1; };
constexpr auto decrement = [](auto old, auto most) {
  return old == 0 || old > most ? most : old - 1;
};

template <class T>
void add_integer_atomics(Functions& functions) {
  using Signed = std::make_signed_t<T>;
  const auto named = [](const char* name) { return fmt::format("{} i{}", name, 8 * sizeof(T)); };
  functions.add(named("atomicrmw add"), atomic<T, std::plus{}>);
  functions.add(named("atomicrmw sub"), atomic<T, std::minus{}>);
  functions.add(named("atomicrmw and"), atomic<T, std::bit_and{}>);
  functions.add(named("atomicrmw or"), atomic<T, std::bit_or{}>);
  functions.add(named("atomicrmw xor"), atomic<T, std::bit_xor{}>);
  functions.add(named("atomicrmw max"), atomic<Signed, larger>);
  functions.add(named("atomicrmw min"), atomic<Signed, smaller>);
  functions.add(named("atomicrmw umax"), atomic<T, larger>);
  functions.add(named("atomicrmw umin"), atomic<T, smaller>);
  constexpr auto replace = [](T /*old*/, T value) { return value; };
  functions.add(named("atomicrmw xchg"), atomic<T, replace, Atomic::exchange>);
  functions.add(named("cmpxchg"), compare_and_swap<T>);
}

/// On a GPU, these are loops of compare-and-swap.
template <class T>
void add_real_atomics(Functions& functions, const std::string& type) {
  const std::string prefix = "___numba_atomic_" + type;
  functions.add(prefix + "_sub", atomic<T, std::minus{}>);
  functions.add(prefix + "_max", atomic<T, larger>);
  functions.add(prefix + "_min", atomic<T, smaller>);
  functions.add(prefix + "_nanmax", atomic<T, preferring_numbers<larger>>);
  functions.add(prefix + "_nanmin", atomic<T, preferring_numbers<smaller>>);
}

}  // namespace

void add_accesses(Functions& functions) {
  functions.add("kassay.load", check<Use::read>);
  functions.add("kassay.store", check<Use::write>);
  functions.add("kassay.fail_index", fail_index);
  functions.add("kassay.raise", fail_by_exception);

  add_integer_atomics<std::uint32_t>(functions);
  add_integer_atomics<std::uint64_t>(functions);
  add_real_atomics<float>(functions, "float");
  add_real_atomics<double>(functions, "double");
  functions.add("nvvm.atomic.load.add.f32.p0f32", atomic<float, std::plus{}>);
  functions.add("nvvm.atomic.load.add.f64.p0f64", atomic<double, std::plus{}>);
  functions.add("nvvm.atomic.load.inc.32.p0i32", atomic<std::uint32_t, increment>);
  functions.add("nvvm.atomic.load.dec.32.p0i32", atomic<std::uint32_t, decrement>);
  functions.add("___numba_atomic_u64_inc", atomic<std::uint64_t, increment>);
  functions.add("___numba_atomic_u64_dec", atomic<std::uint64_t, decrement>);
}

}  // namespace kassay::python
