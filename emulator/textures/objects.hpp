// Texture and surface objects.
#pragma once

#include <vector>

#include "emulator/textures/arrays.hpp"

namespace kassay::emulator {

struct Texture {
  std::vector<Image> levels;
  cudaResourceDesc resource;
  cudaTextureDesc sampling;
  /// Whether its integers are read as fractions of their range.
  bool is_normalised;
};

/// For device code, whose launch it stops if there is no such object.
const Texture& texture_of(cudaTextureObject_t handle);

}  // namespace kassay::emulator
