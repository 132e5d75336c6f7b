#include "emulator/api/copies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "emulator/api/call.hpp"
#include "emulator/api/operand.hpp"
#include "emulator/memory/heap.hpp"
#include "emulator/memory/variables.hpp"
#include "emulator/textures/arrays.hpp"

namespace kassay::emulator {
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

/// The corner of a box of bytes, and the distances between its rows and between its slices.
struct Place {
  Place(const void* data, size_t pitch, size_t slice_pitch = 0)
      : data(static_cast<char*>(const_cast<void*>(data))), pitch(pitch), slice_pitch(slice_pitch) {}

  size_t offset_of(size_t row, cudaExtent box) const {
    return row / box.height * slice_pitch + row % box.height * pitch;
  }
  size_t reach(cudaExtent box) const {
    return offset_of(box.height * box.depth - 1, box) + box.width;
  }

  char* data;
  size_t pitch, slice_pitch;
};

bool is_empty(cudaExtent box) { return box.width == 0 || box.height == 0 || box.depth == 0; }

Place place_in(const cudaPitchedPtr& memory, cudaPos corner, cudaExtent box) {
  if (box.depth > 1 && corner.y + box.height > memory.ysize) {
    throw Fault{Kind::invalid_call, "the box is taller than the slices that hold it"};
  }
  const size_t slice_pitch = memory.pitch * memory.ysize;
  return {
      static_cast<char*>(memory.ptr) + corner.z * slice_pitch + corner.y * memory.pitch + corner.x,
      memory.pitch, slice_pitch};
}

/// Widths and x are in bytes.
Place place_in(cudaArray_const_t array, cudaPos corner, cudaExtent box) {
  const Image& image = require_array(array).image;
  const size_t width = image.width * image.format.bytes();
  if (corner.x + box.width > width || corner.y + box.height > image.height ||
      corner.z + box.depth > image.depth) {
    throw Fault{
        Kind::overrun,
        fmt::format(
            "{} bytes x {} x {} at ({}, {}, {}) do not fit in an array of {} bytes x {} x {}",
            box.width, box.height, box.depth, corner.x, corner.y, corner.z, width, image.height,
            image.depth)};
  }
  return place_in({image.data, image.pitch, width, image.height}, corner, box);
}

/// For the calls that take an array as one run of bytes.
char* address_in(cudaArray_const_t array, size_t x, size_t y) {
  return place_in(array, {x, y, 0}, {0, 1, 1}).data;
}

char* address_in_symbol(const void* symbol, size_t offset, size_t bytes) {
  void* const data = device_copy_of(symbol);
  if (data == nullptr)
    throw Fault{Kind::invalid_call, "the symbol is not a __device__ or __constant__ variable"};
  const Buffer& variable = *find_buffer(data);
  if (!variable.holds(offset, bytes)) throw variable.range_fault("copy", offset, bytes);
  return static_cast<char*>(data) + offset;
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

struct Copy {
  Place target, source;
  cudaExtent box;
  cudaMemcpyKind kind;

  void operator()() const {
    if (is_empty(box)) return;
    const auto from = end_of_copy("source", source.data, source.reach(box),
                                  stated_side(kind, cudaMemcpyDeviceToHost));
    const auto to = end_of_copy("target", target.data, target.reach(box),
                                stated_side(kind, cudaMemcpyHostToDevice));
    const bool passes_state = side_of(target.data) == Side::device;
    for (size_t row = 0; row < box.height * box.depth; ++row) {
      const size_t from_offset = source.offset_of(row, box), to_offset = target.offset_of(row, box);
      char *const target_row = target.data + to_offset, *const source_row =
                                                            source.data + from_offset;
      const auto distance =
          reinterpret_cast<std::intptr_t>(target_row) - reinterpret_cast<std::intptr_t>(source_row);
      if (distance != 0 && static_cast<size_t>(std::abs(distance)) < box.width) {
        throw Fault{Kind::invalid_call, "the source and the target overlap"};
      }
      if (from) from->touch(from_offset, box.width, Use::read);
      if (from && to && passes_state) {
        to->touch(to_offset, box.width, Use::write);
        std::memmove(to->initialised() + to_offset, from->initialised() + from_offset, box.width);
      } else if (to) {
        to->write(to_offset, box.width);
      }
      std::memmove(target_row, source_row, box.width);
    }
  }

  Task task(const char* name) const {
    return task_named(name, cudaGraphNodeTypeMemcpy, *this, box.height * box.depth);
  }
};

Copy run_of(const void* target, const void* source, size_t bytes, cudaMemcpyKind kind) {
  return {{target, bytes}, {source, bytes}, {bytes, 1, 1}, kind};
}

/// Where an array takes part, the extent's width is in its elements. So is that array's x.
Copy copy_of(const cudaMemcpy3DParms& copy) {
  cudaExtent box = copy.extent;
  const cudaArray_const_t array = copy.srcArray != nullptr ? copy.srcArray : copy.dstArray;
  const size_t element = array != nullptr ? require_array(array).image.format.bytes() : 1;
  box.width *= element;
  const auto end = [&](cudaArray_const_t own, cudaPos corner, const cudaPitchedPtr& memory) {
    if ((own == nullptr) == (memory.ptr == nullptr)) {
      throw Fault{Kind::invalid_call, "each end of the copy must be either an array or a pointer"};
    }
    return own != nullptr ? place_in(own, {corner.x * element, corner.y, corner.z}, box)
                          : place_in(memory, corner, box);
  };
  return {end(copy.dstArray, copy.dstPos, copy.dstPtr),
          end(copy.srcArray, copy.srcPos, copy.srcPtr), box, copy.kind};
}

/// Nothing stands for the blocking form of a call.
using Queue = std::optional<cudaStream_t>;

/// Calls `action` with the default stream of the current device, and that of each other device
/// whose memory the copy uses.
template <class Action>
void for_other_owners(const Copy& copy, Action action) {
  for (const Place& end : {copy.target, copy.source}) {
    const Buffer* const buffer = heap.find(end.data);
    if (buffer == nullptr || buffer->device == current_device) continue;
    action(enter(default_stream_of(current_device)), enter(default_stream_of(buffer->device)));
  }
}

// A blocking copy takes its turn in the default stream of each device that it involves.
void follow_owners(const Copy& copy) {
  for_other_owners(copy, [](Stream& own, const Stream& other) { own.clock.join(other.clock); });
}
void lead_owners(const Copy& copy) {
  for_other_owners(copy, [](const Stream& own, Stream& other) {
    other.clock.join(own.clock);
    leave(other);
  });
}

/// The blocking form still does not wait for a copy within the device, nor for pageable memory to
/// arrive once it is staged.
cudaError_t queue(const char* name, const Copy& copy, Queue stream) {
  const bool is_captured = is_capturing(stream.value_or(nullptr));
  if (is_empty(copy.box)) return cudaSuccess;
  if (copy.kind > cudaMemcpyDefault) return cudaErrorInvalidMemcpyDirection;
  if (copy.box.width > copy.target.pitch || copy.box.width > copy.source.pitch)
    return cudaErrorInvalidPitchValue;
  const bool is_to_device = side_of(copy.target.data) == Side::device;
  const bool is_staged = is_to_device && find_buffer(copy.source.data) == nullptr;
  const bool is_within_device = is_to_device && side_of(copy.source.data) == Side::device;
  const bool waits = stream ? !is_captured && find_buffer(copy.target.data) == nullptr
                            : !is_staged && !is_within_device;
  if (!stream && is_staged) synchronise(nullptr);
  if (!stream) follow_owners(copy);
  if (waits) {
    // It races with nothing later, so it is spared the cost of noting its caller.
    submit(stream.value_or(nullptr), {{name}, copy, 0, cudaGraphNodeTypeMemcpy});
    synchronise(stream.value_or(nullptr));
  } else {
    submit(stream.value_or(nullptr), copy.task(name));
    if (!stream) lead_owners(copy);
  }
  return cudaSuccess;
}

struct Fill {
  Place target;
  cudaExtent box;
  unsigned value;
  size_t element = 1;

  void operator()() const {
    if (is_empty(box)) return;
    const Operand operand("target", target.data, target.reach(box));
    for (size_t row = 0; row < box.height * box.depth; ++row) {
      const size_t offset = target.offset_of(row, box);
      operand.write(offset, box.width);
      std::memset(target.data + offset, static_cast<int>(value), box.width);
      if (element == 1) continue;
      for (size_t i = 0; i < box.width; i += element)
        std::memcpy(target.data + offset + i, &value, element);
    }
  }

  Task task() const {
    return task_named("cudaMemset", cudaGraphNodeTypeMemset, *this, box.height * box.depth);
  }
};

cudaError_t queue(const char* /*name*/, const Fill& fill, Queue stream) {
  require_stream(stream.value_or(nullptr));
  if (is_empty(fill.box)) return cudaSuccess;
  if (fill.box.width > fill.target.pitch) return cudaErrorInvalidValue;
  submit(stream.value_or(nullptr), fill.task());
  // Only for memory that the host shares does the blocking form wait.
  if (!stream && find_host_allocation(fill.target.data) != nullptr) synchronise(nullptr);
  return cudaSuccess;
}

}  // namespace

Task copy_task(const cudaMemcpy3DParms& copy) { return copy_of(copy).task("cudaMemcpy"); }

Task fill_task(const cudaMemsetParams& fill) {
  if (fill.elementSize != 1 && fill.elementSize != 2 && fill.elementSize != 4) {
    throw Fault{Kind::invalid_call, "the element's size must be 1, 2 or 4"};
  }
  return Fill{{fill.dst, fill.pitch},
              {fill.width * fill.elementSize, fill.height, 1},
              fill.value,
              fill.elementSize}
      .task();
}

}  // namespace kassay::emulator

