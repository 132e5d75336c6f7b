// E and B, repacked so that the gather reads whole vectors and has no special cases.
#pragma once

#include "kernels/pic/fused/cpu/batch.hpp"
#include "kernels/pic/fused/cpu/slab_cache.hpp"
#include "kernels/pic/fused/particle.hpp"

namespace kassay::pic::fused {

/// A row has one record per radial node, from width / 2 below the axis to as many beyond the
/// edge, with mirror signs and the modes' factor 2 applied. A record has Er, Et, Ez, Br, Bt and Bz
/// for each harmonic: mode 0, then Re and Im of each other mode. E and B are scaled to the kick
/// and to the tau of pic::vay_push.
class FieldCache : public SlabCache {
 public:
  void open(const AdvanceParticles& a, const Grid& grid, int width);

  /// The scaled E and B at a particle, straight from the grid.
  std::array<Vector3, 2> bypass(const Location& at) const;

  /// Scratch memory: for the weights of a particle's rows, and of the harmonics of a row's nodes.
  Column* columns() { return columns_.data(); }

  const Grid& grid() const { return grid_; }
  int modes() const { return fields_.extent(1); }
  Index record() const { return 6 * (2 * fields_.extent(1) - 1); }
  int width() const { return width_; }

 private:
  void load(Index begin, Index end) override;
  void unload(Index, Index) override {}

  View<const Complex, 4> fields_;
  Grid grid_{};
  int width_ = 0;
  double E_scale_ = 0, B_scale_ = 0;
  std::vector<Column> columns_;
};

}  // namespace kassay::pic::fused
