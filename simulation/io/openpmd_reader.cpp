#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/lexical_cast/try_lexical_convert.hpp>
#include <cmath>
#include <span>

#include "harness/core/conform.hpp"
#include "harness/support/errors.hpp"
#include "simulation/io/openpmd.hpp"

namespace kassay::simulation {
namespace {

using hdf5::Reader;

template <class Value>
void expect_attribute(bool condition, const std::string& path, std::string_view attribute,
                      const Value& value, std::string_view expected) {
  if (condition) return;
  throw InputError(
      fmt::format("attribute {} of {} is {}; expected {}", attribute, path, value, expected));
}

/// A record's component in SI units. A constant one is spelled out.
Array read_component(const Reader& file, const std::string& path) {
  Array values;
  if (file.is_group(path)) {
    Shape shape;
    for (const double extent : file.numbers(path, "shape")) {
      expect_attribute(extent >= 0 && extent < 0x1p48, path, "shape", extent, "a size");
      shape.push_back(static_cast<Index>(extent));
    }
    values = Array::of<double>(shape);
    std::ranges::fill(values.view<double>(), file.number(path, "value"));
  } else {
    values = conform(file.dataset(path), ElementType::float64, path);
  }
  const double unit = file.number(path, "unitSI");
  for (double& value : values.view<double>()) value *= unit;
  return values;
}

void require_dimension(const Reader& file, const std::string& group, const std::string& record) {
  std::vector<double> wanted(7);
  std::ranges::copy(record_dimensions.at(record), wanted.begin());
  const std::vector<double> given = file.numbers(group + record, "unitDimension");
  expect_attribute(given == wanted, group + record, "unitDimension", given,
                   fmt::format("{}", wanted));
}

struct Extents {
  Index Nz, Nr;
};

/// A mesh record, whose cells must be of the deck's size.
class Mesh {
 public:
  Mesh(const Reader& file, std::string path, const Deck& deck)
      : file_(file), path_(std::move(path)), deck_(deck) {
    for (const auto& [name, wanted] : {std::pair{"geometry", "thetaMode"}, {"dataOrder", "C"}}) {
      const std::string given = file.text(path_, name);
      expect_attribute(given == wanted, path_, name, given, wanted);
    }
    const std::string axes = fmt::format("{}", fmt::join(file.texts(path_, "axisLabels"), ", "));
    expect_attribute(axes == "r, z" || axes == "z, r", path_, "axisLabels", axes, "r and z");
    z_first_ = axes == "z, r";
    const double unit = file.number(path_, "gridUnitSI");
    const Point spacing = point(path_, "gridSpacing", unit);
    expect_attribute(agrees(spacing.r, deck.dr()) && agrees(spacing.z, deck.dz()), path_,
                     "gridSpacing", fmt::format("dr = {}, dz = {}", spacing.r, spacing.z),
                     fmt::format("the deck's dr = {}, dz = {}", deck.dr(), deck.dz()));
    offset_ = point(path_, "gridGlobalOffset", unit);
  }

  /// Where the box starts, if the points of the component at `path` are the centres of its cells.
  double zmin(const std::string& path) const {
    return offset_.z + (point(path, "position").z - 0.5) * deck_.dz();
  }

  /// A component, whose points must be the centres of the cells of a box that starts at `box_zmin`.
  Array read(const std::string& component, double box_zmin, Extents extents) const {
    const auto [Nz, Nr] = extents;
    const std::string path = path_ + component;
    const Array stored = read_component(file_, path);
    Shape shape{2 * deck_.Nm - 1, Nr, Nz};
    if (z_first_) std::swap(shape[1], shape[2]);
    require_shape(stored, shape, path);
    require_centred(path, box_zmin);
    const double sign = sign_of_imaginary_part();
    Array field = Array::of<Complex>({deck_.Nm, Nz, Nr});
    const View<double, 3> rows = stored.view<double, 3>();
    const View<Complex, 3> modes = field.view<Complex, 3>();
    for (Index j = 0; j < Nz; ++j) {
      for (Index n = 0; n < Nr; ++n) {
        const auto row = [&](Index k) { return z_first_ ? rows(k, j, n) : rows(k, n, j); };
        modes(0, j, n) = {row(0), 0};
        for (Index m = 1; m < deck_.Nm; ++m)
          modes(m, j, n) = {row(2 * m - 1) / 2, sign * row(2 * m) / 2};
      }
    }
    return field;
  }

 private:
  struct Point {
    double r, z;
  };

  Point point(const std::string& path, const char* attribute, double unit = 1) const {
    const std::vector<double> values = file_.numbers(path, attribute);
    expect_attribute(values.size() == 2, path, attribute, values, "a value for each of r and z");
    return {values[z_first_ ? 1 : 0] * unit, values[z_first_ ? 0 : 1] * unit};
  }

