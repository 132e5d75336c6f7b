#include "emulator/checks/trace.hpp"

#include <backtrace.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <string_view>

#include "emulator/checks/foreign.hpp"

namespace kassay::emulator {
namespace {

constexpr std::size_t max_frames = 12;

/// A program without line tables still gets its findings, only without lines.
void ignore_error(void* /*trace*/, const char* /*message*/, int /*code*/) {}

backtrace_state* line_tables() {
  static backtrace_state* const state = backtrace_create_state(nullptr, 1, ignore_error, nullptr);
  return state;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// The toolkit has the emulator's headers and CCCL's.
constexpr std::string_view toolkit_headers = "/kassay/cuda/include/";

bool is_cccls(std::string_view file) {
  return std::ranges::any_of(
      std::array{"cub/", "cuda/", "nv/", "thrust/"},
      [&](const char* folder) { return contains(file, std::string(toolkit_headers) + folder); });
}

bool is_emulators(std::string_view file) {
  constexpr std::string_view this_file = __FILE__;
  return contains(file, this_file.substr(0, this_file.rfind("checks/"))) ||
         (contains(file, toolkit_headers) && !is_cccls(file));
}

bool is_librarys(std::string_view file) {
  return file.starts_with("/usr/include/") || contains(file, "/include/c++/") || is_cccls(file);
}

/// The C library may have line tables too.
bool is_c_librarys(std::uintptr_t code) {
  Dl_info object = {};
  return dladdr(reinterpret_cast<void*>(code), &object) != 0 &&
         contains(object.dli_fname, "/libc.so");
}

int add_frame(void* data, std::uintptr_t address, const char* path, int line,
              const char* /*function*/) {
  Trace& trace = *static_cast<Trace*>(data);
  if (path == nullptr || is_c_librarys(address)) return 0;
  const std::string file = std::filesystem::path(path).lexically_normal();
  // A library's frames matter only as the place of the fault itself.
  if (!is_emulators(file) && (trace.empty() || !is_librarys(file))) trace.push_back({file, line});
  return trace.size() == max_frames;
}

}  // namespace

Trace current_trace() {
  if (foreign_caller != nullptr) return foreign_caller->trace;
  Trace trace;
  backtrace_full(line_tables(), 0, add_frame, ignore_error, &trace);
  return trace;
}

Trace trace_of(const void* return_address) {
  if (const ForeignSite* const site = as_foreign(return_address)) return site->trace;
  if (return_address == nullptr) return {};
  Trace trace;
  const std::uintptr_t call = reinterpret_cast<std::uintptr_t>(return_address) - 1;
  backtrace_pcinfo(line_tables(), call, add_frame, ignore_error, &trace);
  return trace;
}

std::vector<std::string> cccl_headers_of(const void* return_address) {
  if (as_foreign(return_address) != nullptr) return {};
  std::vector<std::string> headers;
  const auto add_header = [](void* data, std::uintptr_t, const char* path, int, const char*) {
    const std::string_view file = path != nullptr ? path : "";
    // A build may also find CCCL by itself, outside the toolkit.
    for (const std::string_view folder : {"/cub/", "/thrust/"}) {
      const std::size_t at = file.rfind(folder);
      if (at != std::string_view::npos)
        static_cast<decltype(headers)*>(data)->emplace_back(file.substr(at + 1));
    }
    return 0;
  };
  const std::uintptr_t call = reinterpret_cast<std::uintptr_t>(return_address) - 1;
  backtrace_pcinfo(line_tables(), call, add_header, ignore_error, &headers);
  return headers;
}

bool is_in_program(const void* return_address) {
  const Trace trace = trace_of(return_address);
  // A build may also find CCCL by itself, outside the toolkit.
  const auto is_in = [&](const char* folder) { return contains(trace.front().file, folder); };
  return !trace.empty() && !is_librarys(trace.front().file) &&
         std::ranges::none_of(std::array{"/cub/", "/thrust/", "/cuda/std/"}, is_in);
}

CallStack CallStack::current(std::size_t calls) {
  CallStack stack;
  stack.foreign_ = foreign_caller;
  if (foreign_caller != nullptr) return stack;
  stack.limit_ = calls;
  const auto add_call = [](void* data, std::uintptr_t call) -> int {
    CallStack& stack = *static_cast<CallStack*>(data);
    stack.calls_[stack.depth_++] = call;
    return stack.depth_ == stack.limit_;
  };
  backtrace_simple(line_tables(), 1, add_call, ignore_error, &stack);
  return stack;
}

Trace CallStack::trace() const {
  if (foreign_ != nullptr) return trace_of(foreign_);
  Trace trace;
  for (std::size_t i = 0; i < depth_ && trace.size() < max_frames; ++i) {
    backtrace_pcinfo(line_tables(), calls_[i], add_frame, ignore_error, &trace);
  }
  return trace;
}

std::string describe(const Trace& trace) {
  std::string text;
  for (const Frame& frame : trace) {
    text += text.empty() ? "\n    at " : "\n    called from ";
    text += frame.file + ':' + std::to_string(frame.line);
  }
  return text;
}

Frame most_useful(const Trace& trace) {
  const auto frame = std::ranges::find_if(trace, [](const Frame& frame) {
    return !is_librarys(frame.file) && !frame.file.ends_with("kassay/view.hpp");
  });
  return frame != trace.end() ? *frame : trace.empty() ? Frame{"", 0} : trace.front();
}

}  // namespace kassay::emulator
