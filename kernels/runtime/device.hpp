// Memory and time on whatever runs the kernels: the host, a GPU or the emulator.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace kassay {

/// Copies and fills are ordered with kernels on the default stream.
class Device {
 public:
  virtual ~Device() = default;

  struct Description {
    std::string name, id;
    std::size_t total_bytes;
  };
  virtual Description describe() = 0;

  using Memory = std::shared_ptr<std::byte>;
  virtual Memory allocate(std::size_t bytes) = 0;
  /// Host memory that the device can copy at full speed.
  virtual Memory allocate_pinned(std::size_t bytes) = 0;
  virtual std::size_t free_bytes() = 0;

  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  virtual void fill(void* to, unsigned char byte, std::size_t bytes) = 0;
  virtual void synchronize() = 0;

  /// A cudaStream_t that the default stream does not wait for, nor it for that. The host has none.
  virtual std::shared_ptr<void> open_stream() { return nullptr; }

  /// Notes the time at which the work queued so far ends.
  virtual void mark() = 0;
  /// Waits for the marks, forgets them, and gives the seconds from each to the next.
  virtual std::vector<double> take_intervals() = 0;
};

std::unique_ptr<Device> open_host();

/// What the host can still allocate without swapping, within the process's own limits.
std::size_t free_host_bytes();

struct GpuSurvey {
  int count = 0;
  std::string why_none;
  int driver_version = 0, runtime_version = 0;  ///< 1000 major + 10 minor
};

namespace cuda {
GpuSurvey survey_gpus();
/// Makes this GPU the calling thread's current one.
std::unique_ptr<Device> open_gpu(int ordinal);
}  // namespace cuda

}  // namespace kassay
