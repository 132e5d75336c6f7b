// What a catalog entry is written with. A kernel's tests, benchmarks, case files, NVTX range and
// documentation all follow from its entry. Unlike the kernels' headers, this one needs
// kassay_add_program, not just kassay::kernels.
#pragma once

#include "kassay/entry/catalog.hpp"

namespace kassay {

/// A value that is either fixed or computed from a kernel's input.
template <class T, class Arguments>
struct Computed {
  Computed(const T& value = {}) : get([value](const void*) { return value; }) {}

  template <std::invocable<const Arguments&> Function>
  Computed(Function function)
      : get([function](const void* a) { return function(*static_cast<const Arguments*>(a)); }) {}

  std::function<T(const void*)> get;
};

/// Variants of the kernel that takes these arguments.
template <class Arguments>
struct Variants {
  std::vector<Variant> list;

  friend Variants operator+(Variants left, const Variants& right) {
    left.list.insert(left.list.end(), right.list.begin(), right.list.end());
    return left;
  }
};

/// For a kernel with one output, whose reference would take too long on a large input.
template <class Arguments>
struct Sampling {
  /// Whether this input is that large.
  Computed<bool, Arguments> applies = false;
  /// The reference's value at one flat position of the output.
  Complex (*element)(const Arguments&, Index position) = nullptr;
};

template <class Arguments>
struct Entry {
  std::string name;
  std::string upstream;  ///< Its name in the code that it comes from.
  std::string doc;
  std::vector<Axis> axes;
  /// Sets the arguments that need care. Integers named like an axis are set already, and input
  /// arrays that it leaves alone get noise between -1 and 1, and the families in `domain`.
  void (*generate)(Arguments&, Generator&) = nullptr;
  /// Calls `expect` on whatever an input must meet beyond its types and shapes.
  void (*require)(const Arguments&) = nullptr;
  void (*reference)(const Arguments&) = nullptr;
  Variants<Arguments> variants;
  /// Against the reference, at any size.
  Computed<Tolerance, Arguments> tolerance = exact();
  /// Against the expected values of a case file. By default, the same.
  Computed<Tolerance, Arguments> case_tolerance = tolerance;
  Computed<Cost, Arguments> cost;
  /// The most memory that a variant needs beside its arguments, where that can be much.
  Computed<double, Arguments> scratch_bytes = 0.0;
  Sampling<Arguments> sampling;
  Domain domain;
};

/// More variants for a kernel that has an entry elsewhere.
template <class Arguments>
struct AddVariants {
  Variants<Arguments> variants;
  /// Its name, which is needed only if several kernels take these arguments.
  std::string kernel;
};

/// Refuses an input unless `condition` holds. `name` is the argument at fault.
void expect(bool condition, std::string_view name, std::string_view expected);

void expect_finite(const Array& values, std::string_view name);

template <class T, int Rank>
void expect_finite(View<T, Rank> values, std::string_view name) {
  auto* const bytes =
      reinterpret_cast<std::byte*>(const_cast<std::remove_const_t<T>*>(values.data()));
  expect_finite(Array(element_type_of<T>(), {values.size()}, {std::shared_ptr<void>(), bytes}),
                name);
}

namespace detail {

template <class Arguments>
Arguments arguments_of(Kernel<Arguments>* function);

template <auto Function>
using ArgumentsOf = decltype(arguments_of(Function));

/// Calls the function that `Find` returns, which it need not have before the first call.
template <auto Find>
void call(const void* arguments, Context& context) {
  Find()(*static_cast<const decltype(arguments_of(Find()))*>(arguments), context);
}

template <class Call>
struct Adapted;

template <class Adapter, class Function, class Taken>
struct Adapted<void (Adapter::*)(Function, const Taken&, Context&) const> {
  using Arguments = Taken;
};

/// The arguments of an adapter that is given a `Function`, as `auto`.
template <class Adapter, class Function>
using AdaptedArguments =
    typename Adapted<decltype(&Adapter::template operator()<Function>)>::Arguments;

}  // namespace detail

/// A function of a .cu file, as a variant on both cuda and emulated.
template <auto Function>
Variants<detail::ArgumentsOf<Function>> on_cuda(const std::string& name,
                                                const std::vector<Tuning>& tunings = {}) {
  return {{{Backend::cuda, name, tunings, detail::call<on_device<Function>>},
           {Backend::emulated, name, tunings, detail::call<emulated<Function>>}}};
}

/// The same for a host function with any parameters. `adapter` is a lambda that takes
/// (auto function, const Arguments&, Context&), and calls it.
template <auto Function, class Adapter>
auto on_cuda(const std::string& name, const std::vector<Tuning>& tunings, Adapter adapter) {
  using Arguments = detail::AdaptedArguments<Adapter, decltype(Function)>;
  const auto call = [adapter](auto find) {
    return [adapter, find](const void* arguments, Context& context) {
      adapter(find(), *static_cast<const Arguments*>(arguments), context);
    };
  };
  return Variants<Arguments>{{{Backend::cuda, name, tunings, call(on_device<Function>)},
                              {Backend::emulated, name, tunings, call(emulated<Function>)}}};
}

/// Every cpu variant is also checked and timed on several numbers of threads.
template <auto Function>
Variants<detail::ArgumentsOf<Function>> on_cpu(
    [[maybe_unused]] const std::string& name,
    [[maybe_unused]] const std::vector<Tuning>& tunings = {}) {
#ifdef KASSAY_REFERENCES_ONLY  // The Python package links no kernels.
  return {};
#else
  const auto call = [](const void* arguments, Context& context) {
    Function(*static_cast<const detail::ArgumentsOf<Function>*>(arguments), context);
  };
  return {{{Backend::cpu, name, tunings, call}}};
#endif
}

/// The block sizes of a kernel with a thread an item.
inline Tuning blocks(int most = 1024) {
  std::vector<int> sizes{8, 16, 32, 48, 64, 96, 128, 192, 256, 512, 1024};
  std::erase_if(sizes, [&](int size) { return size > most; });
  return {"block", sizes};
}

/// The variants of a kernel that has only the plain one.
template <auto OnCuda, auto OnCpu>
auto baseline(const Tuning& block = blocks()) {
  return on_cuda<OnCuda>("baseline", {block}) + on_cpu<OnCpu>("baseline");
}

#ifndef KASSAY_SHIPPED
#define KASSAY_SHIPPED false  // The build sets it for kassay's own entries.
#endif

/// Adds to the catalog as the program starts.
struct Registration {
  template <class Arguments>
  Registration(const AddVariants<Arguments>& added) {
    add_variants(typeid(Arguments), added.kernel, added.variants.list);
  }

