#include "emulator/api/memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

#include "emulator/api/call.hpp"
#include "emulator/api/operand.hpp"
#include "emulator/api/probe.hpp"
#include "emulator/api/streams.hpp"
#include "emulator/memory/heap.hpp"
#include "emulator/memory/variables.hpp"
#include "emulator/runtime/scheduler.hpp"
#include "emulator/runtime/variation.hpp"

namespace kassay::emulator {
namespace {

struct Allocation {
  std::shared_ptr<Pool> pool;
  std::weak_ptr<Buffer> reservation = {};
};

/// Never destroyed, since static objects may call CUDA.
std::map<Buffer*, Allocation>& allocations_on(int device) {
  static auto& by_device = *new std::array<std::map<Buffer*, Allocation>, most_devices>;
  return by_device[device];
}

Allocation& record_of(Buffer& buffer) { return allocations_on(buffer.device).at(&buffer); }

/// The ranges that cudaHostRegister has pinned, by their starts.
std::set<const void*>& registered() {
  static auto& starts = *new std::set<const void*>;
  return starts;
}

void charge(Pool& pool, std::size_t bytes) {
  pool.used += bytes;
  pool.most_used = std::max(pool.most_used, pool.used);
}

void return_to_heap(Buffer& buffer) {
  allocations_on(buffer.device).erase(&buffer);
  forget(buffer);
  heap.release(buffer);
}

/// A probe's sizes may be far beyond the machine's memory, which it never touches.
std::size_t affordable(std::size_t bytes) {
  return is_probing() ? std::min<std::size_t>(bytes, 1 << 16) : bytes;
}

Buffer& require_start(const void* pointer, Buffer* buffer) {
  if (buffer == nullptr || buffer->offset_of(pointer) != 0) {
    throw Fault{Kind::invalid_call,
                fmt::format("{} is not the start of such an allocation", pointer)};
  }
  return *buffer;
}

Buffer* find_on_host(const void* pointer, Space space) {
  Buffer* const buffer = find_buffer(pointer);
  return buffer != nullptr && buffer->space == space ? buffer : nullptr;
}

void free_on_host(const void* pointer, Space space) {
  const Buffer& buffer =
      require_start(pointer, host_heap.has(pointer) ? find_on_host(pointer, space) : nullptr);
  require_allocated(buffer);
  release_on_host(buffer);
}

cudaError_t allocate(const char* name, void** pointer, size_t bytes, Space space) {
  return checked_call(name, [&] {
    require_no_strict_capture();
    if (pointer == nullptr) return cudaErrorInvalidValue;
    *pointer = nullptr;
    if (bytes == 0) return cudaSuccess;
    if (space != Space::global) {
      if (affordable(bytes) <= Heap::capacity())
        *pointer = allocate_on_host(space, affordable(bytes));
    } else if (const Buffer* const buffer = allocate_on(current_device, bytes)) {
      *pointer = reinterpret_cast<void*>(buffer->start);
    }
    return *pointer != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
  });
}

/// For a hint, which changes nothing here.
cudaError_t check_managed(const void* pointer, std::size_t bytes) {
  const Buffer* const buffer = find_on_host(pointer, Space::managed);
  return buffer != nullptr && buffer->holds(buffer->offset_of(pointer), bytes)
             ? cudaSuccess
             : cudaErrorInvalidValue;
}

}  // namespace

Buffer* allocate_on(int device, std::size_t bytes, std::shared_ptr<Pool> pool) {
  Buffer* const buffer = heap.allocate(affordable(bytes));
  if (buffer == nullptr) return nullptr;
  buffer->origin = CallStack::current();
  buffer->device = device;
  if (pool) charge(*pool, buffer->size);
  allocations_on(device).emplace(buffer, Allocation{std::move(pool)});
  return buffer;
}

Buffer& allocation_at(const void* pointer) {
  Buffer* const buffer = heap.find(pointer);
  const bool is_ours =
      buffer != nullptr && (buffer->freed || allocations_on(buffer->device).contains(buffer));
  return require_start(pointer, is_ours ? buffer : nullptr);
}

void require_allocated(const Buffer& buffer) {
  if (buffer.freed)
    throw Fault{Kind::use_after_free, "buffer '" + buffer.name + "' is freed twice"};
}

void free_allocation(Buffer& buffer) {
  require_allocated(buffer);
  const auto& [pool, reservation] = record_of(buffer);
  if (pool) pool->used -= buffer.size;
  if (reservation.expired()) return return_to_heap(buffer);
  buffer.freed = true;
}

void free_all_on(int device) {
  for (const auto& [buffer, record] : std::map(allocations_on(device))) {
    if (!buffer->freed) free_allocation(*buffer);
  }
}

std::shared_ptr<Buffer> reserve(Buffer& buffer) {
  if (!allocations_on(buffer.device).contains(&buffer)) require_allocated(buffer);
  std::weak_ptr<Buffer>& reservation = record_of(buffer).reservation;
  if (!reservation.expired()) return reservation.lock();
  std::shared_ptr<Buffer> reserved(&buffer, [](Buffer* kept) {
    if (kept->freed) return_to_heap(*kept);
  });
  reservation = reserved;
  return reserved;
}

void allocate_again(Buffer& buffer) {
  buffer.freed = false;
  charge(*record_of(buffer).pool, buffer.size);
  void* const data = reinterpret_cast<void*>(buffer.start);
  fill_undefined(data, buffer.size);
  std::memset(Operand("allocation", data, buffer.size).initialised(), 0, buffer.size);
}

ViewFromDevice::ViewFromDevice(int device) {
  for (int owner = 0; owner < count_devices(); ++owner) {
    if (owner == device) continue;
    for (const auto& [buffer, record] : allocations_on(owner)) {
      if (record.pool ? record.pool->grants_access[device] : has_peer_access(device, owner))
        continue;
      hidden_.emplace_back(buffer)->is_out_of_reach = true;
    }
  }
}

ViewFromDevice::~ViewFromDevice() {
  for (Buffer* const buffer : hidden_) buffer->is_out_of_reach = false;
}

}  // namespace kassay::emulator

