// Allocation and copies.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "emulator/api/call.hpp"
#include "emulator/api/operand.hpp"
#include "emulator/api/probe.hpp"
#include "emulator/api/streams.hpp"
#include "emulator/runtime/heap.hpp"
#include "emulator/runtime/variables.hpp"

using namespace kassay::emulator;

namespace {

enum class Side { host, device, either };

Side stated_side(cudaMemcpyKind kind, cudaMemcpyKind other_kind_on_device) {
  if (kind == cudaMemcpyDefault) return Side::either;
  return kind == cudaMemcpyDeviceToDevice || kind == other_kind_on_device ? Side::device
                                                                          : Side::host;
}

Side side_of(const void* data) {
  const Buffer* const buffer = find_buffer(data);
  if (buffer == nullptr || buffer->space == Space::pinned) return Side::host;
  return buffer->space == Space::managed ? Side::either : Side::device;
}

/// Checks one end of a copy, and returns it unless it is pageable memory.
std::optional<Operand> end_of_copy(const char* role, const void* data, size_t bytes, Side stated) {
  if (data == nullptr) throw Fault{Kind::invalid_call, fmt::format("the {} is null", role)};
  const Buffer* const buffer = find_buffer(data);
  const Side side = side_of(data);
  if (side != stated && side != Side::either && stated != Side::either) {
    throw Fault{
        Kind::invalid_call,
        fmt::format("the direction is wrong: the {} is {}", role,
                    side == Side::device ? "device buffer '" + buffer->name + "'" : "host memory")};
  }
  if (buffer == nullptr) return std::nullopt;
  return Operand(role, data, bytes);
}

struct RowCopy {
  void* target;
  size_t target_pitch;
  const void* source;
  size_t source_pitch, width, height;
  cudaMemcpyKind kind;

