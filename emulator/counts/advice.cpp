// Counts for people.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <regex>

#include "kassay/counts.hpp"

namespace kassay::emulator {
namespace {

struct Traffic {
  std::string_view accesses, unit;
  std::int64_t requests, count, least;
  std::string_view remedy;
};

std::vector<Traffic> traffic_of(const Counts& c) {
  constexpr std::string_view coalesce =
      "Let neighbouring lanes use neighbouring elements, or stage them in shared memory.";
  constexpr std::string_view pad =
      "Lanes meet in one bank. Pad the rows of the array, or let lanes go along a row.";
  return {{"Global loads", "sectors", c.global_load_requests, c.global_load_sectors,
           c.least_global_load_sectors, coalesce},
          {"Global stores", "sectors", c.global_store_requests, c.global_store_sectors,
           c.least_global_store_sectors, coalesce},
          {"Shared loads", "wavefronts", c.shared_load_requests, c.shared_load_wavefronts,
           c.least_shared_load_wavefronts, pad},
          {"Shared stores", "wavefronts", c.shared_store_requests, c.shared_store_wavefronts,
           c.least_shared_store_wavefronts, pad},
          {"Atomics", "lanes", c.atomic_requests, c.shared_atomics + c.global_atomics,
           c.atomic_addresses,
           "Lanes update the same address. Sum across the warp first, and let one lane add."}};
}

double ratio(std::int64_t count, std::int64_t of) { return of == 0 ? 0 : 1.0 * count / of; }

/// Three digits, with an SI prefix.
std::string brief(double value) {
  std::size_t prefix = 0;
  for (; value >= 999.5; value /= 1000) ++prefix;
  return fmt::format("{:.3g}{}", value, std::string_view(" kMGTPE").substr(prefix, prefix != 0));
}

std::string shortened(std::string name, std::size_t width) {
  if (name.size() > width)
    name = std::regex_replace(name, std::regex(R"((\w+|\(anonymous namespace\))::)"), "");
  return name.size() <= width ? name : name.substr(0, width - 3) + "...";
}

std::string row_of(const std::string& name, const KernelCounts& kernel) {
  const Counts& c = kernel.total;
  const auto per = [](std::int64_t count, std::int64_t requests) {
    return requests == 0 ? std::string("-") : fmt::format("{:.1f}", ratio(count, requests));
  };
  return fmt::format("{:<44} {:>7} {:>7} {:>8} {:>10} {:>8} {:>6}\n", shortened(name, 44),
                     brief(c.global_bytes_moved()), brief(kernel.global_bytes_needed),
                     per(c.global_load_sectors + c.global_store_sectors,
                         c.global_load_requests + c.global_store_requests),
                     per(c.shared_load_wavefronts + c.shared_store_wavefronts,
                         c.shared_load_requests + c.shared_store_requests),
                     brief(c.shared_atomics + c.global_atomics), per(c.active_lanes, c.requests()));
}

}  // namespace

std::vector<Advice> worst_lines(const CountsByKernel& kernels, std::size_t most) {
  std::vector<Advice> all;
  for (const auto& [name, kernel] : kernels) {
    for (const auto& [place, counts] : kernel.lines) {
      for (const auto& [accesses, unit, requests, count, least, remedy] : traffic_of(counts)) {
        if (2 * count < 3 * least || count == 0) continue;  // Such as a row that is only shifted.
        all.push_back({name, place.first, place.second,
                       fmt::format("{} take {:.1f} {} a request, where {:.1f} would do.", accesses,
                                   ratio(count, requests), unit, ratio(least, requests)),
                       std::string(remedy), count - least});
      }
    }
  }
  std::ranges::stable_sort(all, std::greater(), &Advice::waste);
  all.resize(std::min(all.size(), most));
  return all;
}

std::string describe(const CountsByKernel& kernels) {
  constexpr std::size_t most_kernels = 12, most_lines = 3;
  std::vector<const CountsByKernel::value_type*> largest;
  for (const auto& entry : kernels) largest.push_back(&entry);
  std::ranges::stable_sort(largest, std::greater(), [](const auto* entry) {
    return entry->second.total.global_bytes_moved();
  });
  largest.resize(std::min(largest.size(), most_kernels));
  std::string text =
      fmt::format("{:<44} {:>15} {:>19} {:>8} {:>6}\n{:<44} {:>7} {:>7} {:>8} {:>10} {:>8} {:>6}\n",
                  "", "global bytes", "in each request", "", "active", "kernel", "moved", "needed",
                  "sectors", "wavefronts", "atomics", "lanes");
  for (const auto* entry : largest) text += row_of(entry->first, entry->second);
  if (kernels.size() > most_kernels)
    text +=
        fmt::format("and {} more kernels, which are in the JSON\n", kernels.size() - most_kernels);
  const std::string here = std::filesystem::current_path().string() + '/';
  for (const Advice& each : worst_lines(kernels, most_lines)) {
    text += fmt::format("\n{}:{}, in {}\n  {}\n  {}\n",
                        each.file.substr(each.file.starts_with(here) ? here.size() : 0), each.line,
                        shortened(each.kernel, 44), each.problem, each.remedy);
  }
  return text;
}

}  // namespace kassay::emulator
