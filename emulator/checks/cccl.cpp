#include "emulator/checks/cccl.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "emulator/checks/trace.hpp"
#include "emulator/runtime/running.hpp"
#include "emulator/runtime/watchdog.hpp"

namespace kassay::emulator {
namespace {

/// Both accesses are made by `part` on behalf of `algorithm`. Each is the start of a header's path.
struct IntendedRace {
  std::string_view algorithm, part;
};

constexpr IntendedRace intended_races[] = {
    // Blocks pass counts on in volatile words, which need no fence since they are all the data.
    {"cub/agent/agent_radix_sort_onesweep.cuh", "cub/thread/thread_"},
    // Before sm_70, which has no atomic stores, scans pass their sums on with st.cg.
    {"cub/agent/single_pass_scan_operators.cuh", ""},
    // Items that are not wanted all go to one spare slot.
    {"cub/agent/agent_rle.cuh", "cub/warp/specializations/warp_exchange"},
    // In place, a block overwrites what earlier ones have read. It has seen their counts, unfenced.
    {"cub/agent/agent_select_if.cuh", ""},
    {"cub/agent/agent_unique_by_key.cuh", ""},
    {"thrust/system/cuda/detail/unique.h", ""},
};

struct Role {
  bool has_spare_reads = false;
  const IntendedRace* race = nullptr;
  bool is_called_back = false;  ///< The program's own code makes it, such as a predicate.
};

Role find_role(const void* site) {
  const Watchdog::Held held;
  const auto headers = cccl_headers_of(site);
  const auto is_in = [&](std::string_view start) {
    return std::ranges::any_of(
        headers, [&](const std::string& header) { return header.starts_with(start); });
  };
  Role role;
  // A load reads the program's own memory, and may then exchange it.
  const bool is_load = (is_in("cub/block/block_load.cuh") || is_in("cub/warp/warp_load.cuh")) &&
                       !is_in("cub/block/block_exchange.cuh") &&
                       !is_in("cub/warp/specializations/");
  role.has_spare_reads = (is_in("cub/agent/") || is_in("cub/block/") || is_in("cub/warp/") ||
                          is_in("thrust/system/cuda/")) &&
                         !is_load;
  for (const IntendedRace& race : intended_races) {
    if (is_in(race.algorithm) && is_in(race.part)) role.race = &race;
  }
  role.is_called_back = role.race != nullptr && is_in_program(site);
  return role;
}

const Role& role_of(const void* site) {
  static auto& roles = *new std::unordered_map<const void*, Role>;
  const auto known = roles.find(site);
  return known != roles.end() ? known->second : roles[site] = find_role(site);
}

}  // namespace

bool is_spare_read_of_cccl(const void* site) { return role_of(site).has_spare_reads; }

bool is_intended_race_of_cccl(const void* site, Access rival) {
  if (rival.epoch() < running.order.launch || rival.site() == nullptr) return false;
  const Role role = role_of(site);
  if (role.race == nullptr) return false;
  const Role other = role_of(rival.site());
  return role.race == other.race && !(role.is_called_back && other.is_called_back);
}

}  // namespace kassay::emulator
