// The functions that g++'s instrumentation calls, and checking versions of the C library's that
// take pointers, under the names that driver/join.cpp gives them.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "emulator/checks/access.hpp"
#include "emulator/checks/handover.hpp"
#include "emulator/checks/locks.hpp"
#include "emulator/checks/peephole.hpp"
#include "emulator/checks/races.hpp"
#include "emulator/include/emulated/atomics.hpp"
#include "emulator/include/emulated/cooperation.hpp"
#include "emulator/include/emulated/loads.hpp"
#include "emulator/memory/heap.hpp"
#include "emulator/runtime/spins.hpp"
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
struct CastCheck {
  CheckedPlace place;
  const CheckedType *from, *to;
};
struct AlignmentCheck {
  CheckedPlace place;
  const CheckedType* type;
  std::uint8_t log_alignment;
};

[[gnu::noinline]] void fail_alignment(const void* address, std::size_t alignment,
                                      const void* site) {
  if (!running.on_device()) return;
  end_thread_at(Kind::misaligned_access, site, [&] {
    const Buffer* const buffer = find_buffer(address);
    const std::string where =
        buffer == nullptr
            ? fmt::format("{}", address)
            : fmt::format("offset {} of '{}'", buffer->offset_of(address), buffer->name);
    return fmt::format("{} is not aligned to {} bytes", where, alignment);
  });
}

void fail_overflow(const CheckedType& type, std::uintptr_t left, char operation,
                   std::uintptr_t right, const void* site) {
  // Values that nothing uses may overflow: those of surplus lanes, and those never written.
  if (!running.on_device() || running.has_shuffled || tolerates_undefined_values) return;
  go_on_after(Kind::signed_overflow, site, [&] {
    // A type wider than a register is passed by address.
    const std::string sum = type.bits() > 64 ? "the result"
                                             : fmt::format("{} {} {}", type.extend(left), operation,
                                                           type.extend(right));
    return fmt::format("{} does not fit in {}", sum, +type.name);
  });
}

std::uint64_t bits_at(const void* address, std::size_t size) {
  if (size == 8) return *static_cast<const std::uint64_t*>(address);
  if (size == 4) return *static_cast<const std::uint32_t*>(address);
  return *static_cast<const std::uint16_t*>(address);
}

}  // namespace

void check_alignment(const void* address, std::size_t size, const void* site) {
  if ((reinterpret_cast<std::uintptr_t>(address) & (size - 1)) != 0)
    fail_alignment(address, size, site);
}

/// For emulated/saturation.hpp.
void substitute_for_unsigned(const void* record, unsigned long value, double* substitution) {
  const auto& [place, from, to] = *static_cast<const CastCheck*>(record);
  const int from_bits = from->info;
  if ((to->info & 1) != 0 || from_bits > 64) return;
  const double real = from_bits == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(value))
                                      : std::bit_cast<double>(value);
  // A narrower type gets the low bits of an unsigned int, and the widest saturates upwards already.
  const double most = to->bits() == 64 ? HUGE_VAL : 0x1p32 - 1;
  const double for_nan = to->bits() == 64 ? real : from_bits == 32 ? 0 : 0x1p31;
  const double nearest = std::isnan(real) ? for_nan : std::clamp(real, 0.0, most);
  substitution[0] = real;
  substitution[2] = std::bit_cast<double>(to_bits(real) ^ to_bits(nearest));
}

std::uint64_t check_atomic(const void* address, std::size_t size, Atomic kind, Scope scope,
                           const void* site) {
  if (!running.on_device()) return bits_at(address, size);
  pause_if_idle(site, address);
  check_alignment(address, size, site);
  if (kind == Atomic::exchange) mark_initialised(address, size);
  if (kind == Atomic::compare) note_guess(address, size);
  if (scope == Scope::device && size == 4) {
    check_quickly<4, Use::atomic>(address, site);
  } else if (scope == Scope::device && size == 8) {
    check_quickly<8, Use::atomic>(address, site);
  } else {
    check_access(address, size, scope == Scope::block ? Use::block_atomic : Use::atomic, site);
  }
  return bits_at(address, size);
}

std::uint64_t begin_atomic(const void* address, std::size_t size, Atomic kind, Scope scope) {
  return check_atomic(address, size, kind, scope, CALLER);
}

void end_atomic(void* address, std::size_t size, Atomic kind, std::uint64_t bits) {
  const bool changes = bits != bits_at(address, size),
             exchanges = changes && kind != Atomic::update;
  if (running.on_device()) changes ? note_change() : note_poll(address, size);
  const Epoch locked_at = exchanges ? note_exchange(address, bits_at(address, size), bits) : 0;
  if (size == 8) *static_cast<std::uint64_t*>(address) = bits;
  if (size == 4) *static_cast<std::uint32_t*>(address) = bits;
  if (size == 2) *static_cast<std::uint16_t*>(address) = bits;
  if (!launch_has_fenced || !running.on_device()) return;
  see_flag(address);
  if (kind != Atomic::compare || exchanges) raise_flag(address, locked_at);
}