  template <class Arguments>
  Registration(const Entry<Arguments>& entry, bool is_shipped = KASSAY_SHIPPED) {
    Variants<Arguments> reference{{{Backend::reference, "baseline"}}};
    if (entry.reference) {
      reference.list[0].function = [function = entry.reference](const void* a, Context&) {
        function(*static_cast<const Arguments*>(a));
      };
    }
    add_to_catalog({
        .name = entry.name,
        .upstream = entry.upstream,
        .doc = entry.doc,
        .type = typeid(Arguments),
        .signature = signature_of<Arguments>(),
        .axes = entry.axes,
        .generate =
            [generate = entry.generate](void* a, Generator& generator) {
              if (generate) generate(*static_cast<Arguments*>(a), generator);
            },
        .require =
            [require = entry.require](const void* a) {
              if (require) require(*static_cast<const Arguments*>(a));
            },
        .variants = (reference + entry.variants).list,
        .tolerance = entry.tolerance.get,
        .case_tolerance = entry.case_tolerance.get,
        .cost = entry.cost.get,
        .scratch_bytes = entry.scratch_bytes.get,
        .is_sampled = entry.sampling.applies.get,
        .reference_element =
            [element = entry.sampling.element](const void* a, Index position) {
              return element(*static_cast<const Arguments*>(a), position);
            },
        .domain = entry.domain,
        .is_shipped = is_shipped,
    });
  }
};

}  // namespace kassay
