// Functions of each row of a matrix. Most have a sound form and one with a common mistake, which
// noise on the listed sizes does not show.
#pragma once

#include "kassay/context.hpp"

namespace kassay::awkward {

enum class Function {
  sigmoid,
  softplus,
  versine,
  half_square,
  log_sum_exp,
  spread,
  running_sum,
  least,
  place_of_least,
  clamp,
  sign_bit,
  smooth,
};

void map_rows(const float* x, float* y, int rows, int width, Function function, bool is_sound);

void add_integers(const int* x, int* sum, int count);

/// y = x, by a kernel with accepted findings, and with a part that only one value reaches.
void copy_with_marks(const float* x, float* y, int count, Context& context);

/// y = x, by way of scratch memory.
enum class Copy {
  sound,
  pooled,
  reads_padding,
  uses_padding,
  clears_only_once,
  leaks,
  keeps_small_scratch,
  leaves_stream,
  stays_on_default_stream,
  stages_whole_row,
  checks_staging,
  drops_row_tail,
  multiplies_ints,
};

void copy_rows(const float* x, float* y, int rows, int width, Copy how, Context& context);

}  // namespace kassay::awkward
