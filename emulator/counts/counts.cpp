// Sums of counts, and their JSON.
#include "kassay/counts.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace kassay::emulator {
namespace {

using Json = nlohmann::ordered_json;

#define FIELD(name) std::pair(#name, &Counts::name)
constexpr std::array fields{FIELD(global_load_requests),
                            FIELD(global_load_sectors),
                            FIELD(global_store_requests),
                            FIELD(global_store_sectors),
                            FIELD(shared_load_requests),
                            FIELD(shared_load_wavefronts),
                            FIELD(shared_store_requests),
                            FIELD(shared_store_wavefronts),
                            FIELD(shared_atomics),
                            FIELD(global_atomics),
                            FIELD(atomic_requests),
                            FIELD(global_atomic_sectors),
                            FIELD(active_lanes),
                            FIELD(least_global_load_sectors),
                            FIELD(least_global_store_sectors),
                            FIELD(least_shared_load_wavefronts),
                            FIELD(least_shared_store_wavefronts),
                            FIELD(atomic_addresses),
                            FIELD(most_lanes_on_address)};
#undef FIELD

void add_fields(Json& object, const Counts& counts) {
  for (const auto& [key, field] : fields) object[key] = counts.*field;
}

Counts counts_in(const Json& object) {
  Counts counts;
  for (const auto& [key, field] : fields) counts.*field = object.at(key);
  return counts;
}

}  // namespace

Counts& Counts::operator+=(const Counts& other) {
  const std::int64_t most = std::max(most_lanes_on_address, other.most_lanes_on_address);
  for (const auto& [key, field] : fields) this->*field += other.*field;
  most_lanes_on_address = most;
  return *this;
}

std::int64_t Counts::requests() const {
  return global_load_requests + global_store_requests + shared_load_requests +
         shared_store_requests + atomic_requests;
}

std::int64_t Counts::global_bytes_moved() const {
  return 32 * (global_load_sectors + global_store_sectors + global_atomic_sectors);
}

const std::vector<Gated>& gated_counts() {
  static const std::vector<Gated> gated{
      {"global_load_requests", &Counts::global_load_requests, nullptr},
      {"global_load_sectors", &Counts::global_load_sectors, &Counts::least_global_load_sectors},
      {"global_store_requests", &Counts::global_store_requests, nullptr},
      {"global_store_sectors", &Counts::global_store_sectors, &Counts::least_global_store_sectors},
      {"shared_load_wavefronts", &Counts::shared_load_wavefronts,
       &Counts::least_shared_load_wavefronts},
      {"shared_store_wavefronts", &Counts::shared_store_wavefronts,
       &Counts::least_shared_store_wavefronts},
      {"shared_atomics", &Counts::shared_atomics, nullptr},
      {"global_atomics", &Counts::global_atomics, nullptr}};
  return gated;
}

KernelCounts& KernelCounts::operator+=(const KernelCounts& other) {
  launches += other.launches;
  threads += other.threads;
  barriers += other.barriers;
  total += other.total;
  global_bytes_needed += other.global_bytes_needed;
  for (const auto& [place, counts] : other.lines) lines[place] += counts;
  inputs.insert(other.inputs.begin(), other.inputs.end());
  return *this;
}

std::string counts_to_json(const CountsByKernel& kernels) {
  Json list = Json::array();
  for (const auto& [name, kernel] : kernels) {
    const Counts& total = kernel.total;
    Json& object = list.emplace_back(Json{{"name", name},
                                          {"inputs", kernel.inputs},
                                          {"launches", kernel.launches},
                                          {"threads", kernel.threads},
                                          {"barriers", kernel.barriers},
                                          {"global_bytes_needed", kernel.global_bytes_needed},
                                          {"global_bytes_moved", total.global_bytes_moved()}});
    add_fields(object, total);
    Json& lines = object["lines"] = Json::array();
    for (const auto& [place, counts] : kernel.lines) {
      add_fields(lines.emplace_back(Json{{"file", place.first}, {"line", place.second}}), counts);
    }
  }
  return list.dump(1, ' ', false, Json::error_handler_t::replace);
}

CountsByKernel counts_from_json(std::string_view list) {
  CountsByKernel kernels;
  for (const Json& object : Json::parse(list)) {
    KernelCounts kernel{.launches = object.at("launches"),
                        .threads = object.at("threads"),
                        .barriers = object.at("barriers"),
                        .global_bytes_needed = object.at("global_bytes_needed"),
                        .total = counts_in(object),
                        .inputs = object.at("inputs")};
    for (const Json& line : object.at("lines")) {
      kernel.lines[{line.at("file"), line.at("line")}] = counts_in(line);
    }
    kernels[object.at("name")] += kernel;
  }
  return kernels;
}

}  // namespace kassay::emulator
