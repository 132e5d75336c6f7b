// E and B, repacked so that the gather reads whole vectors and has no special cases.
#pragma once

#include "kernels/pic/fused/cpu/slab_cache.hpp"
#include "kernels/pic/fused/particle.hpp"

namespace kassay::pic::fused {

/// A row has one record per radial node, from width / 2 below the axis to as many beyond the
/// edge, with mirror signs and the modes' factor 2 applied. A record is
///
///     mode 0:       Re (Er Et Br Bt)   (Re Ez, Re Bz, 0, 0)
///     other modes:  Re (Er Et Br Bt)   Im (Er Et Br Bt)   (Re Ez, Re Bz, Im Ez, Im Bz)
class FieldCache : public SlabCache {
 public:
  /// Fours per record, which is also where the next mode would start.
  static constexpr int record(int modes) { return 3 * modes - 1; }

  void open(View<const Complex, 4> fields, const Grid& grid, int width);

  View<const Complex, 4> fields() const { return fields_; }
  const Grid& grid() const { return grid_; }

 private:
  void load(Index begin, Index end) override;
  void unload(Index, Index) override {}

  View<const Complex, 4> fields_;
  Grid grid_{};
  int width_ = 0;
};

}  // namespace kassay::pic::fused
