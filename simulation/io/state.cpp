#include "simulation/io/state.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "harness/core/conform.hpp"
#include "harness/core/hdf5.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "simulation/io/openpmd.hpp"

namespace kassay::simulation {
namespace {

std::optional<double> optional_number(const hdf5::Reader& file, const std::string& attribute) {
  if (!file.has_attribute("/", attribute)) return std::nullopt;
  return file.number("/", attribute);
}

/// All the fields and attributes that a file has, as they are.
State read_arrays(const hdf5::Reader& file) {
  file.require_version();
  State state{.dz = optional_number(file, "dz"), .dr = optional_number(file, "dr")};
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

/// What has a mistyped name would otherwise be left out of the run.
void refuse_unknown_names(const hdf5::Reader& file, const std::string& group,
                          const std::vector<std::string>& known) {
  for (const std::string& name : file.list(group)) {
    if (std::ranges::count(known, name) > 0) continue;
    throw InputError(fmt::format("{}/{} is unknown{}; expected one of {}",
                                 group == "/" ? "" : group, name, suggestion(name, known),
                                 fmt::join(known, ", ")));
  }
}

State read_state_for(const hdf5::Reader& file, const Deck& deck) {
  if (!file.has("/fields") && !file.has("/species"))
    throw InputError("expected a state file, with /fields or /species, or an openPMD file");
  State state = read_arrays(file);
  refuse_unknown_names(file, "/", {"fields", "species"});
  refuse_unknown_names(file, "/fields", {field_names.begin(), field_names.end()});
  std::vector<std::string> attributes;
  for (const Attribute& attribute : attributes_of({.track = true}))
    attributes.push_back(attribute.name);
  for (const auto& [name, particles] : state.species)
    refuse_unknown_names(file, "/species/" + name, attributes);
  for (const std::string name : std::span(field_names).first(6)) {
    if (!state.fields.empty() && !state.fields.contains(name))
      throw InputError("/fields/" + name + " is missing; expected all of E and B, or no fields");
  }
  state.zmin = optional_number(file, "zmin").value_or(deck.zmin);
  return state;
}

void require_cell_size(const char* name, std::optional<double> given, double wanted) {
  if (!given || agrees(*given, wanted)) return;
  throw InputError(
      fmt::format("attribute {} is {}; expected the deck's, {}", name, *given, wanted));
}

}  // namespace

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

Array physical_part(View<Complex, 3> local, const Layout& layout) {
  const Index Nr = layout.Nr - layout.n_pml, first_row = layout.row_of(layout.first_physical);
  Array part = Array::of<Complex>({layout.Nm, layout.physical, Nr});
  for (Index m = 0; m < layout.Nm; ++m) {
    for (Index j = 0; j < layout.physical; ++j)
      std::copy_n(&local(m, first_row + j, 0), Nr, &part.view<Complex, 3>()(m, j, 0));
  }
  return part;
}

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
    if (state.dz) file.attribute("/", "dz", *state.dz);
    if (state.dr) file.attribute("/", "dr", *state.dr);
    for (const auto& [name, field] : state.fields) file.dataset("/fields/" + name, field);
    file.group("/species");
    for (const auto& [species, particles] : state.species) {
      for (const auto& [name, values] : particles)
        file.dataset(fmt::format("/species/{}/{}", species, name), values);
    }
  });
}

State read_initial_state(const Deck& deck, const Layout& whole) {
  State state;
  if (!deck.initial_state) return state;
  hdf5::read(*deck.initial_state, [&](const hdf5::Reader& file) {
    state = file.has_attribute("/", "openPMD") ? read_openpmd(file, deck, whole)
                                               : read_state_for(file, deck);
    if (state.fields.empty() && state.species.empty())
      throw InputError("it holds nothing to start from; expected E and B, or particles");
    if (!std::isfinite(state.zmin))
      throw InputError(
          fmt::format("its box starts at z = {}; expected a finite place", state.zmin));
    for (const char* source : {"Jr", "Jt", "Jz", "rho"}) state.fields.erase(source);
    for (auto& [name, field] : state.fields) {
      field =
          checked(field, ElementType::complex128, {deck.Nm, deck.Nz, deck.Nr}, "/fields/" + name);
    }
    require_cell_size("dz", state.dz, deck.dz());
    require_cell_size("dr", state.dr, deck.dr());
    const double shift = deck.zmin - std::exchange(state.zmin, deck.zmin);
    for (auto& [name, particles] : state.species) {
      const Species& species = species_named(deck, name);
      if (species.name != name || species.gaussian || (species.lattice && !deck.injects(species))) {
        throw InputError(fmt::format(
            "it holds the species '{}'; expected {} to have that species, without n unless a "
            "moving window injects it. To go on with a run, use restart",
            name, deck.path.string()));
      }
      particles = checked(particles, species);
      for (double& z : particles.at("z").view<double>()) z += shift;
    }
    for (const Species& species : deck.species) {
      if (species.lattice || species.gaussian || state.species.contains(species.name)) continue;
      throw InputError(fmt::format("it has no species '{}'; expected one, since {} gives it no n",
                                   species.name, deck.path.string()));
    }
  });
  return state;
}

const Species& species_named(const Deck& deck, const std::string& name) {
  const auto named = std::ranges::find(deck.species, name, &Species::name);
  if (named != deck.species.end()) return *named;
  for (Index number = 0; const Species& species : deck.species) {
    if (name == fmt::format("species {}", number++)) return species;
  }
  throw InputError(fmt::format("it holds the species '{}'; expected {} to have that species", name,
                               deck.path.string()));
}

}  // namespace kassay::simulation
