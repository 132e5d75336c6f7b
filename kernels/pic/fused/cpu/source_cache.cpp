#include "kernels/pic/fused/cpu/source_cache.hpp"

#include <algorithm>

namespace kassay::pic::fused {
namespace {

/// Holds the locks of `count` periodic rows from `first` on. Every thread takes them in
/// ascending order, so none can deadlock.
class RowGuard {
 public:
  RowGuard(std::span<std::mutex> locks, Index first, Index count) {
    const Index Nz = std::ssize(locks);
    count = std::min(count, Nz);
    inside_ = locks.subspan(first, std::min(count, Nz - first));
    wrapped_ = locks.first(count - inside_.size());
    for (std::mutex& lock : wrapped_) lock.lock();
    for (std::mutex& lock : inside_) lock.lock();
  }
  RowGuard(const RowGuard&) = delete;
  RowGuard& operator=(const RowGuard&) = delete;
  ~RowGuard() {
    for (std::mutex& lock : wrapped_) lock.unlock();
    for (std::mutex& lock : inside_) lock.unlock();
  }

 private:
  std::span<std::mutex> wrapped_, inside_;
};

constexpr auto plain_add = [](Complex& element, Complex value) { element += value; };

}  // namespace

template <int Components>
void SourceCache<Components>::open(View<Complex, 4> target, const Grid& grid,
                                   View<const double, 2> ruyten, int width,
                                   std::span<std::mutex> row_locks) {
  target_ = target;
  grid_ = grid;
  ruyten_ = ruyten;
  width_ = width;
  row_locks_ = row_locks;
  corrections_.clear();
  for (Index cell = 0; cell <= grid.Nr; ++cell) {
    for (int m = 0; m < modes(); ++m) {
      const double beta = ruyten(m, cell);
      corrections_.push_back(width == 2 ? Four{beta, -beta, beta, -beta} : Four{0, beta, -beta, 0});
    }
  }
  empty_record_.resize(record(modes()));
  columns_.assign(4 * Components + 2 * modes() - 1, {});
  batch_weights_.resize(batch_size * (2 * modes() - 1));
  reset(-width / 2, grid.Nz - width / 2 + rows_per_cell(width) - 1, grid.Nr + 1, record(modes()));
}

template <int Components>
void SourceCache<Components>::bypass(const Location& at, const double (&amounts)[Components]) {
  const RowGuard guard(row_locks_, grid_.wrap_z(at.z.node - width_ / 2), width_);
  with_width(shape(), [&](auto width) {
    deposit_on_grid<width, any_modes>(target_, grid_, ruyten_, at, amounts, plain_add);
  });
}

template <int Components>
void SourceCache<Components>::load(Index begin, Index end) {
  std::fill_n(rows()[begin], (end - begin) * (grid_.Nr + 1) * record(modes()), 0);
}

template <int Components>
void SourceCache<Components>::unload(Index begin, Index end) {
  with_width_and_modes(shape(), modes(),
                       [&](auto width, auto modes) { fold_into_target<width, modes>(begin, end); });
}

template <int Components>
template <int Width, int Modes>
void SourceCache<Components>::fold_into_target(Index begin, Index end) {
  const Grid grid = grid_;
  const View<Complex, 4> target = target_;
  const int modes = mode_count<Modes>(target.extent(1));
  const Index node_end = end + 4 / Width - 1;  // Linear cells reach one row further.
  const RowGuard guard(row_locks_, grid.wrap_z(begin), node_end - begin);

  for (Index n = -Width / 2; n < grid.Nr + Width / 2; ++n) {
    for (Index j = begin; j < node_end; ++j) {
      // Each lane of this node is in the record of a different cell.
      const double* records[4];
      for (int lane = 0; lane < 4; ++lane) {
        const Index row = j - lane / Width;
        const Index cell = n + Width / 2 - lane % Width;
        const bool exists = row >= begin && row < end && cell >= 0 && cell <= grid.Nr;
        records[lane] = exists ? rows()[row] + cell * record(modes) : empty_record_.data();
      }
      // The next cell has long left the near caches, and the target has not been in them.
      for (int k = 0; k < record(modes); k += 8) __builtin_prefetch(records[0] + record(modes) + k);
      const Complex* ahead = &target(0, 0, grid.fold_r(n + lookahead), grid.wrap_z(j));
      for (int plane = 0; plane < Components * modes; ++plane) {
        __builtin_prefetch(ahead + plane * grid.Nr * grid.Nz);
      }
      const auto total = [&](int harmonic, int c) {
        const int k = 4 * (harmonic * Components + c);
        return (records[0][k] + records[1][k + 1]) + (records[2][k + 2] + records[3][k + 3]);
      };
      Complex values[Components];
      for (int c = 0; c < Components; ++c) values[c] = {total(0, c), 0};
      add_to_node(target, grid, 0, n, j, values, plain_add);
      for (int m = 1; m < modes; ++m) {
        for (int c = 0; c < Components; ++c) values[c] = {total(2 * m - 1, c), total(2 * m, c)};
        add_to_node(target, grid, m, n, j, values, plain_add);
      }
    }
  }
}

template class SourceCache<1>;
template class SourceCache<3>;

}  // namespace kassay::pic::fused
