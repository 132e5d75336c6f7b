// A case, copied to a back end's memory so that its kernel can run there.
#pragma once

#include <span>

#include "harness/core/case.hpp"
#include "harness/verify/config.hpp"
#include "harness/verify/mismatch.hpp"

namespace kassay {

/// Outputs start poisoned. Arrays lie between guard bands, except on the emulator, which reports
/// an overrun itself.
class Trial {
 public:
  Trial(const Case& problem, const Variant& variant, const Config& config,
        std::shared_ptr<Context> context = std::make_shared<Context>());

  /// Queues the kernel.
  void run();

  /// Puts back what the kernel changes in place.
  void restore_inputs();
  void poison_outputs(unsigned char byte = poison_byte);
  /// Shows whether the kernel reads them. `damage` is then of no use.
  void change_guard_bands();

  Arrays outputs() const;

  /// Says what was written that should not have been: an input or a guard band.
  std::optional<std::string> damage() const;

  Device& device() const { return device_; }
  const Variant& variant() const { return variant_; }
  int threads() const { return context_->threads; }

  /// Whether a run changes its own input, so that the next needs `restore_inputs`.
  bool works_in_place() const;
  /// The device memory of every array.
  std::vector<std::span<std::byte>> arrays() const;

 private:
  struct Buffer {
    const Parameter* parameter;
    const Array* host;
    Device::Memory memory;
    std::byte* data;
  };

  const Case& problem_;
  const Variant& variant_;
  Device& device_;
  std::size_t guard_bytes_;
  std::vector<Buffer> buffers_;
  ArgumentStruct arguments_;
  std::shared_ptr<void> stream_;
  std::shared_ptr<Context> context_;
};

}  // namespace kassay
