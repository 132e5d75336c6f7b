#include "emulator/checks/sites.hpp"

#include <iterator>
#include <vector>

#include "emulator/memory/buffer.hpp"

namespace kassay::emulator {
namespace {

Buffer& no_buffer() {
  static Buffer& empty = *new Buffer;
  return empty;
}

std::vector<unsigned>& sites_with_buffers() {
  static auto& numbers = *new std::vector<unsigned>;
  return numbers;
}

}  // namespace

unsigned find_site(const void* code) {
  constexpr unsigned most_tries = 1000, step = 7919;
  for (unsigned i = 0; i < most_tries && code != nullptr; ++i) {
    const unsigned slot = (first_slot(code) + i * step) % std::size(sites);
    if (slot != 0 && sites[slot].code == nullptr) sites[slot] = {code, &no_buffer()};
    if (sites[slot].code == code) return slot;
  }
  return 0;
}

void remember_buffer(unsigned site, Buffer& buffer) {
  if (site == 0) return;
  if (sites[site].buffer == &no_buffer()) sites_with_buffers().push_back(site);
  sites[site].buffer = &buffer;
}

void forget_buffers_of_sites() {
  close_peepholes();
  for (const unsigned site : sites_with_buffers()) sites[site].buffer = &no_buffer();
  sites_with_buffers().clear();
}

}  // namespace kassay::emulator
