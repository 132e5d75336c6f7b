// The functions that g++'s instrumentation calls, and checking versions of the C library's that
// take pointers, under the names that driver/join.cpp gives them.
#include <fmt/format.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "emulator/checks/access.hpp"
#include "emulator/checks/handover.hpp"
#include "emulator/checks/locks.hpp"
#include "emulator/include/emulated/atomics.hpp"
#include "emulator/include/emulated/loads.hpp"
#include "emulator/runtime/variation.hpp"

#define CALLER __builtin_return_address(0)

namespace kassay::emulator {
namespace {

void check_range(const void* address, std::size_t size, Use use, const void* site) {
  if (size != 0) check_access(address, size, use, site);
}

template <class T>
T* written(T* address, const void* site) {
  check_range(static_cast<const void*>(address), sizeof(T), Use::write, site);
  return address;
}

void fail(const Fault& fault) {
  if (running.on_device()) stop_launch(fault);
  if (sticky_error() == cudaSuccess) report(fault, "host code", current_trace());
}

// The records that the checks of -fsanitize pass to their handlers.
struct CheckedType {
  std::uint16_t kind, info;
  char name[1];

  int bits() const { return 1 << (info >> 1); }

  /// An integer of this type, from the register in which it was passed.
  std::int64_t extend(std::uintptr_t value) const {
    const int unused_bits = 64 - bits();
    const bool is_signed = (info & 1) != 0;
    return is_signed ? static_cast<std::int64_t>(value << unused_bits) >> unused_bits : value;
  }
};
struct CheckedPlace {
  const char* file;
  std::uint32_t line, column;
};
struct BoundsCheck {
  CheckedPlace place;
  const CheckedType *array, *index;
};
struct OverflowCheck {
  CheckedPlace place;
  const CheckedType* type;
};
struct AlignmentCheck {
  CheckedPlace place;
  const CheckedType* type;
  std::uint8_t log_alignment;
};

[[gnu::noinline]] void fail_alignment(const void* address, std::size_t alignment) {
  const Buffer* const buffer = find_buffer(address);
  const std::string where =
      buffer == nullptr
          ? fmt::format("{}", address)
          : fmt::format("offset {} of '{}'", buffer->offset_of(address), buffer->name);
  fail({Kind::misaligned_access, fmt::format("{} is not aligned to {} bytes", where, alignment)});
}

void fail_overflow(const CheckedType& type, std::uintptr_t left, char operation,
                   std::uintptr_t right) {
  // Values that nothing uses may overflow: those of surplus lanes, and those never written.
  if (!running.on_device() || running.has_shuffled || tolerates_uninitialised_reads) return;
  // A type wider than a register is passed by address.
  const std::string sum =
      type.bits() > 64 ? "the result"
                       : fmt::format("{} {} {}", type.extend(left), operation, type.extend(right));
  stop_launch({Kind::signed_overflow, fmt::format("{} does not fit in {}", sum, +type.name)});
}

void check_alignment(const void* address, std::size_t size) {
  if (reinterpret_cast<std::uintptr_t>(address) % size != 0) fail_alignment(address, size);
}

std::uint64_t bits_at(const void* address, std::size_t size) {
  if (size == 8) return *static_cast<const std::uint64_t*>(address);
  if (size == 4) return *static_cast<const std::uint32_t*>(address);
  return *static_cast<const std::uint16_t*>(address);
}

}  // namespace

std::uint64_t begin_atomic(const void* address, std::size_t size, Atomic kind, Scope scope) {
  check_alignment(address, size);
  if (kind == Atomic::exchange && running.on_device()) mark_initialised(address, size);
  if (kind == Atomic::compare && running.on_device()) note_guess(address, size);
  if (scope == Scope::block) {
    check_access(address, size, Use::block_atomic, CALLER);
  } else {
    check_access(address, size, Use::atomic, CALLER);
  }
  return bits_at(address, size);
}

void end_atomic(void* address, std::size_t size, Atomic kind, std::uint64_t bits) {
  const bool exchanges = kind != Atomic::update && bits != bits_at(address, size);
  const Epoch locked_at = exchanges ? note_exchange(address, bits_at(address, size), bits) : 0;
  if (size == 8) *static_cast<std::uint64_t*>(address) = bits;
  if (size == 4) *static_cast<std::uint32_t*>(address) = bits;
  if (size == 2) *static_cast<std::uint16_t*>(address) = bits;
  if (!launch_has_fenced || !running.on_device()) return;
  see_flag(address);
  if (kind != Atomic::compare || exchanges) raise_flag(address, locked_at);
}

void load_past_cache(void* value, const void* address, std::size_t size) {
  check_alignment(address, size);
  check_volatile_access(address, size, Use::read, CALLER);
  std::memcpy(value, address, size);
}

extern "C" {

#define ACCESS_HOOKS(size)                                      \
  void kassay_device_tsan_read##size(void* address) {           \
    check_access(address, size, Use::read, CALLER);             \
  }                                                             \
  void kassay_device_tsan_write##size(void* address) {          \
    check_access(address, size, Use::write, CALLER);            \
  }                                                             \
  void kassay_device_tsan_volatile_read##size(void* address) {  \
    check_volatile_access(address, size, Use::read, CALLER);    \
  }                                                             \
  void kassay_device_tsan_volatile_write##size(void* address) { \
    check_volatile_access(address, size, Use::write, CALLER);   \
  }