  void require_centred(const std::string& path, double box_zmin) const {
    const Point cells{offset_.r / deck_.dr() + point(path, "position").r,
                      (zmin(path) - box_zmin) / deck_.dz() + 0.5};
    if (agrees(cells.r, 0.5) && agrees(cells.z, 0.5)) return;
    throw InputError(fmt::format(
        "position and gridGlobalOffset put the first point of {} at r = {:.6f}, z = {:.6f} cells; "
        "expected 0.5 and 0.5, since every component of E and B is at the cells' centres",
        path, cells.r, cells.z));
  }

  double sign_of_imaginary_part() const {
    const std::string parameters = file_.text(path_, "geometryParameters");
    const auto has = [&](const char* text) { return parameters.find(text) != std::string::npos; };
    expect_attribute(has("imag=+") != has("imag=-"), path_, "geometryParameters", parameters,
                     "imag=+ or imag=- in it");
    return has("imag=+") ? 1 : -1;
  }

  const Reader& file_;
  std::string path_;
  const Deck& deck_;
  bool z_first_ = false;
  Point offset_{};
};

/// Fills the state's fields, and its zmin if there is a mesh.
void read_meshes(const Reader& file, const std::string& group, const Deck& deck, Extents extents,
                 State& state) {
  if (file.has(group + "E") != file.has(group + "B")) {
    throw InputError(fmt::format("{}{} is missing; expected both E and B, or neither", group,
                                 file.has(group + "E") ? "B" : "E"));
  }
  for (const std::string component : {"E/r", "J/r", "rho"}) {
    const std::string mesh = group + component.substr(0, component.find('/'));
    if (!file.has(mesh)) continue;
    state.zmin = Mesh(file, mesh, deck).zmin(group + component);
    break;
  }
  if (!file.has(group + "E")) return;
  for (const std::string vector : {"E", "B"}) {
    const Mesh mesh(file, group + vector, deck);
    require_dimension(file, group, vector);
    for (const char axis : {'r', 't', 'z'})
      state.fields[vector + axis] = mesh.read({'/', axis}, state.zmin, extents);
  }
}

/// The records of one species, with each value for one physical particle.
class ParticleRecords {
 public:
  ParticleRecords(const Reader& file, std::string group)
      : file_(file),
        group_(std::move(group)),
        count_(read_component(file, group_ + "position/z").size()),
        weights_(as_stored(group_ + "weighting")) {}

  const Array& weights() const { return weights_; }

  Array read(const std::string& record, const std::string& component = "") const {
    const std::string path = group_ + record;
    Array values = as_stored(path + component);
    // These two attributes are from the ED-PIC extension, which a file need not use.
    const double is_weighted =
        file_.has_attribute(path, "macroWeighted") ? file_.number(path, "macroWeighted") : 0;
    expect_attribute(is_weighted == 0 || is_weighted == 1, path, "macroWeighted", is_weighted,
                     "0 or 1");
    if (is_weighted == 0) return values;
    const double power = file_.number(path, "weightingPower");
    const View<double> each = values.view<double>(), w = weights_.view<double>();
    for (Index i = 0; i < count_; ++i) each[i] /= std::pow(w[i], power);
    return values;
  }

  /// A record that the file may leave out must otherwise have the deck's value.
  void require_value(const std::string& record, const char* key, double wanted) const {
    if (!file_.has(group_ + record)) return;
    const Array values = read(record);
    for (const double given : values.view<double>()) {
      if (agrees(given, wanted)) continue;
      throw InputError(fmt::format("{}{} is {} for one particle; expected the deck's {} = {}",
                                   group_, record, given, key, wanted));
    }
  }

 private:
  Array as_stored(const std::string& path) const {
    Array values = read_component(file_, path);
    // FBPIC gives its constants a shape of one.
    if (file_.is_group(path) && values.size() == 1) {
      const double value = values.view<double>()[0];
      values = Array::of<double>({count_});
      std::ranges::fill(values.view<double>(), value);
    }
    require_shape(values, {count_}, path);
    return values;
  }

