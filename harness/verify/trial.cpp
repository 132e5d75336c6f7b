#include "harness/verify/trial.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kassay {
namespace {

/// Holds a whole surplus block of complex values.
constexpr std::size_t guard_band = 1024 * sizeof(Complex);

/// Unlike a NaN, a guard of this small number changes when a kernel adds to it.
constexpr unsigned char guard_byte = 0xA5;

}  // namespace

Trial::Trial(const Case& problem, const Variant& variant, const Config& config,
             std::shared_ptr<Context> context)
    : problem_(problem),
      variant_(variant),
      device_(device_of(variant.backend)),
      guard_bytes_(variant.backend == Backend::emulated ? 0 : guard_band),
      arguments_(problem.arguments()),
      stream_(config.has_own_stream ? device_.open_stream() : nullptr),
      context_(std::move(context)) {
  if (variant.backend == Backend::cuda) {
    require_memory(problem.kernel->name + " on the GPU", problem.bytes() + problem.scratch_bytes(),
                   device_.free_bytes());
  }
  context_->stream = stream_.get();
  context_->threads = config.threads.value_or(1);
  for (const auto& [name, value] : config.tuning)
    context_->tune(name, static_cast<int>(std::get<Index>(value)));
  for (const Parameter& parameter : problem.kernel->signature.parameters) {
    if (!parameter.is_view) continue;
    const Array& host =
        (parameter.role == Role::out ? problem.outputs : problem.inputs).at(parameter.name);
    const std::size_t lead = config.is_unaligned ? size_of(host.type()) : 0;
    // Even an empty array gets an address of its own, by which a finding can name it.
    const Device::Memory memory =
        device_.allocate(std::max<std::size_t>(lead + host.bytes() + 2 * guard_bytes_, 1));
    std::byte* data = memory.get() + guard_bytes_ + lead;
    name_buffer(variant.backend, data, parameter.name);
    device_.fill(memory.get(), guard_byte, guard_bytes_);
    device_.fill(data + host.bytes(), guard_byte, guard_bytes_);
    if (parameter.role != Role::out) device_.upload(data, host.data(), host.bytes());
    arguments_.set(parameter, host, data);
    buffers_.push_back({&parameter, &host, memory, data});
  }
  // The emulator poisons new memory itself, and would count a fill as initialising it.
  if (variant.backend != Backend::emulated) poison_outputs();
}

void Trial::run() {
  // The inputs were copied in the default stream.
  if (stream_) device_.synchronize();
  problem_.kernel->run(variant_, arguments_.data(), *context_);
}

void Trial::restore_inputs() {
  for (const Buffer& buffer : buffers_) {
    if (buffer.parameter->role != Role::in_out) continue;
    device_.upload(buffer.data, buffer.host->data(), buffer.host->bytes());
  }
}

void Trial::poison_outputs(unsigned char byte) {
  for (const Buffer& buffer : buffers_) {
    if (buffer.parameter->role != Role::out) continue;
    device_.fill(buffer.data, byte, buffer.host->bytes());
  }
}

void Trial::change_guard_bands() {
  constexpr unsigned char large_number = 0x47;
  for (const Buffer& buffer : buffers_) {
    device_.fill(buffer.memory.get(), large_number, guard_bytes_);
    device_.fill(buffer.data + buffer.host->bytes(), large_number, guard_bytes_);
  }
}

bool Trial::works_in_place() const {
  return std::ranges::any_of(
      buffers_, [](const Buffer& buffer) { return buffer.parameter->role == Role::in_out; });
}

std::vector<std::span<std::byte>> Trial::arrays() const {
  std::vector<std::span<std::byte>> arrays(buffers_.size());
  std::ranges::transform(buffers_, arrays.begin(), [](const Buffer& buffer) {
    return std::span(buffer.data, buffer.host->bytes());
  });
  return arrays;
}

Arrays Trial::outputs() const {
  device_.synchronize();
  Arrays outputs;
  for (const Buffer& buffer : buffers_) {
    if (buffer.parameter->role == Role::in) continue;
    const Array output(buffer.host->type(), buffer.host->shape());
    device_.download(output.data(), buffer.data, output.bytes());
    outputs[buffer.parameter->name] = output;
  }
  return outputs;
}

std::optional<std::string> Trial::damage() const {
  std::vector<unsigned char> band(guard_bytes_);
  for (const Buffer& buffer : buffers_) {
    const std::string& name = buffer.parameter->name;
    for (const bool after : {false, true}) {
      device_.download(band.data(),
                       after ? buffer.data + buffer.host->bytes() : buffer.memory.get(),
                       band.size());
      if (std::ranges::count(band, guard_byte) == std::ssize(band)) continue;
      return fmt::format("the kernel wrote {} of {}", after ? "past the end" : "before the start",
                         name);
    }
    if (buffer.parameter->role != Role::in) continue;
    const Array now(buffer.host->type(), buffer.host->shape());
    device_.download(now.data(), buffer.data, now.bytes());
    if (const auto change = compare(name, now, *buffer.host, nullptr, identical())) {
      return "the kernel changed an input: " + *change;
    }
  }
  return std::nullopt;
}

}  // namespace kassay
