#include "bench/harness/catalog.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <unordered_map>

#include "bench/harness/errors.hpp"
#include "bench/harness/text.hpp"

namespace kassay {
namespace {

struct Catalog {
  std::map<std::string, CatalogEntry> by_name;
  std::unordered_map<std::type_index, const CatalogEntry*> by_type;
};

Catalog& catalog() {
  static Catalog instance;
  return instance;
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
  const nvtx::Range marked(range);
  variant.function(arguments, context);
}

void add_to_catalog(CatalogEntry entry) {
  const std::string name = entry.name;
  const auto [added, is_new] = catalog().by_name.emplace(name, std::move(entry));
  if (!is_new) throw std::logic_error("two kernels are named " + name);
  catalog().by_type.emplace(added->second.type, &added->second);
}

std::vector<const CatalogEntry*> select_kernels(const std::vector<std::string>& patterns) {
  std::vector<const CatalogEntry*> selected;
  std::vector<std::string> unmatched = patterns;
  for (const auto& named : catalog().by_name) {
    const auto matches = [&](const std::string& pattern) {
      return fnmatch(pattern.c_str(), named.first.c_str(), 0) == 0;
    };
    if (patterns.empty() || std::ranges::any_of(patterns, matches))
      selected.push_back(&named.second);
    std::erase_if(unmatched, matches);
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

}  // namespace kassay
