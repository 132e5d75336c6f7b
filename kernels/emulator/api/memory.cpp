// Allocation and copies.
#include <fmt/format.h>

#include <cstdlib>
#include <cstring>
#include <optional>

#include "kernels/emulator/api/call.hpp"
#include "kernels/emulator/api/operand.hpp"
#include "kernels/emulator/api/streams.hpp"
#include "kernels/emulator/runtime/heap.hpp"
#include "kernels/emulator/runtime/variables.hpp"

inline namespace kassay_emulated {

using namespace kassay::emulator;

namespace {

enum class Side { host, device, either };

Side side(cudaMemcpyKind kind, cudaMemcpyKind other_kind_on_device) {
  if (kind == cudaMemcpyDefault) return Side::either;
  return kind == cudaMemcpyDeviceToDevice || kind == other_kind_on_device ? Side::device
                                                                          : Side::host;
}

/// Checks one end of a copy, and returns it if it is on the device.
std::optional<Operand> end_of_copy(const char* role, const void* data, size_t bytes, Side stated) {
  const Buffer* const buffer = find_buffer(data);
  const bool on_device = buffer != nullptr && buffer->space != Space::pinned;
  if (data == nullptr) throw Fault{Kind::invalid_call, fmt::format("the {} is null", role)};
  if (stated == (on_device ? Side::host : Side::device)) {
    throw Fault{Kind::invalid_call,
                fmt::format("the direction is wrong: the {} is {}", role,
                            on_device ? "device buffer '" + buffer->name + "'" : "host memory")};
  }
  if (buffer == nullptr) return std::nullopt;
  const Operand operand(role, data, bytes);
  return on_device ? std::optional(operand) : std::nullopt;
}

cudaError_t copy_rows(void* target, size_t target_pitch, const void* source, size_t source_pitch,
                      size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  submit_to(stream);
  if (width == 0 || height == 0) return cudaSuccess;
  if (width > target_pitch || width > source_pitch) return cudaErrorInvalidPitchValue;
  const auto from = end_of_copy("source", source, (height - 1) * source_pitch + width,
                                side(kind, cudaMemcpyDeviceToHost));
  const auto to = end_of_copy("target", target, (height - 1) * target_pitch + width,
                              side(kind, cudaMemcpyHostToDevice));
  for (size_t row = 0; row < height; ++row) {
    char* const target_row = static_cast<char*>(target) + row * target_pitch;
    const char* const source_row = static_cast<const char*>(source) + row * source_pitch;
    const auto distance =
        reinterpret_cast<std::intptr_t>(target_row) - reinterpret_cast<std::intptr_t>(source_row);
    if (distance != 0 && static_cast<size_t>(std::abs(distance)) < width) {
      throw Fault{Kind::invalid_call, "the source and the target overlap"};
    }
    std::memmove(target_row, source_row, width);
    if (to && from) {
      std::memmove(to->initialised() + row * target_pitch, from->initialised() + row * source_pitch,
                   width);
    } else if (to) {
      to->mark_initialised(row * target_pitch, width);
    }
  }
  return cudaSuccess;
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

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return checked_call(__func__, [&] {
    *pointer = nullptr;
    if (bytes == 0) return cudaSuccess;
    const Buffer* const buffer = heap.allocate(bytes);
    if (buffer == nullptr) return cudaErrorMemoryAllocation;
    *pointer = reinterpret_cast<void*>(buffer->start);
    return cudaSuccess;
  });
}

cudaError_t cudaFree(void* pointer) {
  return releasing_call(__func__, [&] {
    if (pointer != nullptr) heap.release(allocation_at(pointer, heap.find(pointer)));
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return checked_call(__func__, [&] {
    *pointer = nullptr;
    if (bytes == 0) return cudaSuccess;
    if (bytes > Heap::capacity() || posix_memalign(pointer, 256, bytes) != 0) {
      return cudaErrorMemoryAllocation;
    }
    std::memset(*pointer, 0xFF, bytes);
    register_variable(Space::pinned, "pinned allocation", *pointer, bytes);
    return cudaSuccess;
  });
}

/// With unified addressing all pinned memory is mapped, at its own address.
cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
  return cudaMallocHost(pointer, bytes);
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned flags) {
  return checked_call(__func__, [&] {
    const Buffer* const buffer = find_variable(host);
    if (flags != 0 || buffer == nullptr || buffer->space != Space::pinned) {
      return cudaErrorInvalidValue;
    }
    *device = host;
    return cudaSuccess;
  });
}

cudaError_t cudaFreeHost(void* pointer) {
  return releasing_call(__func__, [&] {
    if (pointer == nullptr) return;
    Buffer* const variable = find_variable(pointer);
    const bool is_pinned = variable != nullptr && variable->space == Space::pinned;
    unregister_variable(allocation_at(pointer, is_pinned ? variable : nullptr));
    std::free(pointer);
  });
}

cudaError_t cudaMemGetInfo(size_t* available, size_t* total) {
  return checked_call(__func__, [&] {
    *available = heap.available();
    *total = Heap::capacity();
  });
}

cudaError_t cudaMemcpy(void* target, const void* source, size_t bytes, cudaMemcpyKind kind) {
  return checked_call(
      __func__, [&] { return copy_rows(target, bytes, source, bytes, bytes, 1, kind, nullptr); });
}

cudaError_t cudaMemcpyAsync(void* target, const void* source, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return checked_call(
      __func__, [&] { return copy_rows(target, bytes, source, bytes, bytes, 1, kind, stream); });
}

cudaError_t cudaMemcpy2D(void* target, size_t target_pitch, const void* source, size_t source_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return cudaMemcpy2DAsync(target, target_pitch, source, source_pitch, width, height, kind);
}

cudaError_t cudaMemcpy2DAsync(void* target, size_t target_pitch, const void* source,
                              size_t source_pitch, size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return checked_call("cudaMemcpy2D", [&] {
    return copy_rows(target, target_pitch, source, source_pitch, width, height, kind, stream);
  });
}

cudaError_t cudaMemset(void* target, int value, size_t bytes) {
  return cudaMemsetAsync(target, value, bytes);
}

cudaError_t cudaMemsetAsync(void* target, int value, size_t bytes, cudaStream_t stream) {
  return checked_call("cudaMemset", [&] {
    submit_to(stream);
    if (bytes == 0) return;
    Operand("target", target, bytes).mark_initialised(0, bytes);
    std::memset(target, value, bytes);
  });
}

}  // namespace kassay_emulated
