// Packs a page of history. Neighbouring threads touch neighbouring elements, so most of its words
// follow from two earlier ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace kassay::emulator {

struct Packed {
  /// A word that does not go on in a straight line from those one and two strides before it.
  struct [[gnu::packed]] Surprise {
    std::uint16_t index;
    std::uint64_t word;
  };

  std::uint32_t size = 0, stride = 0;  ///< In words.
  std::vector<Surprise> surprises = {};
};

/// Its size is 0 if packing would not halve the bytes. There may be up to 65,536 words.
Packed pack(std::span<const std::uint64_t> words);

void unpack(const Packed& packed, std::span<std::uint64_t> words);

}  // namespace kassay::emulator
