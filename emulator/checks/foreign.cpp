#include "emulator/checks/foreign.hpp"

#include <unordered_set>
#include <utility>

namespace kassay::emulator {
namespace {

/// Never destroyed, since static objects may call CUDA.
std::unordered_set<const void*>& foreign_sites() {
  static auto& all = *new std::unordered_set<const void*>;
  return all;
}

}  // namespace

const ForeignSite& add_foreign_site(Trace trace, std::size_t alignment) {
  const int number = static_cast<int>(foreign_sites().size()) + 1;
  const auto* const site = new ForeignSite{std::move(trace), alignment, number};
  foreign_sites().insert(site);
  return *site;
}

const ForeignSite* as_foreign(const void* site) {
  return foreign_sites().contains(site) ? static_cast<const ForeignSite*>(site) : nullptr;
}

}  // namespace kassay::emulator
