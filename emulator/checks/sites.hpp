// Numbers the places in the code that access memory, and remembers the buffer that each last used.
#pragma once

#include <cstdint>

namespace kassay::emulator {

struct Buffer;

struct Site {
  const void* code;  ///< The return address of its hook.
  Buffer* buffer;    ///< An empty one, if it has used none in this launch.
};

inline constexpr int site_bits = 17;

/// A hash table. Number 0 stands for any unknown place.
[[gnu::visibility("hidden")]] inline constinit Site sites[1 << site_bits] = {};

/// Where the site is, unless another took that slot first.
inline unsigned first_slot(const void* code) {
  return reinterpret_cast<std::uintptr_t>(code) / 8 % (1 << site_bits);
}

unsigned find_site(const void* code);

inline unsigned number_of(const void* code) {
  return sites[first_slot(code)].code == code ? first_slot(code) : find_site(code);
}

void remember_buffer(unsigned site, Buffer& buffer);
/// For when cells move, or a block must not use them. See peephole.hpp.
void close_peepholes();
/// For when a launch ends, or buffers change under it.
void forget_buffers_of_sites();

}  // namespace kassay::emulator
