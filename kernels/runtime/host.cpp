// The Device interface on the host.
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <fstream>
#include <new>

#include "kernels/runtime/device.hpp"

namespace kassay {
namespace {

/// The text after `key` and its colon in a file under /proc.
std::string proc_value(const char* path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) return line.substr(line.find(':') + 2);
  }
  return {};
}

std::size_t physical_bytes() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

class HostDevice : public Device {
 public:
  Description describe() override {
    return {proc_value("/proc/cpuinfo", "model name"), "host", physical_bytes()};
  }

  Memory allocate(std::size_t bytes) override {
    // Kernels stride across many rows at once, which small pages make 7 % slower on a whole step.
    constexpr std::size_t cache_line = 64, huge_page = 1 << 21;
    const bool large = bytes >= 2 * huge_page;
    const std::align_val_t alignment{large ? huge_page : cache_line};
    // Arrays that all started on a huge page would share their cache sets, element for element.
    static std::atomic<std::size_t> arrays = 0;
    const std::size_t stagger = large ? arrays++ % 16 * (4096 + 4 * cache_line) : 0;
    void* data = ::operator new(stagger + bytes, alignment);
    if (large) madvise(data, stagger + bytes, MADV_HUGEPAGE);
    return {static_cast<std::byte*>(data) + stagger,
            [data, alignment](void* /*start*/) { ::operator delete(data, alignment); }};
  }
  Memory allocate_pinned(std::size_t bytes) override { return allocate(bytes); }
  std::size_t free_bytes() override { return free_host_bytes(); }

  void upload(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }
  void download(void* to, const void* from, std::size_t bytes) override { upload(to, from, bytes); }
  void fill(void* to, unsigned char byte, std::size_t bytes) override {
    if (bytes > 0) std::memset(to, byte, bytes);
  }
  void synchronize() override {}

  void mark() override { marks_.push_back(std::chrono::steady_clock::now()); }
  std::vector<double> take_intervals() override {
    std::vector<double> seconds;
    for (std::size_t i = 1; i < marks_.size(); ++i) {
      seconds.push_back(std::chrono::duration<double>(marks_[i] - marks_[i - 1]).count());
    }
    marks_.clear();
    return seconds;
  }

 private:
  std::vector<std::chrono::steady_clock::time_point> marks_;
};

}  // namespace

std::unique_ptr<Device> open_host() { return std::make_unique<HostDevice>(); }

std::size_t free_host_bytes() {
  std::size_t bytes = 1024 * std::stoull(proc_value("/proc/meminfo", "MemAvailable"));
  // Containers and batch systems limit a job through its control group.
  if (std::size_t limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) {
    bytes = std::min(bytes, limit);
  }
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min<std::size_t>(bytes, address_space.rlim_cur);
}

}  // namespace kassay
