#include "simulation/io/checkpoint.hpp"
#include <fmt/format.h>
#include <algorithm>
#include "simulation/io/openpmd.hpp"
#include "simulation/io/series.hpp"
#include "simulation/ranks/ranks.hpp"

namespace kassay::simulation {
namespace {

namespace fs = std::filesystem;

/// FBPIC gives each rank a folder, and kassay a file beside the first.
fs::path file_of_rank(const fs::path& first, int rank) {
  if (rank == 0) return first;
  const fs::path folder = absolute(first).parent_path().parent_path();
  if (folder.filename() == "proc0")
    return folder.parent_path() / fmt::format("proc{}/hdf5", rank) / first.filename();
  return fs::path(first).replace_extension(fmt::format("rank{}.h5", rank));
}

void wait_for_all_ranks() { ranks::sum(0); }

std::map<std::string, double> what_must_stay(const Deck& deck, const Layout& layout) {
  const auto is_antenna = [](const Laser& laser) { return laser.z0_antenna.has_value(); };
  std::map<std::string, double> values{
      {"ranks", layout.ranks},
      {"rank", layout.rank},
      {"dt", deck.dt},
      {"dz", layout.dz},
      {"dr", layout.dr},
      {"Nz", deck.Nz},
      {"Nr", deck.Nr},
      {"n_guard", layout.guard},
      {"exchange_period", layout.exchange_period},
      {"number of species", deck.species.size()},
      {"number of antennas", std::ranges::count_if(deck.lasers, is_antenna)}};
  for (const Species& species : deck.species) {
    values["q of " + species.name] = species.q;
    values["m of " + species.name] = species.m;
  }
  return values;
}

}  // namespace

fs::path find_checkpoint(const fs::path& path) {
  if (!is_directory(path)) return path;
  std::map<Index, fs::path> by_step;
  for (const fs::path& folder : {path / "proc0/hdf5", path}) {
    if (!is_directory(folder)) continue;
    for (const fs::path& file : fs::directory_iterator(folder)) {
      const std::optional<Index> step = number_in_series(file);
      if (step && !file.stem().has_extension()) by_step[*step] = file;
    }
  }
  if (!by_step.empty()) return by_step.rbegin()->second;
  throw InputError(path.string() + " holds no checkpoint; expected files such as " +
                   snapshot_name(100));
}

Checkpoint::Checkpoint(const Deck& deck, const Layout& layout)
    : path_(file_of_rank(*deck.restart, layout.rank)) {
  // Otherwise the ranks that have no file would only say that.
  if (const fs::path last = file_of_rank(*deck.restart, layout.ranks - 1);
      exists(*deck.restart) && !exists(last)) {
    throw error(fmt::format("{} is missing; expected a checkpoint of {} ranks", last.string(),
                            layout.ranks));
  }
  hdf5::read(path_, [&](const hdf5::Reader& file) {
    is_kassays_ = !file.has_attribute("/", "openPMD");
    if (!is_kassays_) return read_fbpics(file, deck, layout);
    file.require_version();
    if (!file.has("/run/ranks"))
      throw InputError("expected a checkpoint. A state file can be an initial_state");
    read_own(file, "");
  });
  if (!is_kassays_) return;
  require("/run/ranks", layout.ranks);  // It changes others.
  for (const auto& [name, value] : what_must_stay(deck, layout))
    require(fmt::format("/run/{}", name), value);
}

void Checkpoint::read_own(const hdf5::Reader& file, const std::string& group) {
  constexpr int deepest = 8;  // Links can make a circle.
  if (std::ranges::count(group, '/') > deepest) throw InputError(group + " is nested too deeply");
  for (const std::string& name : file.list(group.empty() ? "/" : group)) {
    const std::string path = fmt::format("{}/{}", group, name);
    file.is_group(path) ? read_own(file, path) : put(path, file.dataset(path));
  }
}

void Checkpoint::read_fbpics(const hdf5::Reader& file, const Deck& deck, const Layout& layout) {
  if (const fs::path next = file_of_rank(*deck.restart, layout.ranks); exists(next)) {
    throw InputError(
        fmt::format("{} is of the same run; expected as many ranks as wrote it", next.string()));
  }
  const State state = read_fbpic_checkpoint(file, deck, layout);
  put("/iteration", static_cast<double>(state.iteration));
  put("/time", state.time);
  put("/zmin", state.zmin);
  const Array stack = Array::of<Complex>({layout.components(), layout.Nm, layout.Nz, layout.Nr});
  std::byte* next = stack.data();
  for (Index c = 0; c < layout.components(); ++c) {
    const Array& field = state.fields.at(c < 6 ? field_names.at(c) : split_field_names.at(c - 6));
    next = std::copy_n(field.data(), field.bytes(), next);
  }
  put("/fields/real", stack);
  for (const auto& [name, particles] : state.species) put("/species/" + name, particles);
}

void Checkpoint::write(const Deck& deck, const Layout& layout) {
  for (const auto& [name, value] : what_must_stay(deck, layout))
    put(fmt::format("/run/{}", name), value);
  const fs::path first = deck.checkpoints->directory / snapshot_name(count("/iteration"));
  const auto write_own = [&] {
    hdf5::write(file_of_rank(first, layout.rank), [&](const hdf5::Writer& file) {
      for (const auto& [name, array] : arrays_) file.dataset(name, array);
    });
  };
  // The first rank has cleared the folder by now. Its file comes last, to say that all are whole.
  wait_for_all_ranks();
  if (layout.rank > 0) write_own();
  wait_for_all_ranks();
  if (layout.rank == 0) write_own();
}

void Checkpoint::put(const std::string& name, double number) {
  (arrays_[name] = Array::of<double>({1})).view<double>()[0] = number;
}

void Checkpoint::put(const std::string& group, const HostParticles& particles) {
  for (const auto& [name, values] : particles) put(fmt::format("{}/{}", group, name), values);
}

InputError Checkpoint::error(const std::string& message) const {
  return InputError(path_.string() + ": " + message);
}

Array Checkpoint::take(const std::string& name, ElementType type, const Shape& shape) try {
  if (!has(name)) throw InputError(name + " is missing");
  return checked(arrays_.extract(name).mapped(), type, shape, name);
} catch (const InputError& cause) {
  throw error(cause.what());
}

HostParticles Checkpoint::take(const std::string& group, const Species& species) try {
  HostParticles particles;
  for (const Attribute& attribute : attributes_of(species)) {
    if (auto stored = arrays_.extract(group + '/' + attribute.name))
      particles[attribute.name] = stored.mapped();
  }
  return checked(particles, species);
} catch (const InputError& cause) {
  throw error(cause.what());
}

double Checkpoint::number(const std::string& name) const {
  if (!has(name) || arrays_.at(name).size() != 1 || !is_finite(arrays_.at(name)))
    throw error("expected one finite number in " + name);
  return arrays_.at(name).number(0).re;
}

Index Checkpoint::count(const std::string& name) const {
  const double value = number(name);
  if (std::abs(value) > 0x1p53 || value != std::trunc(value))
    throw error(fmt::format("{} is {}; expected a whole number", name, value));
  return static_cast<Index>(value);
}

void Checkpoint::require(const std::string& name, double wanted) const {
  if (agrees(number(name), wanted)) return;
  throw error(fmt::format("{} is {}; expected this run's, {}", name, number(name), wanted));
}

}  // namespace kassay::simulation