  void operator()() const {
    const auto from = end_of_copy("source", source, (height - 1) * source_pitch + width,
                                  stated_side(kind, cudaMemcpyDeviceToHost));
    const auto to = end_of_copy("target", target, (height - 1) * target_pitch + width,
                                stated_side(kind, cudaMemcpyHostToDevice));
    const bool passes_state = side_of(target) == Side::device;
    for (size_t row = 0; row < height; ++row) {
      const size_t from_offset = row * source_pitch, to_offset = row * target_pitch;
      char* const target_row = static_cast<char*>(target) + to_offset;
      const char* const source_row = static_cast<const char*>(source) + from_offset;
      const auto distance =
          reinterpret_cast<std::intptr_t>(target_row) - reinterpret_cast<std::intptr_t>(source_row);
      if (distance != 0 && static_cast<size_t>(std::abs(distance)) < width) {
        throw Fault{Kind::invalid_call, "the source and the target overlap"};
      }
      if (from) from->touch(from_offset, width, Use::read);
      if (from && to && passes_state) {
        to->touch(to_offset, width, Use::write);
        std::memmove(to->initialised() + to_offset, from->initialised() + from_offset, width);
      } else if (to) {
        to->write(to_offset, width);
      }
      std::memmove(target_row, source_row, width);
    }
  }
};

/// With no stream it is the blocking form. That still does not wait for a copy within the device,
/// nor for pageable memory to arrive once it is staged.
cudaError_t queue(const char* name, const RowCopy& copy, std::optional<cudaStream_t> stream = {}) {
  return checked_call(name, [&] {
    const bool is_captured = is_capturing(stream.value_or(nullptr));
    if (copy.width == 0 || copy.height == 0) return cudaSuccess;
    if (copy.width > copy.target_pitch || copy.width > copy.source_pitch) {
      return cudaErrorInvalidPitchValue;
    }
    const bool is_staged =
        find_buffer(copy.source) == nullptr && side_of(copy.target) == Side::device;
    const bool is_within_device =
        side_of(copy.source) == Side::device && side_of(copy.target) == Side::device;
    const bool waits = stream ? !is_captured && find_buffer(copy.target) == nullptr
                              : !is_staged && !is_within_device;
    if (!stream && is_staged) synchronise(nullptr);
    if (waits) {
      submit(stream.value_or(nullptr), {{name}, copy});
      synchronise(stream.value_or(nullptr));
    } else {
      submit(stream.value_or(nullptr), name, copy, copy.height);
    }
    return cudaSuccess;
  });
}

/// The allocation that starts at `pointer`, given the one that it lies in.
Buffer& allocation_at(const void* pointer, Buffer* buffer) {
  if (buffer == nullptr || buffer->offset_of(pointer) != 0) {
    throw Fault{Kind::invalid_call,
                fmt::format("{} is not the start of such an allocation", pointer)};
  }
  if (buffer->freed)
    throw Fault{Kind::use_after_free, "buffer '" + buffer->name + "' is freed twice"};
  return *buffer;
}

Buffer* find_on_host(const void* pointer, Space space) {
  Buffer* const buffer = find_host_allocation(pointer);
  return buffer != nullptr && buffer->space == space ? buffer : nullptr;
}

cudaError_t allocate(void** pointer, size_t bytes, Space space) {
  *pointer = nullptr;
  if (bytes == 0) return cudaSuccess;
  if (is_probing()) bytes = std::min<size_t>(bytes, 1 << 16);
  if (space != Space::global) {
    if (bytes <= Heap::capacity()) *pointer = allocate_on_host(space, bytes);
  } else if (Buffer* const buffer = heap.allocate(bytes)) {
    buffer->origin = CallStack::current();
    *pointer = reinterpret_cast<void*>(buffer->start);
  }
  return *pointer != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t allocate_now(const char* name, void** pointer, size_t bytes, Space space) {
  return checked_call(name, [&] {
    require_no_strict_capture();
    return allocate(pointer, bytes, space);
  });
}

void refuse_in_graph(cudaStream_t stream) {
  if (is_capturing(stream)) {
    throw Fault{Kind::unsupported, "the emulator does not support allocation inside a graph"};
  }
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return allocate_now(__func__, pointer, bytes, Space::global);
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned /*flags*/) {
  return allocate_now(__func__, pointer, bytes, Space::managed);
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return allocate_now(__func__, pointer, bytes, Space::pinned);
}

/// With unified addressing all pinned memory is mapped, at its own address.
cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
  return allocate_now(__func__, pointer, bytes, Space::pinned);
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  *pitch = (width + 511) / 512 * 512;
  return allocate_now(__func__, pointer, *pitch * height, Space::global);
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return checked_call(__func__, [&] {
    refuse_in_graph(stream);
    const cudaError_t status = allocate(pointer, bytes, Space::global);
    if (Buffer* const buffer = heap.find(*pointer)) {
      const auto claim = [=] { touch(*buffer, 0, buffer->size, Use::write, "allocation"); };
      submit(stream, "cudaMallocAsync", claim, 0);
    }
    return status;
  });
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned flags) {
  return checked_call(__func__, [&] {
    if (flags != 0 || find_on_host(host, Space::pinned) == nullptr) return cudaErrorInvalidValue;
    *device = host;
    return cudaSuccess;
  });
}

cudaError_t cudaFree(void* pointer) {
  return releasing_call(__func__, [&] {
    if (pointer == nullptr) return;
    require_no_strict_capture();
    finish_all();
    if (Buffer* const managed = find_on_host(pointer, Space::managed)) {
      release_on_host(allocation_at(pointer, managed));
    } else {
      heap.release(allocation_at(pointer, heap.find(pointer)));
    }
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return releasing_call(__func__, [&] {
    if (pointer == nullptr) return;
    refuse_in_graph(stream);
    Buffer& buffer = allocation_at(pointer, heap.find(pointer));
    submit(stream,
           {{"cudaFreeAsync"}, [&] { touch(buffer, 0, buffer.size, Use::write, "release"); }});
    forget(buffer);
    heap.release(buffer);
  });
}

cudaError_t cudaFreeHost(void* pointer) {
  return releasing_call(__func__, [&] {
    if (pointer == nullptr) return;
    require_no_strict_capture();
    finish_all();
    release_on_host(allocation_at(pointer, find_on_host(pointer, Space::pinned)));
  });
}

cudaError_t cudaDeviceReset() {
  return releasing_call(__func__, [] {
    finish_all();
    heap.release_all();
  });
}

cudaError_t cudaMemGetInfo(size_t* available, size_t* total) {
  return checked_call(__func__, [&] {
    *available = heap.available();
    *total = Heap::capacity();
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t /*bytes*/, cudaMemLocation /*to*/,
                                 unsigned /*flags*/, cudaStream_t stream) {
  return checked_call(__func__, [&] {
    require_stream(stream);
    return find_on_host(pointer, Space::managed) ? cudaSuccess : cudaErrorInvalidValue;
  });
}

cudaError_t cudaMemcpy(void* target, const void* source, size_t bytes, cudaMemcpyKind kind) {
  return queue(__func__, {target, bytes, source, bytes, bytes, 1, kind});
}

cudaError_t cudaMemcpyAsync(void* target, const void* source, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return queue(__func__, {target, bytes, source, bytes, bytes, 1, kind}, stream);
}

cudaError_t cudaMemcpy2D(void* target, size_t target_pitch, const void* source, size_t source_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return queue(__func__, {target, target_pitch, source, source_pitch, width, height, kind});
}

cudaError_t cudaMemcpy2DAsync(void* target, size_t target_pitch, const void* source,
                              size_t source_pitch, size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return queue(__func__, {target, target_pitch, source, source_pitch, width, height, kind}, stream);
}

cudaError_t cudaMemset2DAsync(void* target, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return checked_call("cudaMemset", [&] {
    require_stream(stream);
    if (width == 0 || height == 0) return cudaSuccess;
    if (width > pitch) return cudaErrorInvalidValue;
    const auto fill = [=] {
      const Operand operand("target", target, (height - 1) * pitch + width);
      for (size_t row = 0; row < height; ++row) {
        operand.write(row * pitch, width);
        std::memset(static_cast<char*>(target) + row * pitch, value, width);
      }
    };
    submit(stream, "cudaMemset", fill, height);
    return cudaSuccess;
  });
}

cudaError_t cudaMemset2D(void* target, size_t pitch, int value, size_t width, size_t height) {
  const cudaError_t status = cudaMemset2DAsync(target, pitch, value, width, height);
  // Only for memory that the host shares does the call wait.
  if (status != cudaSuccess || find_host_allocation(target) == nullptr) return status;
  return checked_call("cudaMemset", [] { synchronise(nullptr); });
}

cudaError_t cudaMemsetAsync(void* target, int value, size_t bytes, cudaStream_t stream) {
  return cudaMemset2DAsync(target, bytes, value, bytes, 1, stream);
}

cudaError_t cudaMemset(void* target, int value, size_t bytes) {
  return cudaMemset2D(target, bytes, value, bytes, 1);
}