using namespace kassay::emulator;

#define UNWRAP(...) __VA_ARGS__

/// Defines a blocking call and its twin that takes a stream, which queue the same work.
#define BOTH_FORMS(name, parameters, ...)                                                          \
  cudaError_t name(UNWRAP parameters) {                                                            \
    return checked_call(#name, [&] { return queue(#name, __VA_ARGS__, Queue()); });                \
  }                                                                                                \
  cudaError_t name##Async(UNWRAP parameters, cudaStream_t stream) {                                \
    return checked_call(#name "Async", [&] { return queue(#name "Async", __VA_ARGS__, stream); }); \
  }

// clang-format off
BOTH_FORMS(cudaMemcpy, (void* target, const void* source, size_t bytes, cudaMemcpyKind kind),
           run_of(target, source, bytes, kind))

BOTH_FORMS(cudaMemcpyPeer,
           (void* target, int /*target_device*/, const void* source, int /*source_device*/,
            size_t bytes),
           run_of(target, source, bytes, cudaMemcpyDeviceToDevice))

BOTH_FORMS(cudaMemcpy2D,
           (void* target, size_t target_pitch, const void* source, size_t source_pitch,
            size_t width, size_t height, cudaMemcpyKind kind),
           Copy{{target, target_pitch}, {source, source_pitch}, {width, height, 1}, kind})

BOTH_FORMS(cudaMemcpy3D, (const cudaMemcpy3DParms* copy), copy_of(*copy))

BOTH_FORMS(cudaMemcpyToArray,
           (cudaArray_t target, size_t x, size_t y, const void* source, size_t bytes,
            cudaMemcpyKind kind),
           run_of(address_in(target, x, y), source, bytes, kind))

BOTH_FORMS(cudaMemcpyFromArray,
           (void* target, cudaArray_const_t source, size_t x, size_t y, size_t bytes,
            cudaMemcpyKind kind),
           run_of(target, address_in(source, x, y), bytes, kind))

BOTH_FORMS(cudaMemcpy2DToArray,
           (cudaArray_t target, size_t x, size_t y, const void* source, size_t pitch, size_t width,
            size_t height, cudaMemcpyKind kind),
           Copy{place_in(target, {x, y, 0}, {width, height, 1}), {source, pitch},
                {width, height, 1}, kind})

BOTH_FORMS(cudaMemcpy2DFromArray,
           (void* target, size_t pitch, cudaArray_const_t source, size_t x, size_t y, size_t width,
            size_t height, cudaMemcpyKind kind),
           Copy{{target, pitch}, place_in(source, {x, y, 0}, {width, height, 1}),
                {width, height, 1}, kind})

BOTH_FORMS(cudaMemcpyToSymbol,
           (const void* symbol, const void* source, size_t bytes, size_t offset,
            cudaMemcpyKind kind),
           run_of(address_in_symbol(symbol, offset, bytes), source, bytes, kind))

BOTH_FORMS(cudaMemcpyFromSymbol,
           (void* target, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind),
           run_of(target, address_in_symbol(symbol, offset, bytes), bytes, kind))

BOTH_FORMS(cudaMemset, (void* target, int value, size_t bytes),
           Fill{{target, bytes}, {bytes, 1, 1}, static_cast<unsigned>(value)})

BOTH_FORMS(cudaMemset2D, (void* target, size_t pitch, int value, size_t width, size_t height),
           Fill{{target, pitch}, {width, height, 1}, static_cast<unsigned>(value)})

BOTH_FORMS(cudaMemset3D, (cudaPitchedPtr target, int value, cudaExtent extent),
           Fill{place_in(target, {}, extent), extent, static_cast<unsigned>(value)})
// clang-format on

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t target, size_t target_x, size_t target_y,
                                     cudaArray_const_t source, size_t source_x, size_t source_y,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
  return checked_call(__func__, [&] {
    const cudaExtent box{width, height, 1};
    const Copy copy{place_in(target, {target_x, target_y, 0}, box),
                    place_in(source, {source_x, source_y, 0}, box), box, kind};
    return queue("cudaMemcpy2DArrayToArray", copy, Queue());
  });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return checked_call(__func__, [&] { *pointer = address_in_symbol(symbol, 0, 0); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return checked_call(__func__,
                      [&] { *bytes = find_buffer(address_in_symbol(symbol, 0, 0))->size; });
}
