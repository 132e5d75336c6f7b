// A thread's private copy of the few grid rows that its particles are crossing.
#pragma once

#include <array>
#include <vector>

#include "kassay/view.hpp"
#include "kernels/runtime/device.hpp"

namespace kassay::pic::fused {

/// Holds slabs of consecutive z rows, first in, first out. Rows are numbered past both ends of
/// the box, so that a stencil never wraps. What a row holds is up to the derived class.
class SlabCache {
 public:
  virtual ~SlabCache() = default;

  /// Indexed by row. Null where the row is not held.
  double* const* rows() const { return rows_.data() + slab_rows; }

  /// Tries to hold rows `first` to `last`. It declines when slabs are being replaced faster than
  /// they repay their loading, as happens with unsorted or very sparse particles.
  bool hold(Index first, Index last, Index particle);

  void release_all();

 protected:
  /// A slab's pieces of the grid are too short and too far apart for the hardware to foresee, so
  /// they are prefetched this many radial nodes ahead.
  static constexpr Index lookahead = 1;

  /// Starts empty, for rows `begin` to `end` (left out) of `cells` records of `record` doubles.
  void reset(Index begin, Index end, Index cells, Index record);

  virtual void load(Index begin, Index end) = 0;
  virtual void unload(Index begin, Index end) = 0;

 private:
  /// The grid has z last, so a slab is read in pieces of this many elements: four cache lines.
  static constexpr Index slab_rows = 16;
  /// Enough for particles that have spread by 24 rows each way since they were sorted.
  static constexpr int slots = 5;
  /// A particle that goes straight to the grid costs about as much as loading this many cells.
  static constexpr Index cells_per_stray = 4;

  struct Slot {
    Index begin = 0, end = 0;  ///< Its rows
    Index keep_until = 0;      ///< The first particle that may replace it
  };

  void admit(Index row, Index particle);
  void release(Slot& slot);

  Device::Memory storage_;
  Index capacity_ = 0;
  std::vector<double*> rows_;
  std::array<Slot, slots> slots_;
  int oldest_ = 0;
  Index begin_ = 0, end_ = 0, cells_ = 0, row_size_ = 0;
};

}  // namespace kassay::pic::fused
