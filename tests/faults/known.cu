#include <utility>

#include "kernels/cga/blades.hpp"
#include "kernels/pic/boundary/elements.hpp"
#include "kernels/pic/particles/deposit.hpp"
#include "kernels/pic/particles/gather.hpp"
#include "kernels/runtime/blas.cuh"
#include "kernels/runtime/launch.cuh"
#include "kernels/runtime/scratch.cuh"
#include "tests/faults/known.hpp"

namespace kassay::known {
namespace {

using enum Fault;
using cuda::launch;
using cuda::scratch;
using cuda::thread_index;

/// How many of the sorted values are below the limit.
template <class T>
__device__ Index count_below(View<const T> sorted, T limit) {
  Index low = 0, high = sorted.size();
  while (low < high) {
    const Index middle = (low + high) / 2;
    sorted[middle] < limit ? low = middle + 1 : high = middle;
  }
  return low;
}

__global__ void count_kernel(CountPerCell a, Fault fault) {
  const Index cell = thread_index(), N = a.cell.size();
  if (cell >= a.cells) return;
  const bool may_look = N > 0 || fault == empty_input;
  a.prefix_sum[cell] = may_look && cell >= a.cell[N - 1] ? N : count_below(a.cell, cell + 1);
}

__global__ void wrap_kernel(WrapParticles a, Fault fault) {
  const Index i = thread_index();
  if (fault == surplus_threads ? i > a.z.size() : i >= a.z.size()) return;
  pic::wrap_particle(a, i);
}

/// A block takes a row, and its first thread fetches the row's factor.
__global__ void filter_kernel(Filter a, Fault fault) {
  __shared__ double row_factor;
  for (Index j = blockIdx.y; j < a.field.extent(1); j += gridDim.y) {
    if (threadIdx.x == 0) row_factor = a.filter_z[j];
    if (fault != missing_barrier) __syncthreads();
    for (Index n = threadIdx.x; n < a.field.extent(2); n += blockDim.x) {
      a.field(blockIdx.x, j, n) *= row_factor * a.filter_r(blockIdx.x, n);
    }
    if (fault == tall_grid) return;
    __syncthreads();
  }
}

__global__ void copy_kernel(Copy a, Fault fault) {
  const bool is_narrow = fault == index_wraps || fault == index_wraps_unsigned;
  const Index i =
      is_narrow ? static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x) : thread_index();
  const bool is_inside =
      fault == index_wraps_unsigned ? static_cast<size_t>(i) < static_cast<size_t>(a.n) : i < a.n;
  const Index head = reinterpret_cast<std::uintptr_t>(a.source.data()) % 16 / sizeof(Word);
  if (is_inside) a.target[i] = a.source[fault == assumed_alignment ? i - head : i];
}

__global__ void number_kernel(NumberParticles a, Fault fault) {
  const Index i = thread_index();
  if (i >= a.N) return;
  const Index id = a.next_id[0] + i;
  a.id[i] = fault == narrow_ids ? static_cast<int>(id) : id;
}

/// A block sums one tile of nodes in shared memory, and adds that to `sums`.
__global__ void spread_kernel(Spread a, View<double> sums, int tile_size, Fault fault) {
  extern __shared__ double tile[];
  const Index nodes = sums.size(), first = Index{blockIdx.x} * tile_size;
  for (int k = threadIdx.x; k < tile_size; k += blockDim.x) tile[k] = 0;
  __syncthreads();
  for (Index i = threadIdx.x; i < a.x.size(); i += blockDim.x) {
    const double s = (a.x[i] + 1) / 2 * nodes, left = floor(s);
    for (int side = 0; side < 2; ++side) {
      const Index k =
          (static_cast<Index>(left) + side) % nodes - (fault == tile_offset ? 0 : first);
      const double share = a.strength[i] * (side == 1 ? s - left : 1 - (s - left));
      if (k < 0 || k >= tile_size) continue;
      fault == plain_add ? tile[k] += share : atomicAdd(&tile[k], share);
    }
  }
  __syncthreads();
  for (int k = threadIdx.x; k < tile_size && first + k < nodes; k += blockDim.x)
    sums[first + k] += tile[k];
}

__global__ void add_kernel(View<const double> sums, View<double> grid) {
  const Index i = thread_index();
  if (i < grid.size()) grid[i] += sums[i];
}

__global__ void prefix_sum_kernel(View<const double> z, View<Index> before_cell) {
  const Index cell = thread_index();
  if (cell < before_cell.size()) before_cell[cell] = count_below(z, 1.0 * cell);
}

__global__ void extract_kernel(ExtractCell a, View<const Index> before_cell, Fault fault) {
  const Index i = thread_index(), last = before_cell.size() - 1;
  if (i >= a.w.size()) return;
  const Index cell_at_sort = a.cell + (fault == stale_prefix_sum ? 0 : a.n_move);
  const bool is_in =
      cell_at_sort < last && i >= before_cell[cell_at_sort] && i < before_cell[cell_at_sort + 1];
  a.selected[i] = is_in ? a.w[i] : 0;
}

struct Particle {
  Index id;
  double u, field;
};

__global__ void gather_line_kernel(GatherSortPush a, View<Particle> particles) {
  const Index i = thread_index();
  if (i >= a.z.size()) return;
  particles[i] = {i, a.u[i], a.field[static_cast<Index>((a.z[i] + 1) / 2 * a.field.size())]};
}

__global__ void sort_kernel(View<const double> z, View<const Particle> from, View<Particle> to,
                            Fault fault) {
  const Index i = thread_index();
  if (i >= z.size()) return;
  Index place = 0;
  for (Index k = 0; k < z.size(); ++k) place += z[k] < z[i] || (z[k] == z[i] && k < i);
  to[place] = {from[i].id, from[i].u, from[fault == partial_sort ? place : i].field};
}

__global__ void push_kernel(View<const Particle> particles, View<double> pushed) {
  const Index i = thread_index();
  if (i < pushed.size()) pushed[particles[i].id] = particles[i].u + particles[i].field;
}

__device__ pic::Location locate(const pic::Grid& grid, double x, double y, double z, Fault fault) {
  pic::Location at = pic::locate(grid, x, y, z);
  if (fault == negative_wrap) at.z.node = pic::place(z - grid.zmin, grid.inv_dz).node % grid.Nz;
  if (fault == split_tie) at.z.fraction -= floor(at.z.fraction);
  if (fault == division_on_axis) at.angle = {x / at.radius, y / at.radius};
  if (fault == float_function && at.radius > 0)
    at.angle = (1.0 / sqrtf(x * x + y * y)) * Complex{x, y};
  return at;
}

__global__ void cell_index_kernel(CellIndex a, Fault fault) {
  const Index i = thread_index();
  if (i >= a.x.size()) return;
  const pic::Location at =
      locate({a.zmin, 1 / a.dz, 1 / a.dr, a.Nz, a.Nr}, a.x[i], a.y[i], a.z[i], fault);
  a.cell[i] = at.z.node * (a.Nr + 1) + at.r.node;
}

template <int Width>
__global__ void deposit_kernel(DepositCharge a, Fault fault) {
  const Index i = thread_index();
  if (i >= a.x.size()) return;
  const pic::Grid grid = pic::grid_of(a, a.rho);
  const pic::Location at = locate(grid, a.x[i], a.y[i], a.z[i], fault);
  for (Index m = 0; m < a.rho.extent(0); ++m) {
    pic::scatter<Width>(a, i, at, m, [&](int /*component*/, int dj, int dn, Complex value) {
      // Applying the sign again undoes it, so that every mode is mirrored alike.
      if (fault == sign_below_axis) value *= pic::mirror_sign(at.r.node - Width / 2 + dn, m, false);
      Complex& target = a.rho[pic::stencil_element<Width>(grid, m, at.z.node, at.r.node, dj, dn)];
      atomicAdd(&target.re, value.re);
      atomicAdd(&target.im, value.im);
    });
  }
}

template <int Width>
__global__ void gather_kernel(Gather a, Fault fault) {
  const Index i = thread_index();
  if (fault == clamped_field) a.rmax_gather = INFINITY;
  if (i < a.x.size()) pic::gather<Width>(a, i);
}

/// Each mode's real parts come before its imaginary ones.
__global__ void split_kernel(FieldIn field, View<double, 3> parts) {
  const Index i = thread_index();
  if (i >= field.size()) return;
  const pic::Node at = pic::node_at(field.shape(), i);
  parts(at.m, at.j, at.n) = field[i].re;
  parts(at.m, field.extent(1) + at.j, at.n) = field[i].im;
}

__global__ void join_kernel(View<const double, 3> parts, FieldOut field) {
  const Index i = thread_index();
  if (i >= field.size()) return;
  const pic::Node at = pic::node_at(field.shape(), i);
  field[i] = {parts(at.m, at.j, at.n), parts(at.m, field.extent(1) + at.j, at.n)};
}

struct Term {
  unsigned char left, right, target;
  signed char sign;
};

struct ProductTable {
  Term terms[cga::blade_count * cga::blade_count];
};

__global__ void product_kernel(GeometricProduct a, ProductTable table) {
  const Index i = thread_index();
  if (i >= a.a.extent(0)) return;
  double sums[cga::blade_count] = {};
  for (const Term& term : table.terms)
    sums[term.target] += term.sign * a.a(i, term.left) * a.b(i, term.right);
  for (cga::Blade k = 0; k < cga::blade_count; ++k) a.product(i, k) = sums[k];
}

}  // namespace

