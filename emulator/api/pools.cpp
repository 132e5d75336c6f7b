#include "emulator/api/pools.hpp"

#include <array>
#include <memory>
#include <span>

#include "emulator/api/call.hpp"
#include "emulator/api/memory.hpp"

namespace kassay::emulator {
namespace {

using Pools = Handles<cudaMemPool_t, std::shared_ptr<Pool>>;

struct DevicePools {
  cudaMemPool_t initial = nullptr, current = nullptr, of_graphs = nullptr;
};

cudaMemPool_t create_pool(int device) {
  const auto pool = std::make_shared<Pool>(Pool{device});
  pool->grants_access[device] = true;
  pool->settings = {{cudaMemPoolReuseFollowEventDependencies, 1},
                    {cudaMemPoolReuseAllowOpportunistic, 1},
                    {cudaMemPoolReuseAllowInternalDependencies, 1}};
  return Pools::create(pool);
}

DevicePools& pools_of(int device) {
  static constinit std::array<DevicePools, most_devices> by_device;
  if (!is_device(device)) throw Fault{Kind::invalid_call, "there is no such device"};
  DevicePools& pools = by_device[device];
  if (pools.initial == nullptr) {
    pools.initial = pools.current = create_pool(device);
    pools.of_graphs = create_pool(device);
  }
  return pools;
}

const std::shared_ptr<Pool>& require_pool(cudaMemPool_t handle) {
  return require(Pools::find(handle), "pool");
}

void grant(Pool& pool, std::span<const cudaMemAccessDesc> list) {
  for (const auto& [location, flags] : list) {
    if (location.type != cudaMemLocationTypeDevice || !is_device(location.id)) {
      throw Fault{Kind::invalid_call, "the location is not a device"};
    }
    pool.grants_access[location.id] = flags != cudaMemAccessFlagsProtNone;
  }
}

/// Counts as a write, so that another stream must wait for it.
void claim(Buffer& buffer, const char* role) { touch(buffer, 0, buffer.size, Use::write, role); }

cudaError_t allocate_in_stream(void** pointer, size_t bytes, cudaMemPool_t handle,
                               cudaStream_t stream) {
  const std::shared_ptr<Pool>& pool = require_pool(handle);
  *pointer = nullptr;
  if (bytes == 0) return cudaSuccess;
  if (is_capturing(stream)) {
    cudaMemAllocNodeParams parameters{.poolProps = {.location = {.id = pool->device}},
                                      .bytesize = bytes};
    const std::optional<Task> task = allocation_task(parameters);
    if (task) submit(stream, *task);
    *pointer = parameters.dptr;
  } else if (Buffer* const buffer = allocate_on(pool->device, bytes, pool)) {
    *pointer = reinterpret_cast<void*>(buffer->start);
    submit(stream, task_named("cudaMallocAsync", cudaGraphNodeTypeMemAlloc,
                              [=] { claim(*buffer, "allocation"); }));
  }
  return *pointer != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
}

}  // namespace

std::optional<Task> allocation_task(cudaMemAllocNodeParams& parameters) {
  const int device = parameters.poolProps.location.id;
  const std::shared_ptr<Pool>& pool = require_pool(pools_of(device).of_graphs);
  grant(*pool, {parameters.accessDescs, parameters.accessDescCount});
  const std::size_t most_used = pool->most_used;
  Buffer* const buffer = allocate_on(device, parameters.bytesize, pool);
  if (buffer == nullptr) return std::nullopt;
  Task task = task_named("a graph's allocation", cudaGraphNodeTypeMemAlloc, [=] {
    if (!buffer->freed)
      throw Fault{Kind::invalid_call, "the last launch's allocation has not been freed"};
    allocate_again(*buffer);
    claim(*buffer, "allocation");
  });
  // Until the graph runs there is only an address.
  task.memory = reserve(*buffer);
  free_allocation(*buffer);
  pool->most_used = most_used;
  parameters.dptr = reinterpret_cast<void*>(buffer->start);
  return task;
}

Task release_task(void* pointer) {
  Buffer* const buffer = &allocation_at(pointer);
  Task task = task_named("cudaFreeAsync", cudaGraphNodeTypeMemFree, [=] {
    require_allocated(*buffer);
    claim(*buffer, "release");
    free_allocation(*buffer);
  });
  task.memory = reserve(*buffer);
  return task;
}

}  // namespace kassay::emulator

using namespace kassay::emulator;

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return checked_call(__func__, [&] {
    return allocate_in_stream(pointer, bytes, pools_of(require_stream(stream).device).current,
                              stream);
  });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return checked_call(__func__, [&] { return allocate_in_stream(pointer, bytes, pool, stream); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return releasing_call(__func__, [&] {
    if (pointer != nullptr) submit(stream, release_task(pointer));
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return checked_call(__func__, [&] {
    if (properties->location.type != cudaMemLocationTypeDevice ||
        properties->handleTypes != cudaMemHandleTypeNone) {
      throw unsupported("a pool that is not on a device, or that processes share");
    }
    if (!is_device(properties->location.id)) return cudaErrorInvalidDevice;
    *pool = create_pool(properties->location.id);
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return releasing_call(__func__, [&] {
    DevicePools& pools = pools_of(require_pool(pool)->device);
    if (pool == pools.initial) return cudaErrorInvalidValue;
    if (pool == pools.current) pools.current = pools.initial;
    Pools::destroy(pool);
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return checked_call(__func__, [&] { *pool = pools_of(device).initial; });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return checked_call(__func__, [&] { *pool = pools_of(device).current; });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return checked_call(__func__, [&] {
    if (require_pool(pool)->device != device) return cudaErrorInvalidValue;
    pools_of(device).current = pool;
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return checked_call(__func__, [&] {
    Pool& pool = *require_pool(handle);
    if (attribute < cudaMemPoolAttrReleaseThreshold) {
      pool.settings[attribute] = *static_cast<int*>(value);
    } else if (attribute == cudaMemPoolAttrReleaseThreshold) {
      pool.settings[attribute] = *static_cast<std::uint64_t*>(value);
    } else if (attribute == cudaMemPoolAttrReservedMemHigh ||
               attribute == cudaMemPoolAttrUsedMemHigh) {
      pool.most_used = pool.used;
    } else {
      return cudaErrorInvalidValue;
    }
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return checked_call(__func__, [&] {
    Pool& pool = *require_pool(handle);
    pool.settings[cudaMemPoolAttrReservedMemCurrent] =
        pool.settings[cudaMemPoolAttrUsedMemCurrent] = pool.used;
    pool.settings[cudaMemPoolAttrReservedMemHigh] = pool.settings[cudaMemPoolAttrUsedMemHigh] =
        pool.most_used;
    if (attribute < cudaMemPoolAttrReleaseThreshold) {
      *static_cast<int*>(value) = static_cast<int>(pool.settings[attribute]);
    } else {
      *static_cast<std::uint64_t*>(value) = pool.settings[attribute];
    }
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* list, size_t count) {
  return checked_call(__func__, [&] { grant(*require_pool(pool), {list, count}); });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* location) {
  return checked_call(__func__, [&] {
    const bool is_granted =
        is_device(location->id) && require_pool(pool)->grants_access[location->id];
    *flags = is_granted ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone;
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*bytes*/) {
  return checked_call(__func__, [&] { require_pool(pool); });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return checked_call(__func__, [&] {
    const Pool& pool = *require_pool(pools_of(device).of_graphs);
    const bool is_peak =
        attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
    *static_cast<std::uint64_t*>(value) = is_peak ? pool.most_used : pool.used;
  });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return checked_call(__func__, [&] { pools_of(device); });
}
