#include "emulator/checks/packing.hpp"

#include <utility>

namespace kassay::emulator {
namespace {

std::uint64_t expected(std::span<const std::uint64_t> words, std::size_t i, std::size_t stride) {
  if (i >= 2 * stride) return 2 * words[i - stride] - words[i - 2 * stride];
  return i >= stride ? words[i - stride] : 0;
}

constexpr std::size_t run = 16;

/// Whether a run of words, which is not the last, holds no surprise.
bool is_dull_from(std::span<const std::uint64_t> words, std::size_t i, std::size_t stride) {
  if (i % run != 0 || i < 2 * stride || i + run >= words.size()) return false;
  std::uint64_t differences = 0;
  for (std::size_t k = i; k < i + run; ++k)
    differences |= words[k] + words[k - 2 * stride] - 2 * words[k - stride];
  return differences == 0;
}

}  // namespace

Packed pack(std::span<const std::uint64_t> words) {
  Packed best;
  std::size_t most = words.size_bytes() / 2 / sizeof(Packed::Surprise);
  // A cell has three words, and a thread often takes several cells.
  for (const std::uint32_t cells : {1, 4, 6, 16}) {
    Packed packed{static_cast<std::uint32_t>(words.size()), 3 * cells};
    for (std::size_t i = 0; i < words.size(); ++i) {
      while (is_dull_from(words, i, packed.stride)) i += run;
      if (words[i] == expected(words, i, packed.stride)) continue;
      packed.surprises.push_back({static_cast<std::uint16_t>(i), words[i]});
      if (packed.surprises.size() >= most) break;
    }
    if (packed.surprises.size() >= most) continue;
    most = packed.surprises.size();
    best = std::move(packed);
    if (most < words.size() / 16) break;
  }
  best.surprises.shrink_to_fit();
  return best;
}

void unpack(const Packed& packed, std::span<std::uint64_t> words) {
  std::size_t i = 0;
  const auto fill_to = [&, stride = packed.stride](std::size_t end) {
    for (; i < end; ++i) words[i] = expected(words, i, stride);
  };
  for (const Packed::Surprise& surprise : packed.surprises) {
    fill_to(surprise.index);
    words[i++] = surprise.word;
  }
  fill_to(words.size());
}

}  // namespace kassay::emulator