using namespace kassay::emulator;

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return allocate(__func__, pointer, bytes, Space::global);
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  *pitch = (width + 511) / 512 * 512;
  return allocate(__func__, pointer, *pitch * height, Space::global);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  *pointer = {nullptr, 0, extent.width, extent.height};
  return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width,
                         extent.height * extent.depth);
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned /*flags*/) {
  return allocate(__func__, pointer, bytes, Space::managed);
}

cudaError_t cudaFree(void* pointer) {
  return releasing_call(__func__, [&] {
    if (pointer == nullptr) return;
    if (running.on_device()) return free_allocation(allocation_at(pointer));
    require_no_strict_capture();
    finish_all();
    if (host_heap.has(pointer)) return free_on_host(pointer, Space::managed);
    free_allocation(allocation_at(pointer));
  });
}

/// The devices draw on one supply.
cudaError_t cudaMemGetInfo(size_t* available, size_t* total) {
  return checked_call(__func__, [&] {
    give(available, heap.available());
    give(total, Heap::capacity());
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return checked_call(__func__, [&] {
    const Buffer* const buffer = find_buffer(pointer);
    void* const address = const_cast<void*>(pointer);
    if (buffer == nullptr || !buffer->holds(buffer->offset_of(pointer), 1)) {
      *attributes = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, address};
    } else if (buffer->space == Space::pinned) {
      *attributes = {cudaMemoryTypeHost, current_device, address, address};
    } else if (buffer->space == Space::managed) {
      *attributes = {cudaMemoryTypeManaged, current_device, address, address};
    } else {
      *attributes = {cudaMemoryTypeDevice, buffer->device, address, nullptr};
    }
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return allocate(__func__, pointer, bytes, Space::pinned);
}

/// With unified addressing all pinned memory is mapped, at its own address.
cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
  return allocate(__func__, pointer, bytes, Space::pinned);
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned flags) {
  return checked_call(__func__, [&] {
    if (flags != 0 || find_on_host(host, Space::pinned) == nullptr) return cudaErrorInvalidValue;
    *device = host;
    return cudaSuccess;
  });
}

cudaError_t cudaFreeHost(void* pointer) {
  return releasing_call(__func__, [&] {
    if (pointer == nullptr) return;
    require_no_strict_capture();
    finish_all();
    free_on_host(pointer, Space::pinned);
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
  return checked_call(__func__, [&] {
    if (pointer == nullptr || bytes == 0) return cudaErrorInvalidValue;
    const void* const last = static_cast<char*>(pointer) + bytes - 1;
    if (registered().lower_bound(pointer) != registered().upper_bound(last) ||
        find_on_host(pointer, Space::pinned)) {
      return cudaErrorHostMemoryAlreadyRegistered;
    }
    if (find_buffer(pointer) != nullptr) return cudaErrorInvalidValue;
    pin_range(pointer, bytes);
    registered().insert(pointer);
    return cudaSuccess;
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return releasing_call(__func__, [&] {
    if (registered().erase(pointer) == 0) return cudaErrorHostMemoryNotRegistered;
    finish_all();
    unpin_range(*find_buffer(pointer));
    return cudaSuccess;
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation /*to*/,
                                 unsigned /*flags*/, cudaStream_t stream) {
  return checked_call(__func__, [&] {
    require_stream(stream);
    return check_managed(pointer, bytes);
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise /*advice*/,
                          cudaMemLocation /*location*/) {
  return checked_call(__func__, [&] { return check_managed(pointer, bytes); });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes,
                                     unsigned /*flags*/) {
  return checked_call(__func__, [&] {
    require_stream(stream);
    return check_managed(pointer, bytes);
  });
}
