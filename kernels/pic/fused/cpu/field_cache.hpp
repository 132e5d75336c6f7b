// E and B, repacked so that the gather reads whole vectors and has no special cases.
#pragma once

#include "kernels/pic/fused/cpu/batch.hpp"
#include "kernels/pic/fused/cpu/slab_cache.hpp"
#include "kernels/pic/fused/particle.hpp"

namespace kassay::pic::fused {

/// A row has one record per radial node, from width / 2 below the axis to as many beyond the
/// edge, with mirror signs and the modes' factor 2 applied. E and B are scaled to the kick
/// and to the tau of pic::vay_push. A record is made of Fours:
///
///     mode 0        Re (Er, Et, Br, Bt)                         Re (Ez, Bz), 0, 0
///     each other    Re (Er, Et, Br, Bt)   Im (Er, Et, Br, Bt)   Re (Ez, Bz), Im (Ez, Bz)
class FieldCache : public SlabCache {
 public:
  void open(const AdvanceParticles& a, const Grid& grid, int width);

  /// The scaled E and B at a particle, straight from the grid.
  std::array<Vector3, 2> bypass(const Location& at) const;

  /// Scratch memory: for the weights of a particle's nodes, and each harmonic's phase.
  Column* columns() { return columns_.data(); }

  const Grid& grid() const { return grid_; }
  int modes() const { return fields_.extent(1); }
  static constexpr Index record(int modes) { return 4 * (3 * modes - 1); }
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
