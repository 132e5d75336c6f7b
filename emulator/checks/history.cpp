#include "emulator/checks/history.hpp"

#include <algorithm>
#include <bit>
#include <new>
#include <utility>

namespace kassay::emulator {

void History::backdate(std::size_t offset, std::size_t size, const Access& access) {
  for (Cell& cell : cells_of(offset, size)) {
    Access& older = cell.others[cell.others[1].epoch() < cell.others[0].epoch()];
    Access& slot = access.use() == Use::write ? cell.write : older;
    if (slot.epoch() < access.epoch()) slot = access;
  }
}

void History::refine(std::size_t multiple) {
  const int shift = std::min(shift_, std::countr_zero(multiple));
  const std::size_t count = (bytes_ >> shift) + 1;
  // With calloc, the parts of a large buffer that no kernel touches cost nothing.
  std::unique_ptr<Cell, Free> cells(static_cast<Cell*>(std::calloc(count, sizeof(Cell))));
  if (!cells) throw std::bad_alloc();
  if (cells_) {
    for (std::size_t i = 0; i < count; ++i) cells.get()[i] = cells_.get()[i >> (shift_ - shift)];
  }
  cells_ = std::move(cells);
  shift_ = shift;
}

}  // namespace kassay::emulator
