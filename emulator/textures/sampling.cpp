// Texture fetches, by the rules of the programming guide's appendix on them.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "emulator/checks/access.hpp"
#include "emulator/checks/peephole.hpp"
#include "emulator/include/emulated/loads.hpp"
#include "emulator/include/emulated/narrow.hpp"
#include "emulator/include/emulated/textures.hpp"
#include "emulator/textures/objects.hpp"

namespace kassay::emulator {
namespace {

constexpr std::int64_t in_border = -1;

/// The two texels that a coordinate lies between, and the weight of the second.
struct Span {
  std::array<std::int64_t, 2> texels = {};
  float weight = 0;
};

/// Weights have 8 bits after the point. This is for a value that is small and not negative.
float to_fixed_point(float value) {
  return static_cast<float>((static_cast<int>(value * 512) + 1) >> 1) / 256;
}

std::int64_t address(std::int64_t index, std::int64_t size, cudaTextureAddressMode mode) {
  if (index >= 0 && index < size) return index;
  if (mode == cudaAddressModeBorder) return in_border;
  if (mode == cudaAddressModeClamp) return index < 0 ? 0 : size - 1;
  const std::int64_t period = mode == cudaAddressModeWrap ? size : 2 * size;
  const std::int64_t phase = (index % period + period) % period;
  return phase < size ? phase : period - 1 - phase;
}

[[gnu::always_inline]] inline Span span_of(float coordinate, std::int64_t size,
                                           cudaTextureAddressMode mode, bool is_normalised,
                                           bool filters) {
  // Only normalised coordinates can wrap or mirror.
  if (!is_normalised && mode != cudaAddressModeBorder) mode = cudaAddressModeClamp;
  if (is_normalised) coordinate *= size;
  if (!(std::abs(coordinate) < 0x1p40F))
    coordinate = std::isnan(coordinate) ? 0 : std::copysign(0x1p40F, coordinate);
  if (filters) coordinate -= 0.5F;
  auto first = static_cast<std::int64_t>(coordinate);
  if (static_cast<float>(first) > coordinate) --first;
  if (!filters) return {{address(first, size, mode)}};
  return {{address(first, size, mode), address(first + 1, size, mode)},
          to_fixed_point(coordinate - static_cast<float>(first))};
}

template <class T>
T load(const char* data) {
  T value;
  std::memcpy(&value, data, sizeof value);
  return value;
}

unsigned bits_of(float value) { return std::bit_cast<unsigned>(value); }

unsigned decode(const char* data, const TexelFormat& format, bool is_normalised) {
  if (format.channel_bytes == 4) return load<unsigned>(data);
  if (format.kind == cudaChannelFormatKindFloat)
    return bits_of(widen(Format::half, load<std::uint16_t>(data)));
  const bool is_signed = format.kind == cudaChannelFormatKindSigned;
  const int bits = 8 * format.channel_bytes;
  int value = bits == 8 ? load<std::uint8_t>(data) : load<std::uint16_t>(data);
  if (is_signed && value >= 1 << (bits - 1)) value -= 1 << bits;
  if (!is_normalised) return value;
  return bits_of(std::max(
      -1.0F, static_cast<float>(value) / static_cast<float>((1 << (bits - is_signed)) - 1)));
}

void check_texel(const void* data, std::size_t bytes, const void* site) {
  check_read_only(data, bytes, "a texture");
  if (bytes == 1) return check_quickly<1, Use::read>(data, site);
  if (bytes == 4) return check_quickly<4, Use::read>(data, site);
  if (bytes == 8) return check_quickly<8, Use::read>(data, site);
  check_access(data, bytes, Use::read, site);
}

/// A weighted sum of texels that hold floats.
class Blend {
 public:
  void add(const Texel& texel, float weight) {
    for (int i = 0; i < 4; ++i) sums_[i] += weight * std::bit_cast<float>(texel.channels[i]);
  }
  Texel result() const { return std::bit_cast<Texel>(sums_); }

 private:
  std::array<float, 4> sums_ = {};
};

/// One fetch, which the code at `site` makes.
struct Fetch {
  const Texture& texture;
  const void* site;

  Texel border() const {
    const bool is_real =
        texture.is_normalised || texture.levels.front().format.kind == cudaChannelFormatKindFloat;
    Texel texel = {};
    for (int i = 0; i < 4; ++i) {
      const float colour = texture.sampling.borderColor[i];
      texel.channels[i] = is_real ? bits_of(colour) : static_cast<int>(colour);
    }
    return texel;
  }

  Texel read(const Image& image, std::int64_t x, std::int64_t y, std::int64_t z) const {
    if (x == in_border || y == in_border || z == in_border) return border();
    const char* const data = image.at(x, y, z);
    const TexelFormat& format = image.format;
    check_texel(data, format.bytes(), site);
    Texel texel = {};
    for (int i = 0; i < format.channels; ++i)
      texel.channels[i] = decode(data + i * format.channel_bytes, format, texture.is_normalised);
    return texel;
  }

