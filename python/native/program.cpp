// What python/kassay/_native.py calls to run a program's kernels, beside CUDA's runtime API.
#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "emulator/api/call.hpp"
#include "emulator/api/launch.hpp"
#include "emulator/memory/variables.hpp"
#include "emulator/program/reporter.hpp"
#include "emulator/runtime/limits.hpp"
#include "python/native/nvvm/functions.hpp"

namespace kassay::emulator {

using namespace python;

extern "C" {

/// Null if the emulator lacks it.
const void* kassay_find_device_function(const char* name) {
  static const Functions functions = [] {
    Functions all;
    for (const auto add : {add_accesses, add_halves, add_libdevice, add_threads}) add(all);
    return all;
  }();
  return functions.find(name);
}

/// The frames are innermost first.
CallSite kassay_add_site(int frames, const char* const* files, const int* lines,
                         std::size_t alignment) {
  Trace trace;
  for (int i = 0; i < frames; ++i) trace.push_back({files[i], lines[i]});
  const std::lock_guard lock(emulator_mutex);
  return &add_foreign_site(std::move(trace), alignment);
}

void kassay_set_caller(CallSite site) { foreign_caller = site; }

void kassay_accept(const char* kind, const char* file, int line) {
  const std::lock_guard lock(emulator_mutex);
  accept_comment(kind, file, line);
}

const Kernel* kassay_add_kernel(const char* name) {
  return new Kernel{.name = strdup(name), .max_threads = max_threads_per_block};
}

/// Gives its home. With no bytes, it is the block's dynamic shared memory.
void* kassay_add_shared(const char* name, std::size_t bytes) {
  if (bytes == 0) return dynamic_shared_storage + shared_margin;
  constexpr std::align_val_t alignment{1024};
  char* const data = new (alignment) char[bytes + 2 * shared_margin] + shared_margin;
  const std::lock_guard lock(emulator_mutex);
  register_variable(Space::shared, name, data, bytes);
  return data;
}

void kassay_add_variable(const char* name, void* data, std::size_t bytes, bool is_constant) {
  const std::lock_guard lock(emulator_mutex);
  register_variable(is_constant ? Space::constant : Space::global, name, data, bytes);
}

bool kassay_fuses(const Kernel* kernel) { return fuses(*kernel); }

/// `shape` is the grid's and then the block's.
cudaError_t kassay_launch(const Kernel* kernel, void (*run)(), const unsigned* shape,
                          std::size_t shared_bytes, cudaStream_t stream, bool is_cooperative,
                          const void* values, std::size_t bytes) {
  const Configuration configuration{.grid = {shape[0], shape[1], shape[2]},
                                    .block = {shape[3], shape[4], shape[5]},
                                    .shared_bytes = shared_bytes,
                                    .is_cooperative = is_cooperative};
  const std::string name = std::string("kernel ") + kernel->name;
  return checked_call(name.c_str(), [&] {
    if (bytes > sizeof(Arguments)) throw Fault{Kind::illegal_launch, "its arguments exceed 32 KiB"};
    submit(stream, task_of(*kernel, {run, values, bytes}, configuration));
  });
}

int kassay_resident_blocks(int threads, std::size_t shared_bytes) {
  return blocks_per_multiprocessor(threads, shared_bytes);
}

/// Of the allocation that holds the address. False if there is none.
bool kassay_find_range(const void* address, std::uintptr_t* start, std::size_t* bytes) {
  const std::lock_guard lock(emulator_mutex);
  const Buffer* const buffer = find_buffer(address);
  if (buffer == nullptr || !buffer->holds(buffer->offset_of(address), 0)) return false;
  *start = buffer->start;
  *bytes = buffer->size;
  return true;
}

/// A finding, so that a program which catches the exception still fails.
void kassay_note_unsupported(const char* what) {
  const std::lock_guard lock(emulator_mutex);
  report(unsupported(what), "host code", current_trace());
}

void kassay_leave_verdict() { leave_verdict_to_program(); }

void kassay_share_verdict(int file, bool is_child) { share_verdict(file, is_child); }

/// Describes those since the last call.
const char* kassay_new_findings() {
  static std::size_t described = 0;
  static std::string text;
  const std::lock_guard lock(emulator_mutex);
  text.clear();
  for (; described < findings().size(); ++described) {
    const Finding& finding = findings()[described];
    text += fmt::format("{}:{}: {}\n", finding.file, finding.line, describe(finding));
  }
  forget_places();
  return text.c_str();
}

}  // extern "C"

}  // namespace kassay::emulator
