// The boundary, exchange, antenna and diagnostic kernels, which all work on a part of their arrays.
#include <algorithm>
#include <cmath>

#include "reference/maps.hpp"
#include "reference/pic.hpp"

namespace kassay::reference {
namespace {

/// Calls body(plane), where plane(stack) is one mode of one field of any stack like this one.
template <class T, class Body>
void for_each_plane(View<T, 4> stack, const Body& body) {
  for (Index c = 0; c < stack.extent(0); ++c) {
    for (Index m = 0; m < stack.extent(1); ++m) {
      body([&](auto other) { return mode(other.slice(c), m); });
    }
  }
}

}  // namespace

void wrap_particles(const WrapParticles& a) {
  const double length = a.zmax - a.zmin;
  for (double& z : a.z) {
    if (std::isnan(z) || (a.zmin <= z && z < a.zmax)) continue;
    const double offset = std::remainder(z - a.zmin, length);
    z = a.zmin + (offset < 0 ? offset + length : offset);
    if (std::isnan(z) || z >= a.zmax) z = a.zmin;
  }
}

void shift_spectral(const ShiftSpectral& a) {
  for (Index j = 0; j < a.shift.size(); ++j) {
    const Number P = std::pow(number(a.shift[j]), std::abs(static_cast<double>(a.n_move)));
    for (Index m = 0; m < a.field.extent(0) && a.n_move != 0; ++m) {
      mode(a.field, m).row(j) *= a.n_move < 0 ? std::conj(P) : P;
    }
  }
}

void damp_z(const DampZ& a) {
  for_each_plane(a.fields, [&](auto plane) {
    for (Index j = 0; j < a.profile.size(); ++j) {
      if (a.use_left) plane(a.fields).row(j) *= a.profile[j];
      if (a.use_right) plane(a.fields).row(a.fields.extent(2) - 1 - j) *= a.profile[j];
    }
  });
}

void damp_pml(const DampPml& a) {
  for_each_element(a.Et, [&](Index m, Index j, Index n) {
    const Index depth = n - (a.Et.extent(2) - a.profile.size());
    if (depth < 0) return;
    const double d = a.profile[depth];
    for (const auto& [t, t_pml, z] :
         {std::array{a.Et, a.Et_pml, a.Ez}, std::array{a.Bt, a.Bt_pml, a.Bz}}) {
      const Number split = number(t_pml(m, j, n));
      number(t(m, j, n)) = (number(t(m, j, n)) - split) + d * split;
      number(t_pml(m, j, n)) = d * split;
      number(z(m, j, n)) *= d;
    }
  });
}

void pack(const Pack& a) {
  const Index Nz = a.fields.extent(2), n = a.left.extent(2);
  for_each_plane(a.fields, [&](auto plane) {
    if (a.use_left) plane(a.left) = plane(a.fields).middleRows(a.offset, n);
    if (a.use_right) plane(a.right) = plane(a.fields).middleRows(Nz - a.offset - n, n);
  });
}

void replace_guards(const ReplaceGuards& a) {
  for_each_plane(a.fields, [&](auto plane) {
    if (a.use_left) plane(a.fields).topRows(a.left.extent(2)) = plane(a.left);
    if (a.use_right) plane(a.fields).bottomRows(a.right.extent(2)) = plane(a.right);
  });
}

void add_guards(const AddGuards& a) {
  for_each_plane(a.fields, [&](auto plane) {
    if (a.use_left) plane(a.fields).topRows(a.left.extent(2)) += plane(a.left);
    if (a.use_right) plane(a.fields).bottomRows(a.right.extent(2)) += plane(a.right);
  });
}

void route_particles(const RouteParticles& a) {
  for (Index i = 0; i < a.z.size(); ++i) {
    a.cell[i] += 1;
    if (a.z[i] > a.z_right) a.cell[i] = a.n_cells + 1;
    if (a.z[i] < a.z_left) a.cell[i] = 0;
  }
}

void split_particles(const SplitParticles& a) {
  const Word* first = a.array.begin();
  std::copy(first, first + a.i_min, a.left.begin());
  std::copy(first + a.i_min, first + a.i_max, a.stay.begin());
  std::copy(first + a.i_max, a.array.end(), a.right.begin());
}

void merge_particles(const MergeParticles& a) {
  Word* next = std::ranges::copy(a.left, a.result.begin()).out;
  next = std::ranges::copy(a.stay, next).out;
  std::ranges::copy(a.right, next);
}

void add_charge(const AddCharge& a) {
  for (Index m = 0; m < a.rho.extent(0); ++m) {
    mode(a.rho, m).middleRows(a.iz_min, 2) += mode(a.rho_buffer, m);
  }
}

void add_current(const AddCurrent& a) {
  add_charge({a.iz_min, a.Jr_buffer, a.Jr});
  add_charge({a.iz_min, a.Jt_buffer, a.Jt});
  add_charge({a.iz_min, a.Jz_buffer, a.Jz});
}

void extract_array(const ExtractArray& a) {
  std::copy_n(a.array.begin() + a.start, a.n, a.selected.begin());
}

void extract_particles(const ExtractParticles& a) {
  Index row = 0;
  for (const auto& attribute : {a.x, a.y, a.z, a.ux, a.uy, a.uz, a.w, a.inv_gamma}) {
    table(a.selected).row(row++) = flat(attribute).middleCols(a.start, a.n);
  }
}

void extract_slice(const ExtractSlice& a) {
  Index f = 0;
  for (const FieldIn& G : {a.Er, a.Et, a.Ez, a.Br, a.Bt, a.Bz, a.Jr, a.Jt, a.Jz, a.rho}) {
    auto rows = mode(a.slice, f++);
    for (Index m = 0; m < G.extent(0); ++m) {
      const auto pair = mode(G, m).block(a.iz, 0, 2, a.Nr_out).eval();
      const auto g = (a.Sz * pair.row(0) + (1 - a.Sz) * pair.row(1)).eval();
      if (m == 0) {
        rows.row(0) = g.real();
      } else {
        rows.row(2 * m - 1) = 2 * g.real();
        rows.row(2 * m) = 2 * g.imag();
      }
    }
  }
}

}  // namespace kassay::reference
