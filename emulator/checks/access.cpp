#include "emulator/checks/access.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "emulator/checks/cccl.hpp"
#include "emulator/checks/handover.hpp"
#include "emulator/checks/locks.hpp"
#include "emulator/checks/races.hpp"
#include "emulator/counts/counter.hpp"
#include "emulator/include/emulated/loads.hpp"
#include "emulator/memory/heap.hpp"
#include "emulator/memory/shared_memory.hpp"
#include "emulator/memory/variables.hpp"
#include "emulator/runtime/spins.hpp"
#include "emulator/runtime/variation.hpp"
#include "emulator/runtime/work.hpp"

namespace kassay::emulator {
namespace {

template <class T>
bool lies_in(const T& object, const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(&object) <
         sizeof object;
}

/// The buffer that the address lies in or near. Null for memory that needs no checks.
Buffer* resolve(const void* address, std::size_t size, Use use, const void* site) {
  if (Buffer* const buffer = heap.find(address)) return buffer;
  if (Buffer* const buffer = find_shared(address)) return buffer;
  if (Buffer* const buffer = find_buffer(address)) return buffer;
  if (is_load(use) &&
      (lies_in(position, address) || lies_in(arguments, address) || is_read_only(address)))
    return nullptr;
  running.stray = reinterpret_cast<std::uintptr_t>(address);
  running.stray_size = size;
  end_thread_at(Kind::host_pointer, site, [&] {
    return fmt::format("{} of {} bytes at {}, which is not in or near device memory",
                       to_string(use), size, address);
  });
}

/// An access that stays in the buffer's margins goes ahead, as it would on a device.
[[gnu::noinline]] void fail_range(const Buffer& buffer, const void* address, std::size_t size,
                                  Use use, const void* site) {
  const Kind kind = buffer.freed ? Kind::use_after_free : Kind::overrun;
  const auto what = [&] {
    return buffer.range_fault(to_string(use), buffer.offset_of(address), size).what;
  };
  if (find_buffer(static_cast<const char*>(address) + size - 1) != &buffer)
    end_thread_at(kind, site, what);
  go_on_after(kind, site, what);
  running.has_read_garbage |= !is_store(use);
}

/// Whether all that is uninitialised could be a struct's padding, which follows a member and ends
/// at the next multiple of an alignment that exceeds it.
bool may_be_padding(const std::uint8_t* flags, std::size_t size) {
  for (std::size_t end = 0; end < size;) {
    const std::size_t start = std::find(flags + end, flags + size, 0) - flags;
    if (start == size) break;
    end = std::find(flags + start, flags + size, 1) - flags;
    const std::size_t alignment = std::bit_ceil(end - start + 1);
    if (start == 0 || alignment > 8 || end % alignment != 0) return false;
  }
  return true;
}

[[gnu::noinline]] void fail_initialisation(Buffer& buffer, std::size_t offset, std::size_t size,
                                           Use use, const void* site) {
  std::uint8_t* const flags = buffer.initialised.data() + offset;
  if (tolerates_undefined_values || running.has_lost_thread) return;
  if (use == Use::read && may_be_padding(flags, size)) return;
  if (use == Use::read && buffer.is_shared && is_spare_read_of_cccl(site)) return;
  go_on_after(Kind::uninitialised_read, site,
              [&] { return buffer.describe(to_string(use), offset, size); });
  if (is_atomic(use)) std::memset(flags, 1, size);  // Or each later read would be blamed too.
}

/// Remembers the access, unless it has a rival.
template <Use U>
bool record(Buffer& buffer, std::size_t offset, std::size_t size, unsigned site) {
  const Order& order = running.order;
  const Epoch horizon = order.horizons[buffer.is_shared];
  const Access access(order.now, order.thread, U, site);
  bool has_rival = false;
  buffer.history.for_each_cell(offset, size, [&](Cell& cell) {
    if constexpr (U == Use::read || U == Use::write) {
      if (cell.record_plainly<U>(access, order, horizon)) return;
    }
    has_rival = has_rival || cell.rival(U, order, horizon) != nullptr;
    if (!has_rival) cell.record(access, order, horizon);
  });
  return !has_rival;
}

void check_order(Buffer& buffer, std::size_t offset, std::size_t size, Use use, unsigned site) {
  constexpr std::array by_use{record<Use::read>,   record<Use::poll>,        record<Use::write>,
                              record<Use::signal>, record<Use::echo>,        record<Use::copy>,
                              record<Use::atomic>, record<Use::block_atomic>};
  if (!by_use[static_cast<int>(use)](buffer, offset, size, site)) {
    record_among_rivals(buffer, offset, size, {running.order.now, running.order.thread, use, site});
  }
}

}  // namespace

void check_access(const void* address, std::size_t size, Use use, const void* site) {
  if (!running.on_device() || running.is_on_stack(address)) return;
  const unsigned number = number_of(site);
  Buffer* buffer = sites[number].buffer;
  const bool is_remembered = number != 0 && buffer->holds(buffer->offset_of(address), size);
  if (!is_remembered) {
    buffer = resolve(address, size, use, site);
    if (buffer == nullptr) return;
  }
  const std::size_t offset = buffer->offset_of(address);
  if (!buffer->holds(offset, size)) return fail_range(*buffer, address, size, use, site);
  if (buffer->space == Space::constant && !is_load(use)) {
    end_thread_at(Kind::invalid_call, site, [&] {
      return buffer->describe(to_string(use), offset, size) + ", which is __constant__";
    });
  }
  if (!is_remembered) {
    buffer->history.prepare();
    remember_buffer(number, *buffer);
  }
  if (is_counting) count_access(*buffer, offset, size, use, site);
  if (running.checks_order) check_order(*buffer, offset, size, use, number);

  std::uint8_t* const initialised = buffer->initialised.data() + offset;
  if (is_store(use)) {
    ++running.stores[buffer->is_shared];
    std::memset(initialised, 1, size);
  } else if (!all_set(initialised, size)) {
    fail_initialisation(*buffer, offset, size, use, site);
  }
}

void mark_initialised(const void* address, std::size_t size) {
  Buffer* buffer = heap.find(address);
  if (buffer == nullptr) buffer = find_shared(address);
  if (buffer == nullptr || !buffer->holds(buffer->offset_of(address), size)) return;
  std::memset(buffer->initialised.data() + buffer->offset_of(address), 1, size);
}

void check_read_only(const void* address, std::size_t size, const char* through) {
  Buffer* const buffer = running.on_device() && running.checks_order ? heap.find(address) : nullptr;
  if (buffer == nullptr) return;
  const std::size_t offset = buffer->offset_of(address);
  if (!buffer->holds(offset, size)) return;
  Access rival{};
  buffer->history.for_each_cell(offset, size, [&](const Cell& cell) {
    for (const Access earlier : {cell.write, cell.others[0], cell.others[1]}) {
      if (earlier.epoch() >= running.order.launch && !is_load(earlier.use())) rival = earlier;
    }
  });
  if (rival.stamp == 0) return;
  go_on_after_race(__builtin_return_address(0), rival, [&] {
    return fmt::format("{} through {}, which may give a stale value,",
                       buffer->describe("read", offset, size), through);
  });
}

void check_volatile_access(const void* address, std::size_t size, Use use, const void* site) {
  if (!running.on_device() || running.is_on_stack(address)) return;
  // This is how the host and a running kernel signal to each other.
  const Buffer* const shared_with_host = find_host_allocation(address);
  if (shared_with_host != nullptr && shared_with_host->space == Space::pinned &&
      shared_with_host->holds(shared_with_host->offset_of(address), size)) {
    if (use == Use::read) note_poll(address, size);
    return;
  }
  if (use == Use::read) {
    check_access(address, size, Use::poll, site);
    note_poll(address, size);
    if (launch_has_fenced) see_flag(address);
  } else if (launch_has_fenced && is_ready_to_release()) {
    check_access(address, size, Use::signal, site);
    raise_flag(address, note_signal(address));
  } else {
    check_access(address, size, Use::write, site);
  }
}

}  // namespace kassay::emulator
