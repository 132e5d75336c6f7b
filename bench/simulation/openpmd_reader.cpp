#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "bench/harness/conform.hpp"
#include "bench/harness/errors.hpp"
#include "bench/simulation/openpmd.hpp"

namespace kassay::simulation {
namespace {

using hdf5::Reader;

/// A record's component in SI units, times `factor`. A constant one is spelled out.
Array read_component(const Reader& file, const std::string& path, double factor = 1) {
  Array values;
  if (file.is_group(path)) {
    Shape shape;
    for (const double extent : file.numbers(path, "shape")) {
      const bool is_size = extent >= 0 && extent < 0x1p48;
      if (!is_size) throw InputError("attribute shape of " + path + " is not a size");
      shape.push_back(static_cast<Index>(extent));
    }
    values = Array::of<double>(shape);
    std::ranges::fill(values.view<double>(), file.number(path, "value"));
  } else {
    values = conform(file.dataset(path), ElementType::float64, path);
  }
  factor *= file.number(path, "unitSI");
  for (double& value : values.view<double>()) value *= factor;
  return values;
}

/// Checks a mesh against the deck's grid, and gives its left edge.
double left_edge(const Reader& file, const std::string& mesh, const Deck& deck) {
  if (file.text(mesh, "geometry") != "thetaMode")
    throw InputError(mesh + " is not cylindrical; expected the geometry thetaMode");
  const std::vector<double> spacing = file.numbers(mesh, "gridSpacing"),
                            offset = file.numbers(mesh, "gridGlobalOffset");
  const double unit = file.number(mesh, "gridUnitSI");
  const auto near = [&](double given, double wanted) {
    return std::abs(given * unit / wanted - 1) < 1e-6;
  };
  if (spacing.size() != 2 || offset.size() != 2 || !near(spacing[0], deck.dr()) ||
      !near(spacing[1], deck.dz())) {
    throw InputError(fmt::format("{} has gridSpacing ({}); expected the deck's (dr, dz) = ({}, {})",
                                 mesh, fmt::join(spacing, ", "), deck.dr(), deck.dz()));
  }
  return offset[1] * unit;
}

Array read_field(const Reader& file, const std::string& path, const Deck& deck) {
  const Array stored = read_component(file, path);
  require_shape(stored, {2 * deck.Nm - 1, deck.Nr, deck.Nz}, path);
  Array field = Array::of<Complex>({deck.Nm, deck.Nz, deck.Nr});
  const View<double, 3> rows = stored.view<double, 3>();
  const View<Complex, 3> modes = field.view<Complex, 3>();
  for (Index j = 0; j < deck.Nz; ++j) {
    for (Index n = 0; n < deck.Nr; ++n) {
      modes(0, j, n) = {rows(0, n, j), 0};
      for (Index m = 1; m < deck.Nm; ++m)
        modes(m, j, n) = {rows(2 * m - 1, n, j) / 2, rows(2 * m, n, j) / 2};
    }
  }
  return field;
}

HostParticles read_species(const Reader& file, const std::string& path, const Species& species,
                           double z_shift) {
  HostParticles particles;
  const Array& weights = particles["w"] = read_component(file, path + "/weighting");
  for (const std::string axis : {"x", "y", "z"}) {
    const auto read = [&](const char* record, double factor) {
      const std::string component = fmt::format("{}/{}/{}", path, record, axis);
      Array values = read_component(file, component, factor);
      require_shape(values, weights.shape(), component);
      return values;
    };
    particles["u" + axis] = read("momentum", 1 / (species.m * si::c));
    const View<double> position = (particles[axis] = read("position", 1)).view<double>();
    // FBPIC gives its constant offsets a shape of one.
    const std::string offset = fmt::format("{}/positionOffset/{}", path, axis);
    const Array offsets =
        file.is_group(offset) ? read_component(file, offset) : read("positionOffset", 1);
    for (Index i = 0; i < position.size(); ++i) {
      position[i] += (offsets.size() > 0 ? offsets.view<double>()[i % offsets.size()] : 0) +
                     (axis == "z" ? z_shift : 0);
    }
  }
  for (const Attribute& attribute : attributes_of(species)) {
    if (!particles.contains(attribute.name))
      particles[attribute.name] = file.dataset(path + "/" + attribute.name);
  }
  return particles;
}

}  // namespace

State read_openpmd(const Reader& file, const Deck& deck) {
  const std::string version = file.text("/", "openPMD");
  if (!version.starts_with("1."))
    throw InputError("attribute openPMD is " + version + "; expected version 1");
  const std::vector<std::string> iterations = file.list("/data");
  if (iterations.size() != 1)
    throw InputError(fmt::format("/data holds {} iterations; expected one", iterations.size()));
  const auto folder = [&](const char* attribute) {
    return fmt::format("/data/{}/{}", iterations.front(),
                       file.has_attribute("/", attribute) ? file.text("/", attribute) : "none/");
  };

  State state;
  double z_shift = 0;
  for (const std::string vector : {"E", "B"}) {
    const std::string mesh = folder("meshesPath") + vector;
    if (!file.has(mesh)) continue;
    z_shift = deck.zmin - left_edge(file, mesh, deck);
    for (const char axis : {'r', 't', 'z'})
      state.fields[vector + axis] = read_field(file, mesh + '/' + axis, deck);
  }
  const std::string particles = folder("particlesPath");
  for (const std::string& name : file.list(particles)) {
    state.species[name] =
        read_species(file, particles + name, species_to_fill(deck, name), z_shift);
  }
  if (state.fields.empty() && state.species.empty())
    throw InputError("expected the meshes E and B, or particles");
  return state;
}

}  // namespace kassay::simulation
