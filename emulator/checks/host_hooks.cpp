// The functions that g++'s instrumentation of host code calls, under the names that
// driver/join.cpp gives them.
#include <cstdint>
#include <cstring>

#include "emulator/checks/host_access.hpp"

#define CALLER __builtin_return_address(0)

namespace kassay::emulator {

extern "C" {

// A volatile access is how the host and a running kernel signal to each other.
#define ACCESS_HOOKS(size)                                    \
  void kassay_host_tsan_read##size(void* address) {           \
    check_host_access(address, size, Use::read, CALLER);      \
  }                                                           \
  void kassay_host_tsan_write##size(void* address) {          \
    check_host_access(address, size, Use::write, CALLER);     \
  }                                                           \
  void kassay_host_tsan_volatile_read##size(void* address) {  \
    check_host_access(address, size, Use::poll, CALLER);      \
  }                                                           \
  void kassay_host_tsan_volatile_write##size(void* address) { \
    check_host_access(address, size, Use::signal, CALLER);    \
  }

ACCESS_HOOKS(1)
ACCESS_HOOKS(2)
ACCESS_HOOKS(4)
ACCESS_HOOKS(8)
ACCESS_HOOKS(16)

void kassay_host_tsan_read_range(const void* address, std::size_t size) {
  check_host_access(address, size, Use::read, CALLER);
}
void kassay_host_tsan_write_range(void* address, std::size_t size) {
  check_host_access(address, size, Use::write, CALLER);
}
void kassay_host_tsan_vptr_update(void** address, void* /*table*/) {
  check_host_access(static_cast<void*>(address), sizeof *address, Use::write, CALLER);
}

void* kassay_host_memmove(void* target, const void* source, std::size_t size) {
  check_host_access(source, size, Use::read, CALLER);
  check_host_access(target, size, Use::write, CALLER);
  return std::memmove(target, source, size);
}
[[gnu::alias("kassay_host_memmove")]] void* kassay_host_memcpy(void*, const void*, std::size_t);

void* kassay_host_memset(void* target, int value, std::size_t size) {
  check_host_access(target, size, Use::write, CALLER);
  return std::memset(target, value, size);
}

int kassay_host_memcmp(const void* left, const void* right, std::size_t size) {
  check_host_access(left, size, Use::read, CALLER);
  check_host_access(right, size, Use::read, CALLER);
  return std::memcmp(left, right, size);
}

void kassay_tsan_init() {}
void kassay_tsan_atomic_thread_fence(int) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void kassay_tsan_atomic_signal_fence(int) {}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define HOST_UPDATE(bits, T, name, builtin)                       \
  T kassay_tsan_atomic##bits##_##name(T* address, T value, int) { \
    return builtin(address, value, __ATOMIC_SEQ_CST);             \
  }
#define HOST_COMPARE(bits, T, name)                                                       \
  bool kassay_tsan_atomic##bits##_##name(T* address, T* expected, T value, int, int) {    \
    return __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST, \
                                       __ATOMIC_SEQ_CST);                                 \
  }
#define HOST_ATOMICS(bits, T)                                       \
  T kassay_tsan_atomic##bits##_load(const T* address, int) {        \
    return __atomic_load_n(address, __ATOMIC_SEQ_CST);              \
  }                                                                 \
  void kassay_tsan_atomic##bits##_store(T* address, T value, int) { \
    __atomic_store_n(address, value, __ATOMIC_SEQ_CST);             \
  }                                                                 \
  HOST_UPDATE(bits, T, exchange, __atomic_exchange_n)               \
  HOST_UPDATE(bits, T, fetch_add, __atomic_fetch_add)               \
  HOST_UPDATE(bits, T, fetch_sub, __atomic_fetch_sub)               \
  HOST_UPDATE(bits, T, fetch_and, __atomic_fetch_and)               \
  HOST_UPDATE(bits, T, fetch_or, __atomic_fetch_or)                 \
  HOST_UPDATE(bits, T, fetch_xor, __atomic_fetch_xor)               \
  HOST_UPDATE(bits, T, fetch_nand, __atomic_fetch_nand)             \
  HOST_COMPARE(bits, T, compare_exchange_strong)                    \
  HOST_COMPARE(bits, T, compare_exchange_weak)
// NOLINTEND(bugprone-macro-parentheses)

HOST_ATOMICS(8, std::uint8_t)
HOST_ATOMICS(16, std::uint16_t)
HOST_ATOMICS(32, std::uint32_t)
HOST_ATOMICS(64, std::uint64_t)

}  // extern "C"
}  // namespace kassay::emulator
