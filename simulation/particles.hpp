// One species on one rank, in the device's memory.
#pragma once

#include "simulation/attributes.hpp"
#include "simulation/domain.hpp"

namespace kassay::simulation {

class Particles {
 public:
  /// With `keeps_inv_gamma`, they carry that as one more attribute.
  Particles(Domain& domain, const Species& species, HostParticles initial, bool keeps_inv_gamma);

  const Species& species() const { return species_; }
  Index count() const { return count_; }

  /// A real attribute. Sorting and exchanging move it.
  View<double> operator[](std::string_view name) const;

  /// Sorts by cell. As in the others, `box_zmin` is the left edge of the physical box.
  void sort(double box_zmin);

  /// Sorts, sends those outside the owned cells to the neighbours or drops them at an open end,
  /// and takes in the neighbours' and the injected ones.
  void exchange(double box_zmin, const HostParticles& injected);

  HostParticles download() const;

  /// At least those between two values of z, from an open box that has just been sorted.
  HostParticles download_near(double box_zmin, double z_low, double z_high);

 private:
  struct Column {
    Attribute attribute;
    Buffer<Word> values;
  };

  /// Finds `order_` and `prefix_sum_`. With `route`, leavers come first and last.
  void find_order(double box_zmin, bool route);
  View<Word> live(const Buffer<Word>& buffer) const { return buffer.range(0, count_); }
  /// A row of `count` values for each attribute.
  View<Word, 2> block(Buffer<Word>& buffer, Index count) const;
  void wrap_across_seam(double box_zmin, Sides<View<Word, 2>> arrived);
  void upload(const HostParticles& particles, const Attribute& attribute, View<Word> to) const;

  Domain& domain_;
  const Species& species_;
  Index count_;
  std::vector<Column> columns_;
  /// A column's new values are written here, and the two then swap.
  Buffer<Word> spare_;
  Buffer<Index> cell_, order_, prefix_sum_;
  Sides<Buffer<Word>> outbox_, inbox_;
};

}  // namespace kassay::simulation
