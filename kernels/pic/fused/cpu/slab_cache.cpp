#include "kernels/pic/fused/cpu/slab_cache.hpp"

#include <algorithm>

namespace kassay::pic::fused {

void SlabCache::reset(Index begin, Index end, Index cells, Index record) {
  begin_ = begin;
  end_ = end;
  cells_ = cells;
  row_size_ = cells * record;
  if (capacity_ < slots * slab_rows * row_size_) {
    capacity_ = slots * slab_rows * row_size_;
    storage_ = open_host()->allocate(capacity_ * sizeof(double));
  }
  rows_.assign(slab_rows + end, nullptr);
  slots_ = {};
  oldest_ = 0;
}

bool SlabCache::hold(Index first, Index last, Index particle) {
  if (!rows()[first]) admit(first, particle);
  if (!rows()[last]) admit(last, particle);
  return rows()[first] && rows()[last];
}

void SlabCache::release_all() {
  for (Slot& slot : slots_) release(slot);
}

void SlabCache::admit(Index row, Index particle) {
  Slot& slot = slots_[oldest_];
  if (particle < slot.keep_until) return;
  release(slot);

  const Index start = (row + slab_rows) / slab_rows * slab_rows - slab_rows;
  slot = {std::max(start, begin_), std::min(start + slab_rows, end_),
          particle + slots * slab_rows * cells_ / cells_per_stray};
  for (Index j = slot.begin; j < slot.end; ++j) {
    rows_[slab_rows + j] =
        reinterpret_cast<double*>(storage_.get()) + (oldest_ * slab_rows + j - start) * row_size_;
  }
  load(slot.begin, slot.end);
  oldest_ = (oldest_ + 1) % slots;
}

void SlabCache::release(Slot& slot) {
  if (slot.begin == slot.end) return;
  unload(slot.begin, slot.end);
  for (Index j = slot.begin; j < slot.end; ++j) rows_[slab_rows + j] = nullptr;
  slot = {};
}

}  // namespace kassay::pic::fused
