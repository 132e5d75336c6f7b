// One thread's sums for one bin: small enough for the cache, and with no wrapping.
#if defined(KASSAY_NUFFT_TILE) == defined(HWY_TARGET_TOGGLE)  // Once per Highway target.
#ifdef KASSAY_NUFFT_TILE
#undef KASSAY_NUFFT_TILE
#else
#define KASSAY_NUFFT_TILE
#endif

#include <algorithm>
#include <mutex>
#include <utility>

#include "kernels/nufft/cpu/weights-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::nufft::HWY_NAMESPACE {

/// Guards the grid, by the position on its first axis.
using GridLocks = std::array<std::mutex, 64>;

template <int Dim>
struct Batch {
  int count;
  AxisBatch axes[Dim];
  Complex strengths[batch_size];
};

/// A window's rows begin on a whole vector of the tile, with zero weights before its first node.
/// Aligned stores never cross a cache line, and the next point's loads can be forwarded from them.
template <int Dim>
class Tile {
 public:
  Tile(int bin_side, int width)
      : width_(width),
        side_(bin_side + width - 1),
        row_nodes_((width + 2 * alignment - 2) / alignment * alignment),
        pitch_(bin_side - alignment + row_nodes_) {}

  Index size() const { return Index{pitch_} * side_ * (Dim == 3 ? side_ : 1); }

  /// Clears `size()` values to sum in. add_to leaves them clear.
  void use(Complex* sums) { std::fill_n(sums_ = sums, size(), Complex{}); }

  void add(const Batch<Dim>& batch) const {
    const int vectors = 2 * row_nodes_ / lanes;
    for (int first = 0; first < vectors; first += most_vectors) {
      add_part<most_vectors>(batch, first, std::min(most_vectors, vectors - first));
    }
  }

  template <class Window>
  void add_to(const Spreading<Dim, Window>& job, const std::array<int, Dim>& origin,
              GridLocks& locks) const {
    const Index row_length = job.windows[Dim - 1].nodes;
    Complex* row = sums_;
    for (int i = 0; i < side_; ++i) {
      const Index outer = wrapped(origin[0] + i, job.windows[0].nodes);
      const std::scoped_lock lock(locks[outer % locks.size()]);
      for (int j = 0; j < (Dim == 3 ? side_ : 1); ++j, row += pitch_) {
        const int nodes = job.windows[1].nodes;
        const Index grid_row = Dim == 3 ? outer * nodes + wrapped(origin[1] + j, nodes) : outer;
        move_row(row, {job.grid + grid_row * row_length, {row_length}}, origin[Dim - 1]);
      }
    }
  }

 private:
  static constexpr int alignment = std::max(lanes / 2, 1);  // In nodes.
  static constexpr int most_vectors = 8;                    // Of a row, held in registers.

  /// Adds `vectors` vectors of every row of each point's window, from vector `first` on.
  template <int Vectors>
  HWY_NOINLINE void add_part(const Batch<Dim>& batch, int first, int vectors) const {
    if constexpr (Vectors > 1) {
      if (vectors < Vectors) return add_part<Vectors - 1>(batch, first, vectors);
    }
    const auto twice_each =
        IndicesFromVec(tag, hn::ShiftRight<1>(Iota(hn::RebindToSigned<decltype(tag)>(), 0)));
    const Index width = width_, row_step = 2 * pitch_, plane_step = row_step * side_;
    const auto& axes = batch.axes;
    for (int i = 0; i < batch.count; ++i) {
      const int start = axes[Dim - 1].starts[i], lead = start & (alignment - 1);
      Vector values[Vectors];
      for (int v = 0; v < Vectors; ++v) {
        const int part = (first + v) * lanes;
        const Vector weights = LoadU(tag, axes[Dim - 1].weights[i].values() + part / 2 - lead);
        values[v] = TableLookupLanes(weights, twice_each) *
                    LoadDup128(tag, parts(batch.strengths + i) + part % 2);
      }
      double* corner =
          parts(sums_ + start - lead) + first * lanes + axes[Dim - 2].starts[i] * row_step;
      const double* row_weights = axes[Dim - 2].weights[i].values();
      if constexpr (Dim == 2) {
        add_rows(values, row_weights, width, corner, row_step);
      } else {
        for (int plane = 0; plane < width; ++plane) {
          Vector scaled[Vectors];
          for (int v = 0; v < Vectors; ++v)
            scaled[v] = values[v] * Set(tag, axes[0].weights[i].values()[plane]);
          add_rows(scaled, row_weights, width, corner + (axes[0].starts[i] + plane) * plane_step,
                   row_step);
        }
      }
    }
  }

  template <int Vectors>
  static HWY_INLINE void add_rows(const Vector (&values)[Vectors], const double* weights,
                                  Index rows, double* row, Index step) {
    for (Index j = 0; j < rows; ++j, row += step) {
      const Vector weight = Set(tag, weights[j]);
      for (int v = 0; v < Vectors; ++v)
        Store(MulAdd(weight, values[v], Load(tag, row + v * lanes)), tag, row + v * lanes);
    }
  }

  /// Adds a row of the tile to one of the grid, round which it may wrap many times, and clears it.
  HWY_INLINE void move_row(Complex* from, View<Complex> to, Index start) const {
    for (Index left = side_; left > 0; start = 0) {
      const Index count = std::min(left, to.size() - start);
      double *source = parts(from), *target = parts(&to[start]);
      Index k = 0;
      for (; k + lanes <= 2 * count; k += lanes) {
        StoreU(LoadU(tag, target + k) + LoadU(tag, source + k), tag, target + k);
        StoreU(Zero(tag), tag, source + k);
      }
      for (k /= 2; k < count; ++k) to[start + k] += std::exchange(from[k], {});
      from += count;
      left -= count;
    }
  }

  int width_, side_, row_nodes_, pitch_;
  Complex* sums_ = nullptr;
};

}  // namespace kassay::nufft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
