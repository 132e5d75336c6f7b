// Allocations of device memory: whose they are, and who may reach them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "emulator/api/device.hpp"
#include "emulator/memory/buffer.hpp"

namespace kassay::emulator {

/// A source of stream-ordered memory. It keeps no spare memory, so it is only a set of accounts.
struct Pool {
  int device;
  std::array<bool, most_devices> grants_access = {};
  std::size_t used = 0, most_used = 0;
  std::map<cudaMemPoolAttr, std::uint64_t> settings = {};
};

/// Null if there is no room.
Buffer* allocate_on(int device, std::size_t bytes, std::shared_ptr<Pool> pool = {});

/// The allocation that starts at this address, freed or not. Throws a Fault if there is none.
Buffer& allocation_at(const void* pointer);

/// Throws a Fault if it is free already.
void require_allocated(const Buffer& buffer);

/// No work may still be using it.
void free_allocation(Buffer& buffer);
void free_all_on(int device);

/// While a copy of the result lives, the buffer keeps its address when it is freed, and can be
/// allocated again. That is how a graph's allocations work.
std::shared_ptr<Buffer> reserve(Buffer& buffer);
void allocate_again(Buffer& buffer);

/// While it lives, the allocations that this device cannot reach are hidden.
class ViewFromDevice {
 public:
  explicit ViewFromDevice(int device);
  ViewFromDevice(const ViewFromDevice&) = delete;
  ~ViewFromDevice();

 private:
  std::vector<Buffer*> hidden_;
};

}  // namespace kassay::emulator
