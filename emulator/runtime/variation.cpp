#include "emulator/runtime/variation.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <vector>

#include "emulator/include/emulated/kernel.hpp"
#include "kassay/emulator.hpp"

namespace kassay::emulator {
namespace {

/// For the first variations: NaN or -1, zero, and large but finite in every type.
constexpr std::uint8_t repeated_bytes[] = {0xFF, 0x00, 0x77};

constinit unsigned variation = 0;
/// So that no two buffers get the same pseudo-random bytes.
constinit std::size_t words_filled = 0;

constexpr unsigned all_fuse = 4;
constinit std::vector<const Kernel*> kernels_by_first_launch;

bool processor_can_fuse() {
#ifdef __x86_64__
  return __builtin_cpu_supports("fma");
#else
  return true;
#endif
}

bool repeats_one_byte() { return variation < std::size(repeated_bytes); }

/// SplitMix64's output function.
std::uint64_t mix(std::uint64_t x) {
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

}  // namespace

void set_variation(unsigned new_variation) {
  variation = new_variation;
  words_filled = 0;
  kernels_by_first_launch.clear();
}

bool fuses(const Kernel& kernel) {
  if (variation < all_fuse || !processor_can_fuse()) return false;
  if (variation == all_fuse) return true;
  auto& kernels = kernels_by_first_launch;
  const std::size_t place = std::ranges::find(kernels, &kernel) - kernels.begin();
  if (place == kernels.size()) kernels.push_back(&kernel);
  const unsigned mixture = variation - all_fuse - 1;
  return (place >> mixture / 2 % 3) % 2 == mixture % 2;
}

void tolerate_undefined_values(bool tolerate) { tolerates_undefined_values = tolerate; }

std::uint64_t undefined_word(std::size_t index) {
  return repeats_one_byte() ? repeated_bytes[variation] * 0x0101010101010101ULL
                            : mix(mix(variation) + index);
}

void fill_undefined(void* data, std::size_t bytes) {
  if (repeats_one_byte()) {
    std::memset(data, repeated_bytes[variation], bytes);
    return;
  }
  for (std::size_t offset = 0; offset < bytes; offset += sizeof(std::uint64_t)) {
    const std::uint64_t word = undefined_word(words_filled++);
    std::memcpy(static_cast<char*>(data) + offset, &word, std::min(sizeof word, bytes - offset));
  }
}

}  // namespace kassay::emulator
