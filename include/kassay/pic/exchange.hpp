// What goes to neighbouring domains: guard cells and particles.
#pragma once

#include "kassay/pic/types.hpp"

namespace kassay {

/// Copies n rows, `offset` rows in from either end, to buffers.
struct Pack {
  FieldsIn fields;
  Index offset, use_left, use_right;
  InOut<Complex, "Nc, Nm, n, Nr"> left, right;
};

/// Overwrites the n rows at either end from buffers.
struct ReplaceGuards {
  In<Complex, "Nc, Nm, n, Nr"> left, right;
  Index use_left, use_right;
  FieldsInOut fields;
};

/// Adds buffers to the n rows at either end.
struct AddGuards {
  In<Complex, "Nc, Nm, n, Nr"> left, right;
  Index use_left, use_right;
  FieldsInOut fields;
};

/// Turns cells into keys that sort leavers to the two ends: 0 for z < z_left, n_cells + 1 for
/// z > z_right, and cell + 1 for the particles that stay.
struct RouteParticles {
  In<double, "N"> z;
  double z_left, z_right;
  Index n_cells;
  InOut<Index, "N"> cell;
};

/// Cuts one attribute of sorted particles in three.
struct SplitParticles {
  In<Word, "N"> array;
  Index i_min, i_max;
  Out<Word, "i_min"> left;
  Out<Word, "i_max - i_min"> stay;
  Out<Word, "N - i_max"> right;
};

/// Joins three parts of one attribute.
struct MergeParticles {
  In<Word, "N_left"> left;
  In<Word, "N_stay"> stay;
  In<Word, "N_right"> right;
  Out<Word, "N_left + N_stay + N_right"> result;
};

namespace cuda {
Kernel<Pack> pack;
Kernel<ReplaceGuards> replace_guards;
Kernel<AddGuards> add_guards;
Kernel<RouteParticles> route_particles;
Kernel<SplitParticles> split_particles;
Kernel<MergeParticles> merge_particles;
}  // namespace cuda

namespace cpu {
Kernel<Pack> pack;
Kernel<ReplaceGuards> replace_guards;
Kernel<AddGuards> add_guards;
Kernel<RouteParticles> route_particles;
Kernel<SplitParticles> split_particles;
Kernel<MergeParticles> merge_particles;
}  // namespace cpu

}  // namespace kassay
