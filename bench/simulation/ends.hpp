// What happens to fields at the two ends of a local grid in z.
#pragma once

#include "bench/simulation/domain.hpp"
#include "bench/simulation/tables.hpp"

namespace kassay::simulation {

/// Each function takes a stack of fields with z as its third axis, in real space along z.
class Ends {
 public:
  Ends(Domain& domain, const Tables& tables);

  /// Replaces guard cells by the neighbours' values, and damps the open ends.
  void replace_and_damp(View<Complex, 4> fields);

  /// Adds the neighbours' values over all the cells that are shared with them.
  void add(View<Complex, 4> sources);

  /// Whether the fields are finite. One row tells, since every transform spreads a NaN over all.
  bool finite(View<Complex, 4> fields);

 private:
  /// Sends `rows` rows, from `offset` rows in, to each neighbour, and gives what they sent.
  Sides<View<Complex, 4>> swap_rows(View<Complex, 4> fields, Index offset, Index rows);

  /// Four buffers for so many rows of these fields.
  std::array<View<Complex, 4>, 4> buffers(View<Complex, 4> fields, Index rows);

  Domain& domain_;
  Index has_left_, has_right_;
  Buffer<double> z_profile_;
  Buffer<Complex> storage_;
  std::vector<Complex> row_;
};

}  // namespace kassay::simulation
