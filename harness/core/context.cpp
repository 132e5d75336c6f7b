#include "harness/core/context.hpp"

#include <cblas.h>
#include <fftw3.h>
#include <fmt/format.h>
#include <hdf5.h>
#include <hwy/targets.h>

#include <nlohmann/json.hpp>

#include "harness/core/build_info.hpp"
#include "harness/support/files.hpp"

namespace kassay {
namespace {

std::string cuda_version(int encoded) {
  return fmt::format("{}.{}", encoded / 1000, encoded % 1000 / 10);
}

}  // namespace

Json build_json() {
  const auto or_null = [](const char* text) { return *text ? Json(text) : Json(); };
  return {{"kassay_version", build_info.version},
          {"commit", build_info.commit},
          {"build_type", build_info.build_type},
          {"compiler", build_info.compiler},
          {"flags", build_info.flags},
          {"cuda_compiler", or_null(build_info.cuda_compiler)},
          {"cuda_architectures", or_null(build_info.cuda_architectures)},
          {"simd", hwy::TargetName(hwy::SupportedAndGeneratedTargets().front())},
          {"openblas", openblas_get_config()},
          {"openblas_core", openblas_get_corename()},
          {"fftw", static_cast<const char*>(fftw_version)},
          {"hdf5", fmt::format("{}.{}.{}", H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE)}};
}

Json context_json(Backend backend) {
  Json context{
      {"format_version", format_version},
      {"backend", name_of(backend)},
      {"device", device_of(backend).describe().name},
      {"driver", backend == Backend::cuda ? Json(cuda_version(gpus().driver_version)) : Json()}};
  context.update(build_json());
  return context;
}

}  // namespace kassay
