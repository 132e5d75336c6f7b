// All the kernels that a program knows, with their types erased. entry.hpp adds to it.
#pragma once

#include <functional>
#include <typeindex>

#include "kassay/context.hpp"
#include "kassay/entry/axis.hpp"
#include "kassay/entry/backend.hpp"
#include "kassay/entry/domain.hpp"
#include "kassay/entry/generator.hpp"
#include "kassay/entry/signature.hpp"
#include "kassay/entry/tolerance.hpp"

namespace kassay {

namespace nvtx {
class Name;
}

struct Variant {
  Backend backend;
  std::string name;
  std::vector<Tuning> tunings;
  std::function<void(const void* arguments, Context&)> function;
};

/// The least that a problem needs, whatever the variant.
struct Cost {
  double flops_per_item = 0;
  /// By default, the elements of the first array that the kernel writes.
  Index items = -1;
  /// By default, every array once, and twice if it is changed in place.
  Index bytes = -1;
};

/// The functions take an argument struct whose views are of host memory. See Entry.
struct CatalogEntry {
  std::string name, upstream, doc;
  std::type_index type;
  Signature signature;
  std::vector<Axis> axes;
  std::function<void(void*, Generator&)> generate;
  std::function<void(const void*)> require;
  /// The reference is first. After it, the first on a back end is that back end's default.
  std::vector<Variant> variants;
  std::function<Tolerance(const void*)> tolerance, case_tolerance;
  std::function<Cost(const void*)> cost;
  std::function<double(const void*)> scratch_bytes;
  std::function<bool(const void*)> is_sampled;
  std::function<Complex(const void*, Index position)> reference_element;
  Domain domain;
  /// Whether it is one of kassay's own kernels, and whether the program has added variants.
  bool is_shipped, has_additions = false;
  /// Set as the entry joins the catalog.
  std::shared_ptr<const nvtx::Name> range;

  /// The variant with this name, or with no name the default. Null if there is none.
  const Variant* find(Backend backend, std::string_view variant = {}) const;

  /// Runs a variant inside the kernel's NVTX range.
  void run(const Variant& variant, const void* arguments, Context& context) const;
};

/// These two are called as the program starts. What is wrong with them is an InputError at the
/// catalog's next use.
void add_to_catalog(CatalogEntry entry);
/// With no name, to the kernel that takes these arguments.
void add_variants(std::type_index arguments, const std::string& kernel,
                  const std::vector<Variant>& variants);

}  // namespace kassay
