// What happens to fields at the two ends of a local grid in z.
#pragma once

#include "simulation/domain.hpp"
#include "simulation/tables.hpp"

namespace kassay::simulation {

/// Each function takes a stack of fields with z as its third axis, in real space along z.
class Ends {
 public:
  Ends(Domain& domain, const Tables& tables);

  /// Replaces guard cells by the neighbours' values, and damps the open ends.
  void replace_and_damp(View<Complex, 4> fields);

  /// Adds the neighbours' values over all the cells that are shared with them.
  void add(View<Complex, 4> sources);

  /// The same as replace_and_damp and then `transform(from, to)`, which must treat each row alone.
  /// The rows go to the neighbours while the transform runs, and theirs are transformed after it.
  using Transform = std::function<void(View<Complex, 4> from, View<Complex, 4> to)>;
  void replace_and_damp_during(const Transform& transform, View<Complex, 4> from,
                               View<Complex, 4> to);

 private:
  /// Sends `rows` rows, from `offset` rows in, to each neighbour. Gives the buffers of what was
  /// sent and of what was received.
  struct Swapped {
    Sides<View<Complex, 4>> sent, received;
  };
  Swapped swap_rows(View<Complex, 4> fields, Index offset, Index rows,
                    const std::function<void()>& meanwhile = {});

  void replace(Sides<View<Complex, 4>> guards, View<Complex, 4> fields);
  void damp(View<Complex, 4> fields);

  Domain& domain_;
  Index has_left_, has_right_;
  Buffer<double> z_profile_;
  Buffer<Complex> storage_;
};

}  // namespace kassay::simulation
