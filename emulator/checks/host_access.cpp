#include "emulator/checks/host_access.hpp"

#include "emulator/runtime/running.hpp"
#include "emulator/runtime/work.hpp"

namespace kassay::emulator {
namespace {

void report_on_host(Fault fault, const void* site) {
  fault.is_acceptable = true;
  report(fault, "host code", current_trace(), site);
}

void check_against_device(Buffer& buffer, std::size_t offset, std::size_t size, Use use,
                          const void* site) {
  if (!take_host_view()) return;
  const Order& order = running.order;
  const auto rival = buffer.history.record(offset, size, {order.now, 0, use}, order);
  if (!rival || count_again(Kind::race, site, rival->site())) return;
  report_on_host({.kind = Kind::race,
                  .what = buffer.describe(to_string(use), offset, size),
                  .other_side = describe_rival(*rival),
                  .other_site = rival->site()},
                 site);
}

}  // namespace

void check_watched_access(const void* address, std::size_t size, Use use, const void* site) {
  const bool is_volatile = use == Use::poll || use == Use::signal;
  if (size == 0) return;
  // The lock may be held by a kernel that waits for this very access.
  if (!heap.has(address) && (is_volatile || !has_unfinished_work)) {
    const Buffer* const buffer = host_heap.find(address);
    if (buffer == nullptr || buffer->holds(buffer->offset_of(address), size)) return;
  }
  const std::lock_guard lock(emulator_mutex);
  Buffer* const buffer = heap.has(address) ? heap.find(address) : find_host_allocation(address);
  if (buffer == nullptr) return;
  const std::size_t offset = buffer->offset_of(address);
  if (heap.has(address)) heap.open();  // Host code cannot be stopped, so the access must go ahead.
  if (sticky_error() != cudaSuccess) return;
  if (heap.has(address)) {
    if (count_again(Kind::host_access, site)) return;
    report_on_host({Kind::host_access, buffer->describe(to_string(use), offset, size)}, site);
  } else if (buffer->holds(offset, size)) {
    check_against_device(*buffer, offset, size, use, site);
  } else if (host_heap.has(address) &&
             !count_again(buffer->freed ? Kind::use_after_free : Kind::overrun, site)) {
    report_on_host(buffer->range_fault(to_string(use), offset, size), site);
  }
}

}  // namespace kassay::emulator
