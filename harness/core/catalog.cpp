#include "harness/core/catalog.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "kernels/runtime/nvtx.hpp"

namespace kassay {
namespace {

struct Catalog {
  std::map<std::string, CatalogEntry> by_name;
  std::unordered_map<std::type_index, CatalogEntry*> by_type;
};

/// Files register in any order, and before anything could catch an error, so additions wait here.
struct Pending {
  std::vector<std::function<void(Catalog&)>> entries, variants;
};

Pending& pending() {
  static Pending instance;
  return instance;
}

Catalog& catalog() {
  static Catalog instance;
  for (const auto& add : std::exchange(pending().entries, {})) add(instance);
  for (const auto& add : std::exchange(pending().variants, {})) add(instance);
  return instance;
}

void require(bool condition, const CatalogEntry& entry, const std::string& otherwise) {
  if (!condition) throw InputError("the catalog entry '" + entry.name + "' " + otherwise);
}

void append(CatalogEntry& entry, const std::vector<Variant>& variants) {
  for (const Variant& variant : variants) {
    require(variant.function != nullptr, entry, "has no reference");
    require(!entry.find(variant.backend, variant.name), entry,
            "has two variants named '" + variant.name + "'");
    for (const Tuning& tuning : variant.tunings) {
      require(!tuning.values.empty(), entry, "has no values for '" + tuning.name + "'");
      require(tuning.axis.empty() || std::ranges::count(entry.axes, tuning.axis, &Axis::name) > 0,
              entry, "has no axis '" + tuning.axis + "'");
    }
    entry.variants.push_back(variant);
  }
}

/// Throws InputError if it cannot be used.
CatalogEntry completed(CatalogEntry entry) {
  require(entry.domain.low < entry.domain.high, entry, "has an empty domain");
  entry.range = std::make_shared<nvtx::Name>(entry.name);
  for (Axis& axis : entry.axes) {
    require(!axis.checked.empty(), entry, "has no values for '" + axis.name + "'");
    if (axis.timed.empty()) axis.timed = {axis.checked.back()};
  }
  append(entry, std::exchange(entry.variants, {}));
  return entry;
}

bool matches(const std::string& pattern, const std::string& name) {
  if (catalog().by_name.contains(pattern)) return pattern == name;
  if (fnmatch(pattern.c_str(), name.c_str(), 0) == 0) return true;
  // A pattern with a dot is taken for a whole name, so that one which has gone is not replaced.
  std::string words = '_' + name + '_';
  std::ranges::replace(words, '.', '_');
  return words.find('_' + pattern + '_') != std::string::npos;
}

[[noreturn]] void refuse_name(const std::string& name) {
  std::vector<std::string> known;
  for (const auto& entry : catalog().by_name) known.push_back(entry.first);
  throw InputError("no kernel matches '" + name + "'" + suggestion(name, known) +
                   "; `kassay list` names them all");
}

}  // namespace

const Variant* CatalogEntry::find(Backend backend, std::string_view variant) const {
  for (const Variant& candidate : variants) {
    if (candidate.backend == backend && (variant.empty() || candidate.name == variant)) {
      return &candidate;
    }
  }
  return nullptr;
}

void CatalogEntry::run(const Variant& variant, const void* arguments, Context& context) const {
  const nvtx::Range marked(*range);
  variant.function(arguments, context);
}

void add_to_catalog(CatalogEntry entry) {
  pending().entries.emplace_back([entry = std::move(entry)](Catalog& all) {
    require(!all.by_name.contains(entry.name), entry, "has the name of another");
    CatalogEntry& added = all.by_name.emplace(entry.name, completed(entry)).first->second;
    CatalogEntry*& taker = all.by_type[entry.type];
    if (!taker || entry.is_shipped) taker = &added;
  });
}

void add_variants(std::type_index arguments, const std::string& kernel,
                  const std::vector<Variant>& variants) {
  pending().variants.emplace_back([=](Catalog& all) {
    CatalogEntry* taker = nullptr;
    for (auto& [name, entry] : all.by_name) {
      if (entry.type != arguments || !(kernel.empty() || kernel == name)) continue;
      if (taker && taker->is_shipped == entry.is_shipped) {
        throw InputError("both " + taker->name + " and " + name + " could have the variant '" +
                         variants.at(0).name + "'; set .kernel in its AddVariants");
      }
      if (!taker || entry.is_shipped) taker = &entry;
    }
    if (!taker) {
      throw InputError("no kernel " + (kernel.empty() ? "" : "named " + kernel + " ") +
                       "takes the arguments of the variant '" + variants.at(0).name + "'");
    }
    append(*taker, variants);
    taker->has_additions = true;
  });
}

std::vector<std::string> added_kernels() {
  std::vector<std::string> names;
  for (const auto& [name, entry] : catalog().by_name) {
    if (!entry.is_shipped || entry.has_additions) names.push_back(name);
  }
  return names;
}

std::vector<const CatalogEntry*> select_kernels(const std::vector<std::string>& patterns) {
  std::vector<const CatalogEntry*> selected;
  std::vector<std::string> unmatched = patterns;
  for (const auto& named : catalog().by_name) {
    const auto finds = [&](const std::string& pattern) { return matches(pattern, named.first); };
    if (patterns.empty() || std::ranges::any_of(patterns, finds)) selected.push_back(&named.second);
    std::erase_if(unmatched, finds);
  }
  if (!unmatched.empty()) refuse_name(unmatched.front());
  return selected;
}

const CatalogEntry& kernel_named(const std::string& name) {
  const auto found = catalog().by_name.find(name);
  if (found == catalog().by_name.end()) refuse_name(name);
  return found->second;
}

const CatalogEntry& kernel_taking(std::type_index arguments) {
  return *catalog().by_type.at(arguments);
}

void with_entry(const CatalogEntry& entry, const std::function<void()>& body) {
  struct Displaced {
    std::string name;
    decltype(Catalog::by_name)::node_type node = catalog().by_name.extract(name);

    ~Displaced() {
      catalog().by_name.erase(name);
      catalog().by_name.insert(std::move(node));
    }
  } displaced{entry.name};
  catalog().by_name.emplace(entry.name, completed(entry));
  body();
}

}  // namespace kassay
