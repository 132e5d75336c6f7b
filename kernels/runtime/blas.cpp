// OpenBLAS maps a large buffer for each thread, the first ones while it is loaded, before main.
// Where a limit such as `ulimit -v` forbids one, it tries again for ever. This file stands in front
// of its allocator, and finds out first whether there is room.
#include "kernels/runtime/blas.hpp"

#include <dlfcn.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <new>

namespace {

/// Its BUFFER_SIZE on x86-64, with the pages that it adds. Other processors have smaller ones.
constexpr std::size_t buffer_bytes = 129 << 20;

std::mutex buffers_mutex;
/// A buffer that is freed stays mapped, and is used again.
std::int64_t buffers_in_use = 0, buffers_mapped = 0;

bool has_room_for(std::int64_t buffers) {
  if (buffers <= buffers_mapped) return true;
  // One more leaves room for threads' stacks, the lack of which ends the program with status 1.
  const std::size_t bytes = (buffers - buffers_mapped + 1) * buffer_bytes;
  void* const trial = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

template <class Function>
Function* in_openblas(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

extern "C" void* blas_memory_alloc(int position) {
  static auto* const allocate = in_openblas<void*(int)>("blas_memory_alloc");
  const std::scoped_lock lock(buffers_mutex);
  if (!has_room_for(++buffers_in_use)) {
    // Its callers check no result, and may be running before main.
    std::fputs(
        "kassay: out of memory: OpenBLAS needs 128 MiB of address space for each thread; raise "
        "`ulimit -v`, or lower OMP_NUM_THREADS\n",
        stderr);
    std::_Exit(4);
  }
  buffers_mapped = std::max(buffers_mapped, buffers_in_use);
  return allocate(position);
}

extern "C" void blas_memory_free(void* buffer) {
  static auto* const release = in_openblas<void(void*)>("blas_memory_free");
  const std::scoped_lock lock(buffers_mutex);
  --buffers_in_use;
  release(buffer);
}

namespace kassay::cpu {
namespace {

/// A caller needs a buffer besides those of OpenBLAS's own threads. It is mapped at the start, so
/// that the lack of it cannot end a check, which would seem to be the kernel's fault.
[[gnu::constructor]] void map_callers_buffer() { blas_memory_free(blas_memory_alloc(0)); }

}  // namespace

SerialBlas::SerialBlas(std::int64_t callers) {
  // OpenBLAS keeps one buffer for itself.
  if (const std::scoped_lock lock(buffers_mutex); !has_room_for(callers + 1))
    throw std::bad_alloc();
  openblas_set_num_threads(1);
}

}  // namespace kassay::cpu