void count_per_cell(const CountPerCell& a, Context& context, Fault fault) {
  launch(count_kernel, a.cells, context, a, fault);
}

void wrap_particles(const WrapParticles& a, Context& context, Fault fault) {
  const cuda::Geometry geometry = cuda::thread_per(a.z.size(), context);
  if (geometry.blocks == 0 && fault != empty_grid) return;
  wrap_kernel<<<geometry.blocks, geometry.block, 0, cuda::stream_of(context)>>>(a, fault);
}

void filter(const Filter& a, Context& context, Fault fault) {
  if (a.field.size() == 0) return;
  const dim3 grid(a.field.extent(0), std::min<Index>(a.field.extent(1), 65535));
  filter_kernel<<<grid, context.tuning("block", 4), 0, cuda::stream_of(context)>>>(a, fault);
}

void copy(const Copy& a, Context& context, Fault fault) {
  launch(copy_kernel, a.n, context, a, fault);
}

void number_particles(const NumberParticles& a, Context& context, Fault fault) {
  launch(number_kernel, a.N, context, a, fault);
}

void spread(const Spread& a, Context& context, Fault fault) {
  const View<double> sums = scratch<double>(context, a.grid.size());
  const bool is_used = std::exchange(context.cached<bool>(), true);
  if (fault != unset_scratch && (fault != stale_scratch || !is_used)) {
    cuda::check(
        cudaMemsetAsync(sums.data(), 0, sums.size() * sizeof(double), cuda::stream_of(context)));
  }
  const int tile = context.tuning("tile", 64);
  launch(spread_kernel, {cuda::blocks_for(sums.size(), tile), 32, tile * sizeof(double)}, context,
         a, sums, tile, fault);
  launch(add_kernel, sums.size(), context, sums, a.grid);
}

