#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>

#include "harness/core/build_info.hpp"
#include "simulation/io/openpmd.hpp"
#include "simulation/io/series.hpp"

namespace kassay::simulation {
namespace {

using hdf5::Writer;

Array list(std::initializer_list<double> values) {
  Array array = Array::of<double>({std::ssize(values)});
  std::ranges::copy(values, array.view<double>().begin());
  return array;
}

void describe_record(const Writer& file, const std::string& path, Dimension unit,
                     double time_offset) {
  file.attribute(path, "unitDimension", list({unit[0], unit[1], unit[2], unit[3], 0, 0, 0}));
  file.attribute(path, "timeOffset", time_offset);
}

void write_mesh(const Writer& file, const std::string& path, const std::string& name,
                const Snapshot& snapshot, const Deck& deck) {
  const auto write_component = [&](const std::string& component_path, const std::string& field) {
    file.dataset(component_path, snapshot.fields.at(field));
    file.attribute(component_path, "unitSI", 1.0);
    file.attribute(component_path, "position", list({0.5, 0.5}));
  };
  if (name == "rho") {
    write_component(path, name);
  } else {
    for (const char axis : {'r', 't', 'z'}) write_component(path + '/' + axis, name + axis);
  }
  describe_record(file, path, record_dimensions.at(name), name == "J" ? snapshot.stagger : 0);
  file.fixed_text(path, "geometry", "thetaMode");
  file.fixed_text(path, "geometryParameters", fmt::format("m={};imag=+", deck.Nm));
  file.fixed_text(path, "dataOrder", "C");
  file.fixed_texts(path, "axisLabels", {"r", "z"});
  file.attribute(path, "gridSpacing", list({deck.dr(), snapshot.dz}));
  file.attribute(path, "gridGlobalOffset", list({0, snapshot.zmin}));
  file.attribute(path, "gridUnitSI", 1.0);
}

void write_species(const Writer& file, const std::string& path, const Species& species,
                   HostParticles particles, double stagger) {
  const Array count = Array::of<std::uint64_t>({1});
  count.view<std::uint64_t>()[0] = count_of(particles);
  // Each attribute is taken as it is written, so that what is left are the further ones.
  const auto varying = [&](const std::string& name, const std::string& attribute,
                           double factor = 1) {
    const Array values = particles.extract(attribute).mapped().clone();
    if (factor != 1) {
      for (double& value : values.view<double>()) value *= factor;
    }
    file.dataset(path + name, values);
    file.attribute(path + name, "unitSI", 1.0);
  };
  const auto constant = [&](const std::string& name, double value) {
    file.group(path + name);
    file.attribute(path + name, "value", value);
    file.attribute(path + name, "shape", count);
    file.attribute(path + name, "unitSI", 1.0);
  };
  const auto record = [&](const std::string& name, double weighting_power, double time_offset = 0) {
    const Dimension unit =
        record_dimensions.contains(name) ? record_dimensions.at(name) : Dimension{};
    describe_record(file, path + name, unit, time_offset);
    file.attribute32(path + name, "macroWeighted", name == "weighting" ? 1 : 0);
    file.attribute(path + name, "weightingPower", weighting_power);
  };

  for (const std::string axis : {"x", "y", "z"}) {
    varying("position/" + axis, axis);
    constant("positionOffset/" + axis, 0);
    varying("momentum/" + axis, "u" + axis, species.m * si::c);
  }
  varying("weighting", "w");
  constant("charge", species.q);
  constant("mass", species.m);
  record("position", 0);
  record("positionOffset", 0);
  record("momentum", 1, stagger);
  for (const char* name : {"weighting", "charge", "mass"}) record(name, 1);
  while (!particles.empty()) {
    const std::string name = particles.begin()->first;
    varying(name, name);
    record(name, 0);
  }
}

}  // namespace

Snapshot snapshot_of(const State& state, const Deck& deck) {
  Snapshot snapshot{.iteration = state.iteration,
                    .time = state.time,
                    .dt = deck.dt,
                    .zmin = state.zmin,
                    .dz = deck.dz(),
                    .stagger = -deck.dt / 2,
                    .fields = {},
                    .species = state.species};
  for (const auto& [name, array] : state.fields) {
    const View<Complex, 3> modes = array.view<Complex, 3>();
    const Array& stored = snapshot.fields[name] =
        Array::of<double>({2 * deck.Nm - 1, deck.Nr, deck.Nz});
    const View<double, 3> rows = stored.view<double, 3>();
    for (Index j = 0; j < deck.Nz; ++j) {
      for (Index n = 0; n < deck.Nr; ++n) {
        rows(0, n, j) = modes(0, j, n).re;
        for (Index m = 1; m < deck.Nm; ++m) {
          rows(2 * m - 1, n, j) = 2 * modes(m, j, n).re;
          rows(2 * m, n, j) = 2 * modes(m, j, n).im;
        }
      }
    }
  }
  return snapshot;
}

void write_openpmd(const std::filesystem::path& directory, const Snapshot& snapshot,
                   const Records& wanted, const Deck& deck) {
  hdf5::write(directory / snapshot_name(snapshot.iteration), [&](const Writer& file) {
    file.fixed_text("/", "openPMD", "1.1.0");
    file.attribute32("/", "openPMDextension", 0);
    file.fixed_text("/", "basePath", "/data/%T/");
    file.fixed_text("/", "iterationEncoding", "fileBased");
    file.fixed_text("/", "iterationFormat", "data%T.h5");
    file.fixed_text("/", "software", "kassay");
    file.fixed_text("/", "softwareVersion", build_info.version);
    file.fixed_text("/", "date",
                    fmt::format("{:%Y-%m-%d %H:%M:%S} +0000", fmt::gmtime(std::time(nullptr))));
    if (!wanted.fields.empty()) file.fixed_text("/", "meshesPath", "fields/");
    if (!wanted.species.empty()) file.fixed_text("/", "particlesPath", "particles/");

    const std::string base = fmt::format("/data/{}", snapshot.iteration);
    file.group(base);
    file.attribute(base, "time", snapshot.time);
    file.attribute(base, "dt", snapshot.dt);
    file.attribute(base, "timeUnitSI", 1.0);
    for (const std::string& name : wanted.fields)
      write_mesh(file, fmt::format("{}/fields/{}", base, name), name, snapshot, deck);
    for (const std::string& name : wanted.species) {
      write_species(file, fmt::format("{}/particles/{}/", base, name),
                    *std::ranges::find(deck.species, name, &Species::name),
                    select(snapshot.species.at(name), wanted.select), snapshot.stagger);
    }
  });
}

}  // namespace kassay::simulation
