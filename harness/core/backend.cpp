#include "harness/core/backend.hpp"

#include <omp.h>

#include "harness/core/compiled_kernels.hpp"
#include "harness/support/errors.hpp"
#include "kassay/emulator.hpp"

namespace kassay {
namespace {

int chosen_gpu = 0;

}  // namespace

std::string name_of(Backend backend) {
  constexpr std::array names{"reference", "cuda", "emulated", "cpu"};
  return names.at(static_cast<std::size_t>(backend));
}

const GpuSurvey& gpus() {
  static const GpuSurvey survey = [] {
    const auto ask = on_device<cuda::survey_gpus>();
    return ask ? ask() : GpuSurvey{.why_none = "kassay was built without the CUDA toolkit"};
  }();
  return survey;
}

std::string why_unavailable(Backend backend) {
  return backend == Backend::cuda ? gpus().why_none : "";
}

void require_available(Backend backend) {
  const std::string why = why_unavailable(backend);
  if (!why.empty())
    throw Unavailable("the " + name_of(backend) + " back end is not available: " + why);
}

Backend fastest_backend() { return gpus().count > 0 ? Backend::cuda : Backend::cpu; }

void choose_gpu(int ordinal) { chosen_gpu = ordinal; }

std::unique_ptr<Device> open_device(Backend backend, int ordinal) {
  require_available(backend);
  if (backend == Backend::cuda) return on_device<cuda::open_gpu>()(ordinal);
  if (backend != Backend::emulated) return open_host();
  limit_emulated_blocks();
  return emulated<cuda::open_gpu>()(0);
}

Device& device_of(Backend backend) {
  // Never destroyed, since CUDA may shut down first.
  static std::array<Device*, all_backends.size()> devices{};
  Device*& device = devices.at(static_cast<std::size_t>(backend));
  if (!device) device = open_device(backend, chosen_gpu).release();
  return *device;
}

int default_threads() {
  static const int threads = omp_get_max_threads();
  return threads;
}

void name_buffer(Backend backend, const void* address, const std::string& name) {
  if (backend == Backend::emulated && address) emulator::name_buffer(address, name);
}

void* find_emulated(std::string_view qualified_name) {
  return emulator::find_function(qualified_name);
}

}  // namespace kassay
