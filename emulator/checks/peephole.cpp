#include "emulator/checks/peephole.hpp"

namespace kassay::emulator {
namespace {

constinit Peephole* open_ones[std::size(peepholes)] = {};
constinit std::size_t open_count = 0;

}  // namespace

void list_peephole(Peephole& peephole) { open_ones[open_count++] = &peephole; }

void close_peepholes() {
  while (open_count != 0) open_ones[--open_count]->code = nullptr;
}

}  // namespace kassay::emulator
