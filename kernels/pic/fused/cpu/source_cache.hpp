// Private accumulators for rho or J, laid out so that a deposit adds whole vectors.
#pragma once

#include <mutex>
#include <span>

#include "kernels/pic/fused/cpu/batch.hpp"
#include "kernels/pic/fused/cpu/slab_cache.hpp"
#include "kernels/pic/fused/particle.hpp"

namespace kassay::pic::fused {

constexpr int rows_per_cell(int width) { return width * width / 4; }

/// A row has one record per sorting cell, after Vincenti et al., Comput. Phys. Commun. 210 (2017)
/// 145. A record has four doubles for each harmonic (mode 0, then Re and Im of each other mode)
/// and, within that, each component: rho, or Jr, Jt and Jz. They are four of the cell's nodes: all
/// 2 x 2 for the linear shape, and the 4 along r for the cubic, which therefore uses 4 rows.
template <int Components>
class SourceCache : public SlabCache {
 public:
  static constexpr int record(int modes) { return 4 * Components * (2 * modes - 1); }

  /// Threads that share a target must share `row_locks`, of which there are Nz.
  void open(View<Complex, 4> target, const Grid& grid, View<const double, 2> ruyten, int width,
            std::span<std::mutex> row_locks);

  /// Deposits straight on the target.
  void bypass(const Location& at, const double (&amounts)[Components]);

  /// For each radial cell and mode, Ruyten's correction of the weights over t (1 - t).
  const Four* corrections() const { return corrections_.data(); }

  /// Scratch memory: a Four for each particle of a batch and each harmonic.
  Four* batch_weights() { return batch_weights_.data(); }

  /// Scratch memory: for four rows' shares, t (1 - t), and each harmonic's phase.
  Column* columns() { return columns_.data(); }

  View<const double, 2> ruyten() const { return ruyten_; }
  int width() const { return width_; }
  const Grid& grid() const { return grid_; }
  int modes() const { return target_.extent(1); }

 private:
  void load(Index begin, Index end) override;
  void unload(Index begin, Index end) override;

  Index shape() const { return width_ == 2 ? linear_shape : cubic_shape; }

  template <int Width, int Modes>
  void fold_into_target(Index begin, Index end);

  View<Complex, 4> target_;
  Grid grid_{};
  View<const double, 2> ruyten_;
  int width_ = 0;
  std::span<std::mutex> row_locks_;
  std::vector<Four> corrections_, batch_weights_;
  std::vector<double> empty_record_;
  std::vector<Column> columns_;
};

using ChargeCache = SourceCache<1>;
using CurrentCache = SourceCache<3>;

}  // namespace kassay::pic::fused
