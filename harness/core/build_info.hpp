#pragma once

namespace kassay {

struct BuildInfo {
  const char *version, *commit, *build_type, *compiler, *flags, *cuda_compiler, *cuda_architectures;
};

extern const BuildInfo build_info;

}  // namespace kassay
