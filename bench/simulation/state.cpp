#include "bench/simulation/state.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "bench/harness/conform.hpp"
#include "bench/harness/errors.hpp"
#include "bench/harness/hdf5.hpp"
#include "bench/simulation/openpmd.hpp"

namespace kassay::simulation {
namespace {

/// All the fields and attributes that a file has, as they are.
State read_arrays(const hdf5::Reader& file) {
  file.require_version();
  State state;
  for (const std::string name : field_names) {
    if (file.has("/fields/" + name)) state.fields[name] = file.dataset("/fields/" + name);
  }
  for (const std::string& species : file.list("/species")) {
    HostParticles& particles = state.species[species];
    for (const std::string& name : file.list("/species/" + species)) {
      particles[name] = file.dataset(fmt::format("/species/{}/{}", species, name));
    }
  }
  return state;
}

Array checked(const Array& array, ElementType type, const Shape& shape, const std::string& path) {
  require_shape(array, shape, path);
  Array conformed = conform(array, type, path);
  if (!is_finite(conformed))
    throw InputError(path + " holds NaN or infinity; expected finite values");
  return conformed;
}

HostParticles checked(const HostParticles& given, const Species& species) {
  HostParticles particles;
  for (const auto& [name, type] : attributes_of(species)) {
    const std::string path = fmt::format("/species/{}/{}", species.name, name);
    if (!given.contains(name))
      throw InputError(fmt::format("{} is missing; expected {}", path, name_of(type)));
    particles[name] = checked(given.at(name), type, {given.at("x").size()}, path);
  }
  return particles;
}

}  // namespace

bool is_finite(const Array& array) {
  if (array.type() == ElementType::int64 || array.type() == ElementType::uint64) return true;
  const View<double> parts(array.view<double>().data(), {static_cast<Index>(array.bytes() / 8)});
  return std::ranges::all_of(parts, [](double part) { return std::isfinite(part); });
}

State read_state(const std::filesystem::path& path) {
  State state;
  hdf5::read(path, [&](const hdf5::Reader& file) {
    state = read_arrays(file);
    state.iteration = static_cast<Index>(file.number("/", "iteration"));
    state.time = file.number("/", "time");
    state.zmin = file.number("/", "zmin");
  });
  return state;
}

void write_state(const std::filesystem::path& path, const State& state) {
  hdf5::write(path, [&](const hdf5::Writer& file) {
    file.attribute("/", "iteration", state.iteration);
    file.attribute("/", "time", state.time);
    file.attribute("/", "zmin", state.zmin);
    for (const auto& [name, field] : state.fields) file.dataset("/fields/" + name, field);
    file.group("/species");
    for (const auto& [species, particles] : state.species) {
      for (const auto& [name, values] : particles)
        file.dataset(fmt::format("/species/{}/{}", species, name), values);
    }
  });
}

State read_initial_state(const Deck& deck) {
  State state;
  if (!deck.initial_state) return state;
  hdf5::read(*deck.initial_state, [&](const hdf5::Reader& file) {
    const bool is_openpmd = file.has_attribute("/", "openPMD");
    if (!is_openpmd && !file.has("/fields") && !file.has("/species")) {
      throw InputError("expected a state file, with /fields or /species, or an openPMD file");
    }
    state = is_openpmd ? read_openpmd(file, deck) : read_arrays(file);
    for (const char* source : {"Jr", "Jt", "Jz", "rho"}) state.fields.erase(source);
    for (auto& [name, field] : state.fields) {
      field =
          checked(field, ElementType::complex128, {deck.Nm, deck.Nz, deck.Nr}, "/fields/" + name);
    }
    for (auto& [name, particles] : state.species)
      particles = checked(particles, species_to_fill(deck, name));
  });
  return state;
}

const Species& species_to_fill(const Deck& deck, const std::string& name) {
  const auto species = std::ranges::find(deck.species, name, &Species::name);
  if (species != deck.species.end() && !species->lattice) return *species;
  throw InputError(
      fmt::format("it holds the species '{}'; expected {} to have that species, without n", name,
                  deck.path.string()));
}

}  // namespace kassay::simulation
