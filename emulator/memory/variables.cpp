#include "emulator/memory/variables.hpp"

#include <link.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "emulator/memory/heap.hpp"
#include "emulator/runtime/limits.hpp"
#include "emulator/runtime/work.hpp"

namespace kassay::emulator {

alignas(1024) char dynamic_shared_storage[shared_margin + opt_in_shared_limit + shared_margin];

namespace {

struct Variable {
  std::size_t reach;  ///< Its size with its margins.
  Buffer buffer;
};

/// By where each one's reach begins. Never destroyed, since static objects may call CUDA.
std::map<std::uintptr_t, Variable>& variables() {
  static auto& by_address = *new std::map<std::uintptr_t, Variable>;
  return by_address;
}

using VariableName = std::pair<const void*, std::string_view>;

/// The variables of each file that wait for their shadows. Those of one name come in order.
std::multimap<VariableName, void*>& unmatched() {
  static auto& by_name = *new std::multimap<VariableName, void*>;
  return by_name;
}

std::map<const volatile void*, void*>& device_copies() {
  static auto& by_shadow = *new std::map<const volatile void*, void*>;
  return by_shadow;
}

bool is_on_host(Space space) { return space == Space::pinned || space == Space::managed; }

struct Segment {
  std::uintptr_t start, size;
};

std::vector<Segment> read_only_segments() {
  std::vector<Segment> segments;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* found) {
        for (const auto& header : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
          const bool is_constant = header.p_type == PT_LOAD && (header.p_flags & PF_W) == 0;
          if (is_constant || header.p_type == PT_GNU_RELRO) {
            static_cast<std::vector<Segment>*>(found)->push_back(
                {object->dlpi_addr + header.p_vaddr, header.p_memsz});
          }
        }
        return 0;
      },
      &segments);
  return segments;
}

}  // namespace

std::vector<Buffer*>& device_variables() {
  static auto& in_order = *new std::vector<Buffer*>;
  return in_order;
}

void register_variable(Space space, const char* name, const volatile void* data, std::size_t size,
                       std::size_t alignment, const void* file) {
  const std::size_t margin = space == Space::shared ? shared_margin : 0;
  const std::uintptr_t begin = reinterpret_cast<std::uintptr_t>(data) - margin;
  if (variables().contains(begin)) return;
  // Device variables start as zeros, and the host's writes to what it shares can go unseen.
  Buffer buffer(space, name, data, size, space != Space::shared);
  buffer.alignment = alignment;
  variables().try_emplace(begin, size + 2 * margin, std::move(buffer));
  if (is_on_host(space)) host_variables.add(begin, size);
  if (space == Space::global || space == Space::constant)
    device_variables().push_back(&variables().at(begin).buffer);
  if (file == nullptr) return;
  unmatched().emplace(std::pair(file, name), const_cast<void*>(data));
  if (space == Space::managed) device_copies()[data] = const_cast<void*>(data);
}

void register_shadow(const char* name, const volatile void* shadow, const void* file) {
  const auto match = unmatched().lower_bound({file, name});
  if (match == unmatched().end() || match->first != VariableName(file, name)) return;
  device_copies().emplace(shadow, unmatched().extract(match).mapped());
}

void* device_copy_of(const void* symbol) {
  const auto entry = device_copies().find(symbol);
  return entry == device_copies().end() ? nullptr : entry->second;
}

void* allocate_on_host(Space space, std::size_t bytes) {
  Buffer* const buffer = host_heap.allocate(bytes);
  if (buffer == nullptr) return nullptr;
  buffer->space = space;
  buffer->name = space == Space::pinned ? "pinned allocation" : "managed allocation";
  buffer->origin = CallStack::current();
  buffer->initialised = Flags(bytes, true);  // The host's writes can go unseen.
  return reinterpret_cast<void*>(buffer->start);
}

Buffer* find_host_allocation(const void* address) {
  if (Buffer* const allocation = host_heap.find(address)) return allocation;
  Buffer* const buffer = host_variables.may_hold(address) ? find_variable(address) : nullptr;
  return buffer != nullptr && is_on_host(buffer->space) ? buffer : nullptr;
}

void release_on_host(const Buffer& allocation) {
  host_heap.release(*host_heap.find(reinterpret_cast<void*>(allocation.start)));
}

void pin_range(void* data, std::size_t bytes) {
  register_variable(Space::pinned, "registered memory", data, bytes);
}

void unpin_range(const Buffer& range) {
  forget(range);
  variables().erase(range.start);
}

Buffer* find_variable(const void* address) {
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  const auto next = variables().upper_bound(number);
  if (next == variables().begin()) return nullptr;
  auto& [begin, variable] = *std::prev(next);
  return number - begin < variable.reach ? &variable.buffer : nullptr;
}

Buffer& resize_dynamic_shared(std::size_t bytes) {
  const char* const data = dynamic_shared_storage + shared_margin;
  static Buffer* const buffer = [&] {
    register_variable(Space::shared, "", data, opt_in_shared_limit);
    return find_variable(data);
  }();
  if (buffer->size != bytes || buffer->name.empty()) {
    *buffer = Buffer(Space::shared, "extern __shared__", data, bytes, false);
  }
  return *buffer;
}

bool is_read_only(const void* address) {
  static auto& segments = *new std::vector<Segment>;
  const auto holds = [&](const Segment& segment) {
    return reinterpret_cast<std::uintptr_t>(address) - segment.start < segment.size;
  };
  // A library may have been loaded since.
  return std::ranges::any_of(segments, holds) ||
         std::ranges::any_of(segments = read_only_segments(), holds);
}

}  // namespace kassay::emulator