void extract_cell(const ExtractCell& a, Context& context, Fault fault) {
  const View<Index> before_cell = scratch<Index>(context, a.cells + 1);
  launch(prefix_sum_kernel, before_cell.size(), context, a.z, before_cell);
  launch(extract_kernel, a.z.size(), context, a, before_cell, fault);
}

void gather_sort_push(const GatherSortPush& a, Context& context, Fault fault) {
  const Index N = a.z.size();
  const View<Particle> unsorted = scratch<Particle>(context, N, 0),
                       sorted = scratch<Particle>(context, N, 1);
  launch(gather_line_kernel, N, context, a, unsorted);
  launch(sort_kernel, N, context, a.z, unsorted, sorted, fault);
  launch(push_kernel, N, context, sorted, a.pushed);
}

void cell_index(const CellIndex& a, Context& context, Fault fault) {
  launch(cell_index_kernel, a.x.size(), context, a, fault);
}

void deposit_charge(const DepositCharge& a, Context& context, Fault fault) {
  launch(a.shape == cubic_shape ? deposit_kernel<4> : deposit_kernel<2>, a.x.size(), context, a,
         fault);
}

void gather(const Gather& a, Context& context, Fault fault) {
  launch(a.shape == cubic_shape ? gather_kernel<4> : gather_kernel<2>, a.x.size(), context, a,
         fault);
}

void hankel(const Hankel& a, Context& context, Fault fault) {
  const auto [Nm, Nz, Nr] = a.field.shape();
  const View<double, 3> parts(scratch<double>(context, 2 * a.field.size(), 0).data(),
                              {Nm, 2 * Nz, Nr});
  const View<double, 3> product(scratch<double>(context, parts.size(), 1).data(), parts.shape());
  launch(split_kernel, a.field.size(), context, a.field, parts);
  cuda::check(cudaMemsetAsync(product.data(), 0, product.size() * sizeof(double),
                              cuda::stream_of(context)));
  const pic::Extents multiplied{1, fault == library_size ? Nz : 2 * Nz, Nr};
  for (Index m = 0; m < Nm; ++m) {
    cuda::multiply_batches({parts.slice(m).data(), multiplied}, CUBLAS_OP_N, a.matrix.range(m, 1),
                           {product.slice(m).data(), multiplied}, context);
  }
  launch(join_kernel, a.field.size(), context, product, a.result);
}

void geometric_product(const GeometricProduct& a, Context& context, Fault fault) {
  const auto place = [](cga::Blade blade) {
    return static_cast<unsigned char>(cga::position_of(blade));
  };
  ProductTable table{};
  for (cga::Blade s = 0; s < cga::blade_count; ++s) {
    for (cga::Blade t = 0; t < cga::blade_count; ++t) {
      // A mask that drops an entry leaves it as the product of the two scalar parts.
      const bool is_dropped = fault == product_table && s == t && s == cga::blade_count - 1;
      table.terms[s * cga::blade_count + t] =
          is_dropped ? Term{0, 0, 0, 1}
                     : Term{place(s), place(t), place(s ^ t),
                            static_cast<signed char>(cga::product_sign(s, t))};
    }
  }
  launch(product_kernel, a.a.extent(0), context, a, table);
}

}  // namespace kassay::known