  /// A texel of no weight is not read.
  Texel filter(const Image& image, const std::array<Span, 3>& spans) const {
    const auto& [x, y, z] = spans;
    if (x.weight == 0 && y.weight == 0 && z.weight == 0)
      return read(image, x.texels[0], y.texels[0], z.texels[0]);
    Blend blend;
    for (int corner = 0; corner < (z.weight != 0 ? 8 : 4); ++corner) {
      const int i = corner & 1, j = corner >> 1 & 1, k = corner >> 2;
      const auto share = [](const Span& span, int side) {
        return side == 1 ? span.weight : 1 - span.weight;
      };
      const float weight = share(x, i) * share(y, j) * share(z, k);
      if (weight != 0) blend.add(read(image, x.texels[i], y.texels[j], z.texels[k]), weight);
    }
    return blend.result();
  }

  Span along(int axis, float coordinate, std::size_t size, bool filters) const {
    return span_of(coordinate, size, texture.sampling.addressMode[axis],
                   texture.sampling.normalizedCoords != 0, filters);
  }

  /// The direction's longest component chooses the face.
  static std::array<Span, 3> on_cube(const Image& image, float3 direction, int layer,
                                     bool filters) {
    const auto [x, y, z] = direction;
    const bool is_x = std::abs(x) > std::abs(y) && std::abs(x) > std::abs(z);
    const int axis = is_x ? 0 : std::abs(y) > std::abs(z) ? 1 : 2;
    const float major = std::array{x, y, z}[axis];
    const int face = 2 * axis + (major < 0);
    const float s = std::array{-z, z, x, x, x, -x}[face],
                t = std::array{-y, -y, z, -z, -y, -y}[face];
    const auto across = [&](float minor) {
      return span_of((minor / std::abs(major) + 1) / 2, image.width, cudaAddressModeClamp, true,
                     filters);
    };
    return {
        across(s), across(t),
        Span{{std::min<std::int64_t>(
            6 * address(layer, std::max<std::size_t>(image.depth / 6, 1), cudaAddressModeClamp) +
                face,
            image.depth - 1)}}};
  }

  Texel sample(const Image& image, Geometry geometry, float3 point, int layer) const {
    const bool filters = texture.sampling.filterMode == cudaFilterModeLinear;
    if (geometry == Geometry::cube) return filter(image, on_cube(image, point, layer, filters));
    return filter(
        image,
        {along(0, point.x, image.width, filters),
         geometry != Geometry::line ? along(1, point.y, image.height, filters) : Span{},
         geometry == Geometry::volume ? along(2, point.z, image.depth, filters)
                                      : Span{{address(layer, image.depth, cudaAddressModeClamp)}}});
  }
};

const Texture& texture_for(cudaTextureObject_t handle, bool is_by_index) {
  const Texture& texture = texture_of(handle);
  if ((texture.resource.resType == cudaResourceTypeLinear) != is_by_index) {
    stop_launch(
        {Kind::invalid_call, "a texture of linear memory, and no other, is read by tex1Dfetch"});
  }
  return texture;
}

}  // namespace

/// Outside the texture it gives zeros.
Texel fetch_texel(cudaTextureObject_t handle, int index) {
  const Fetch fetch{texture_for(handle, true), __builtin_return_address(0)};
  const Image& image = fetch.texture.levels.front();
  return static_cast<std::size_t>(index) < image.width ? fetch.read(image, index, 0, 0) : Texel{};
}

Texel sample_texture(cudaTextureObject_t handle, Geometry geometry, float x, float y, float z,
                     int layer, float level) {
  const Fetch fetch{texture_for(handle, false), __builtin_return_address(0)};
  const auto& [levels, resource, sampling, is_normalised] = fetch.texture;
  const auto at_level = [&](float whole) {
    return fetch.sample(fetch.texture.levels[whole], geometry, {x, y, z}, layer);
  };
  if (levels.size() == 1) return at_level(0);
  level = std::fmin(std::fmax(level + sampling.mipmapLevelBias, sampling.minMipmapLevelClamp),
                    sampling.maxMipmapLevelClamp);
  level = to_fixed_point(std::fmin(std::fmax(level, 0.0F), levels.size() - 1));
  const float lower = std::floor(level);
  if (sampling.mipmapFilterMode == cudaFilterModePoint || level == lower)
    return at_level(std::floor(level + 0.5F));
  Blend blend;
  blend.add(at_level(lower), 1 - (level - lower));
  blend.add(at_level(lower + 1), level - lower);
  return blend.result();
}

/// The four texels that filtering would use, anticlockwise from the lower left.
Texel gather_texels(cudaTextureObject_t handle, float x, float y, int channel) {
  const Fetch fetch{texture_for(handle, false), __builtin_return_address(0)};
  const Image& image = fetch.texture.levels.front();
  const Span across = fetch.along(0, x, image.width, true),
             down = fetch.along(1, y, image.height, true);
  const auto at = [&](int i, int j) {
    return fetch.read(image, across.texels[i], down.texels[j], 0).channels[channel & 3];
  };
  return {{at(0, 1), at(1, 1), at(1, 0), at(0, 0)}};
}

}  // namespace kassay::emulator