ACCESS_HOOKS(1)
ACCESS_HOOKS(2)
ACCESS_HOOKS(4)
ACCESS_HOOKS(8)
ACCESS_HOOKS(16)

void kassay_device_tsan_read_range(void* address, std::size_t size) {
  check_range(address, size, Use::read, CALLER);
}
void kassay_device_tsan_write_range(void* address, std::size_t size) {
  check_range(address, size, Use::write, CALLER);
}
void kassay_device_tsan_vptr_update(void** address, void* /*table*/) { written(address, CALLER); }

void kassay_device_ubsan_handle_out_of_bounds(const BoundsCheck* check, std::uintptr_t index) {
  fail({Kind::overrun, fmt::format("index {} is outside an array of type {}",
                                   check->index->extend(index), +check->array->name)});
}

void kassay_device_ubsan_handle_type_mismatch_v1(const AlignmentCheck* check, const void* address) {
  fail_alignment(address, std::size_t{1} << check->log_alignment);
}

#define OVERFLOW_HOOK(name, operation)                                                           \
  void kassay_device_ubsan_handle_##name##_overflow(const OverflowCheck* check,                  \
                                                    std::uintptr_t left, std::uintptr_t right) { \
    fail_overflow(*check->type, left, operation, right);                                         \
  }

OVERFLOW_HOOK(add, '+')
OVERFLOW_HOOK(sub, '-')
OVERFLOW_HOOK(mul, '*')
OVERFLOW_HOOK(divrem, '/')

void kassay_device_ubsan_handle_negate_overflow(const OverflowCheck* check, std::uintptr_t value) {
  fail_overflow(*check->type, 0, '-', value);
}

[[noreturn]] void kassay_device_assert_fail(const char* condition, const char* file, unsigned line,
                                            const char* /*function*/) {
  if (running.on_device()) stop_launch({Kind::failed_assertion, condition});
  std::fprintf(stderr, "%s:%u: assertion `%s' failed\n", file, line, condition);
  std::abort();
}

void* kassay_device_memmove(void* target, const void* source, std::size_t size) {
  check_range(source, size, Use::read, CALLER);
  check_range(target, size, Use::write, CALLER);
  return std::memmove(target, source, size);
}
[[gnu::alias("kassay_device_memmove")]] void* kassay_device_memcpy(void*, const void*, std::size_t);

void* kassay_device_memset(void* target, int value, std::size_t size) {
  check_range(target, size, Use::write, CALLER);
  return std::memset(target, value, size);
}

int kassay_device_memcmp(const void* left, const void* right, std::size_t size) {
  check_range(left, size, Use::read, CALLER);
  check_range(right, size, Use::read, CALLER);
  return std::memcmp(left, right, size);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define MATHS_HOOKS(T, suffix)                                                                 \
  void kassay_device_sincos##suffix(T x, T* sine, T* cosine) {                                 \
    sincos##suffix(x, written(sine, CALLER), written(cosine, CALLER));                         \
  }                                                                                            \
  T kassay_device_modf##suffix(T x, T* whole) { return std::modf(x, written(whole, CALLER)); } \
  T kassay_device_frexp##suffix(T x, int* exponent) {                                          \
    return std::frexp(x, written(exponent, CALLER));                                           \
  }                                                                                            \
  T kassay_device_remquo##suffix(T x, T y, int* quotient) {                                    \
    return std::remquo(x, y, written(quotient, CALLER));                                       \
  }
// NOLINTEND(bugprone-macro-parentheses)

MATHS_HOOKS(double, )
MATHS_HOOKS(float, f)

long kassay_device_clock() { return clock64(); }

void* kassay_device_malloc(std::size_t bytes) {
  Buffer* const buffer = heap.allocate(bytes);
  if (buffer == nullptr) return nullptr;
  buffer->origin = CallStack::current();
  return reinterpret_cast<void*>(buffer->start);
}
[[gnu::alias("kassay_device_malloc")]] void* kassay_device_Znwm(std::size_t);
[[gnu::alias("kassay_device_malloc")]] void* kassay_device_Znam(std::size_t);

void kassay_device_free(void* pointer) {
  if (pointer == nullptr) return;
  Buffer* const buffer = heap.find(pointer);
  if (buffer == nullptr || buffer->offset_of(pointer) != 0) {
    return fail({Kind::invalid_call, fmt::format("{} is not the start of an allocation", pointer)});
  }
  if (buffer->freed)
    return fail({Kind::use_after_free, "buffer '" + buffer->name + "' is freed twice"});
  heap.release(*buffer);
}
[[gnu::alias("kassay_device_free")]] void kassay_device_ZdlPv(void*);
[[gnu::alias("kassay_device_free")]] void kassay_device_ZdaPv(void*);
[[gnu::alias("kassay_device_free")]] void kassay_device_ZdlPvm(void*);
[[gnu::alias("kassay_device_free")]] void kassay_device_ZdaPvm(void*);

}  // extern "C"
}  // namespace kassay::emulator

void __trap() { kassay::emulator::kassay_device_assert_fail("__trap", "host code", 0, ""); }
