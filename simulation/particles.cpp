#include "simulation/particles.hpp"

#include <algorithm>

#include "kassay/pic/boundary.hpp"
#include "kassay/pic/diag.hpp"
#include "kassay/pic/exchange.hpp"
#include "kassay/pic/particles.hpp"

namespace kassay::simulation {
namespace {

template <class T>
View<T> as(View<Word> words) {
  return {reinterpret_cast<T*>(words.data()), words.shape()};
}

}  // namespace

Particles::Particles(Domain& domain, const Species& species, HostParticles initial,
                     bool keeps_inv_gamma)
    : domain_(domain), species_(species), count_(count_of(initial)) {
  std::vector<Attribute> attributes = attributes_of(species);
  // It comes first, while the momenta are still on the host.
  if (keeps_inv_gamma) attributes.insert(attributes.begin(), {"inv_gamma", ElementType::float64});
  for (const Attribute& attribute : attributes) {
    Column& column = columns_.emplace_back(Column{attribute});
    upload(initial, attribute,
           domain.machine.reserve(column.values, species.name + " attribute", count_));
    initial.erase(
        attribute.name);  // So that the host's copy and the device's are never both whole.
  }
}

void Particles::upload(const HostParticles& particles, const Attribute& attribute,
                       View<Word> to) const {
  const Array values =
      attribute.name == "inv_gamma" ? inv_gamma_of(particles) : particles.at(attribute.name);
  domain_.machine.device().upload(to.data(), values.data(), values.bytes());
}

View<double> Particles::operator[](std::string_view name) const {
  const auto named = [&](const Column& column) { return column.attribute.name == name; };
  return as<double>(live(std::ranges::find_if(columns_, named)->values));
}

View<Word, 2> Particles::block(Buffer<Word>& buffer, Index count) const {
  const Index rows = std::ssize(columns_);
  return reshape(domain_.machine.reserve(buffer, "particle buffer", rows * count), rows, count);
}

void Particles::find_order(double box_zmin, bool route) {
  Machine& machine = domain_.machine;
  const Layout& layout = domain_.layout;
  const Index cells = layout.Nz * (layout.Nr + 1), keys = route ? cells + 2 : cells;
  const View<Index> cell = machine.reserve(cell_, "cell", count_);
  const Particles& self = *this;
  machine.run(CellIndex{.x = self["x"],
                        .y = self["y"],
                        .z = self["z"],
                        .zmin = layout.local_zmin(box_zmin),
                        .dz = layout.dz,
                        .dr = layout.dr,
                        .Nz = layout.Nz,
                        .Nr = layout.Nr,
                        .cell = cell});
  if (route) {
    machine.run(RouteParticles{self["z"], layout.edge(box_zmin, layout.first_owned),
                               layout.edge(box_zmin, layout.first_owned + layout.owned), cells,
                               cell});
  }
  machine.run(Sort{cell, keys, machine.reserve(order_, "order", count_),
                   as<Index>(machine.reserve(spare_, species_.name + " attribute", count_)),
                   machine.reserve(prefix_sum_, "prefix_sum", keys)});
}

void Particles::sort(double box_zmin) {
  domain_.stages.run(Stage::sort, [&] {
    find_order(box_zmin, false);
    for (Column& column : columns_) {
      domain_.machine.run(Permute{live(column.values), order_.range(0, count_), live(spare_)});
      std::swap(column.values, spare_);
    }
  });
}

void Particles::exchange(double box_zmin, const HostParticles& injected) {
  Machine& machine = domain_.machine;
  const Layout& layout = domain_.layout;
  domain_.stages.run(Stage::sort, [&] { find_order(box_zmin, true); });
  const Index i_min = machine.element<Index>(prefix_sum_, 0);
  const Index i_max = machine.element<Index>(prefix_sum_, layout.Nz * (layout.Nr + 1));
  const Index staying = i_max - i_min;
  const Sides<View<Word, 2>> leaving{block(outbox_.left, i_min),
                                     block(outbox_.right, count_ - i_max)};
  for (Index row = 0; Column & column : columns_) {
    machine.run(Permute{live(column.values), order_.range(0, count_), live(spare_)});
    machine.run(SplitParticles{live(spare_), i_min, i_max, leaving.left.slice(row),
                               column.values.range(0, staying), leaving.right.slice(row)});
    ++row;
  }

  // Only a rank with no right neighbour injects, so the injected take that neighbour's place.
  const Sides<Index> counts =
      layout.ranks > 1 ? domain_.exchange({i_min, count_ - i_max}) : Sides<Index>{};
  const Sides<View<Word, 2>> arrived{
      block(inbox_.left, counts.left),
      block(inbox_.right, layout.right ? counts.right : count_of(injected))};
  if (layout.ranks > 1) domain_.exchange(leaving, arrived);
  if (!domain_.deck.open_z) wrap_across_seam(box_zmin, arrived);

  count_ = arrived.left.extent(1) + staying + arrived.right.extent(1);
  for (Index row = 0; Column & column : columns_) {
    if (!layout.right) upload(injected, column.attribute, arrived.right.slice(row));
    machine.run(MergeParticles{arrived.left.slice(row), column.values.range(0, staying),
                               arrived.right.slice(row),
                               machine.reserve(spare_, species_.name + " attribute", count_)});
    std::swap(column.values, spare_);
    ++row;
  }
}

void Particles::wrap_across_seam(double box_zmin, Sides<View<Word, 2>> arrived) {
  const Layout& layout = domain_.layout;
  const double length = static_cast<double>(domain_.deck.Nz) * layout.dz;
  const Index z =
      std::ranges::find(columns_, "z", [](const Column& c) { return c.attribute.name; }) -
      columns_.begin();
  const auto bring_near = [&](double seam, View<Word, 2> particles) {
    domain_.machine.run(
        WrapParticles{seam - length / 2, seam + length / 2, as<double>(particles.slice(z))});
  };
  if (layout.rank == 0) bring_near(box_zmin, arrived.left);
  if (layout.rank == layout.ranks - 1) bring_near(box_zmin + length, arrived.right);
}

HostParticles Particles::download() const {
  HostParticles particles = blank_particles(species_, count_);
  for (const Column& column : columns_) {
    const auto wanted = particles.find(column.attribute.name);
    if (wanted == particles.end()) continue;
    domain_.machine.device().download(wanted->second.data(), column.values.data(),
                                      wanted->second.bytes());
  }
  return particles;
}

HostParticles Particles::download_near(double box_zmin, double z_low, double z_high) {
  Machine& machine = domain_.machine;
  const Layout& layout = domain_.layout;
  // How many particles are in the rows of cells below that of z, and `extra` rows more.
  const auto count_below = [&](double z, double extra) {
    const double row = std::ceil((z - layout.local_zmin(box_zmin)) / layout.dz - 0.5) + extra;
    const auto rows = static_cast<Index>(std::clamp(row, 0.0, static_cast<double>(layout.Nz)));
    return rows == 0 ? 0 : machine.element<Index>(prefix_sum_, rows * (layout.Nr + 1) - 1);
  };
  const Index start = count_below(z_low, -1), count = count_below(z_high, 2) - start;
  const View<Word, 2> selected = block(outbox_.left, count);
  HostParticles particles = blank_particles(species_, count);
  for (Index row = 0; const Column& column : columns_) {
    const auto wanted = particles.find(column.attribute.name);
    if (wanted == particles.end()) continue;
    machine.run(ExtractArray{start, count, live(column.values), selected.slice(row)});
    machine.device().download(wanted->second.data(), selected.slice(row++).data(),
                              wanted->second.bytes());
  }
  return particles;
}

}  // namespace kassay::simulation