void load_past_cache(void* value, const void* address, std::size_t size) {
  pause_if_idle(CALLER, address);
  check_alignment(address, size, CALLER);
  check_volatile_access(address, size, Use::read, CALLER);
  std::memcpy(value, address, size);
}

void store_past_cache(void* address, const void* value, std::size_t size, Scope scope) {
  check_alignment(address, size, CALLER);
  mark_initialised(address, size);
  check_access(address, size, scope == Scope::block ? Use::block_atomic : Use::atomic, CALLER);
  std::memcpy(address, value, size);
  ++running.stores[0];
  if (launch_has_fenced) raise_flag(address, note_signal(address));
}

extern "C" {

#define ACCESS_HOOKS(size)                                      \
  void kassay_device_tsan_read##size(void* address) {           \
    check_quickly<size, Use::read>(address, CALLER);            \
  }                                                             \
  void kassay_device_tsan_write##size(void* address) {          \
    check_quickly<size, Use::write>(address, CALLER);           \
  }                                                             \
  void kassay_device_tsan_volatile_read##size(void* address) {  \
    pause_if_idle(CALLER, address);                             \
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
  if (!running.on_device()) return;
  // The array may be on the stack, where an overrun would do harm.
  end_thread_at(Kind::overrun, CALLER, [&] {
    return fmt::format("index {} is outside an array of type {}", check->index->extend(index),
                       +check->array->name);
  });
}

void kassay_device_ubsan_handle_type_mismatch_v1(const AlignmentCheck* check, const void* address) {
  // No access is wider, and CUB has storage that is less aligned than its type asks.
  constexpr std::size_t widest = 16;
  check_alignment(address, std::min(std::size_t{1} << check->log_alignment, widest), CALLER);
}

#define OVERFLOW_HOOK(name, operation)                                                           \
  void kassay_device_ubsan_handle_##name##_overflow(const OverflowCheck* check,                  \
                                                    std::uintptr_t left, std::uintptr_t right) { \
    fail_overflow(*check->type, left, operation, right, CALLER);                                 \
  }

OVERFLOW_HOOK(add, '+')
OVERFLOW_HOOK(sub, '-')
OVERFLOW_HOOK(mul, '*')

/// A device goes on with some value, but here the division would trap.
void kassay_device_ubsan_handle_divrem_overflow(const OverflowCheck* check, std::uintptr_t left,
                                                std::uintptr_t right) {
  if (!running.on_device()) return;
  const bool is_by_zero = right == 0 || check->type->bits() > 64;
  end_thread_at(is_by_zero ? Kind::division_by_zero : Kind::signed_overflow, CALLER, [&] {
    return is_by_zero ? fmt::format("an integer of type {} is divided by 0", +check->type->name)
                      : fmt::format("{} / -1 does not fit in {}", check->type->extend(left),
                                    +check->type->name);
  });
}

void kassay_device_ubsan_handle_missing_return(const CheckedPlace* /*place*/) {
  refuse("a device function that ends without returning its value");
}

void kassay_device_ubsan_handle_negate_overflow(const OverflowCheck* check, std::uintptr_t value) {
  fail_overflow(*check->type, 0, '-', value, CALLER);
}

[[noreturn]] void kassay_device_assert_fail(const char* condition, const char* file, unsigned line,
                                            const char* /*function*/) {
  if (running.on_device()) {
    if (goes_on_after_findings) late_error = cudaErrorAssert;
    end_thread_at(Kind::failed_assertion, CALLER, [&] { return condition; });
  }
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
    return go_on_after(Kind::invalid_call, CALLER, [&] {
      return fmt::format("{} is not the start of an allocation", pointer);
    });
  }
  if (buffer->freed) {
    return go_on_after(Kind::use_after_free, CALLER,
                       [&] { return "buffer '" + buffer->name + "' is freed twice"; });
  }
  if (has_unconfirmed_store) confirm_store();
  forget_buffers_of_sites();
  heap.release(*buffer);
}
[[gnu::alias("kassay_device_free")]] void kassay_device_ZdlPv(void*);
[[gnu::alias("kassay_device_free")]] void kassay_device_ZdaPv(void*);
[[gnu::alias("kassay_device_free")]] void kassay_device_ZdlPvm(void*);
[[gnu::alias("kassay_device_free")]] void kassay_device_ZdaPvm(void*);

}  // extern "C"
}  // namespace kassay::emulator

void __trap() { kassay::emulator::kassay_device_assert_fail("__trap", "host code", 0, ""); }