  const Reader& file_;
  std::string group_;
  Index count_;
  Array weights_;
};

HostParticles read_particles(const Reader& file, const std::string& group, const Species& species) {
  const ParticleRecords records(file, group);
  records.require_value("charge", "q", species.q);
  records.require_value("mass", "m", species.m);
  for (const char* record : {"position", "momentum"}) require_dimension(file, group, record);

  HostParticles particles{{"w", records.weights()}};
  const double to_u = 1 / (species.m * si::c);
  for (const std::string axis : {"x", "y", "z"}) {
    for (double& u : (particles["u" + axis] = records.read("momentum", "/" + axis)).view<double>())
      u *= to_u;
    const View<double> position =
        (particles[axis] = records.read("position", "/" + axis)).view<double>();
    const Array offsets = records.read("positionOffset", "/" + axis);
    std::ranges::transform(position, offsets.view<double>(), position.begin(), std::plus());
  }
  for (const Attribute& attribute : attributes_of(species)) {
    if (!particles.contains(attribute.name))
      particles[attribute.name] = file.dataset(group + attribute.name);
  }
  return particles;
}

/// The step needs E, B and the positions at one time, and the momenta half a step before it.
void require_time(const Reader& file, const std::string& record, double may_lag_by = 0) {
  const double offset = file.number(record, "timeOffset");
  expect_attribute(offset == 0 || agrees(offset, -may_lag_by), record, "timeOffset", offset,
                   may_lag_by == 0 ? "0" : "-dt/2");
}

/// The group of the file's one iteration.
std::string base_of(const Reader& file) {
  const std::string version = file.text("/", "openPMD");
  expect_attribute(version.starts_with("1."), "/", "openPMD", version, "version 1");
  const std::vector<std::string> iterations = file.list("/data");
  if (iterations.size() != 1)
    throw InputError(fmt::format("/data holds {} iterations; expected one", iterations.size()));
  return "/data/" + iterations.front();
}

std::string group_named_by(const Reader& file, const char* attribute) {
  return std::filesystem::path(base_of(file)) / file.text("/", attribute) / "";
}

State read_iteration(const Reader& file, const Deck& deck, Extents extents) {
  const std::string base = base_of(file);
  State state{.zmin = deck.zmin};
  if (file.has_attribute("/", "meshesPath")) {
    const std::string meshes = group_named_by(file, "meshesPath");
    read_meshes(file, meshes, deck, extents, state);
    for (const char* vector : {"E", "B"}) {
      if (!state.fields.empty()) require_time(file, meshes + vector);
    }
  }
  if (!file.has_attribute("/", "particlesPath")) return state;
  const std::string particles = group_named_by(file, "particlesPath");
  for (const std::string& name : file.list(particles)) {
    const std::string group = particles + name + '/';
    const Species& species = species_named(deck, name);
    if (!state.species.emplace(species.name, read_particles(file, group, species)).second)
      throw InputError(
          fmt::format("two of its species stand for '{}'; expected one", species.name));
    require_time(file, group + "position");
    // FBPIC's momenta lag too, though it gives them an offset of 0.
    require_time(file, group + "momentum", file.number(base, "dt") / 2);
  }
  return state;
}

bool covers_local_grid(const Reader& file, const Layout& layout) {
  if (!file.has_attribute("/", "meshesPath")) return false;
  const std::string path = group_named_by(file, "meshesPath") + "E/r";
  return file.has(path) &&
         read_component(file, path).shape() == Shape{2 * layout.Nm - 1, layout.Nr, layout.Nz};
}

}  // namespace

State read_openpmd(const Reader& file, const Deck& deck, const Layout& whole) {
  if (!covers_local_grid(file, whole)) return read_iteration(file, deck, {deck.Nz, deck.Nr});
  State state = read_iteration(file, deck, {whole.Nz, whole.Nr});
  state.zmin = whole.edge(state.zmin, whole.row_of(0));
  for (auto& [name, field] : state.fields) field = physical_part(field.view<Complex, 3>(), whole);
  return state;
}

State read_fbpic_checkpoint(const Reader& file, const Deck& deck, const Layout& layout) {
  if (!covers_local_grid(file, layout)) {
    throw InputError(fmt::format(
        "expected a checkpoint, with E on the {} x {} cells and {} modes of this rank, guard and "
        "damping cells included. A snapshot can be an initial_state",
        layout.Nz, layout.Nr, layout.Nm));
  }
  const Extents extents{layout.Nz, layout.Nr};
  State state = read_iteration(file, deck, extents);
  for (const char* name : std::span(split_field_names).first(layout.components() - 6)) {
    state.fields[name] =
        Mesh(file, group_named_by(file, "meshesPath") + name, deck).read("", state.zmin, extents);
  }
  state.zmin = layout.edge(state.zmin, layout.row_of(0));

  const std::string base = base_of(file), number = std::filesystem::path(base).filename();
  const double unit = file.number(base, "timeUnitSI"), dt = file.number(base, "dt") * unit;
  expect_attribute(agrees(dt, deck.dt), base, "dt", dt, fmt::format("the deck's, {}", deck.dt));
  state.time = file.number(base, "time") * unit;
  if (!boost::conversion::try_lexical_convert(number, state.iteration))
    throw InputError(base + " is not named by a step; expected a whole number");
  return state;
}

}  // namespace kassay::simulation
