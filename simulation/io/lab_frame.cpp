#include "simulation/io/lab_frame.hpp"

#include <algorithm>
#include <utility>

#include "harness/support/files.hpp"
#include "simulation/io/series.hpp"
#include "simulation/ranks/ranks.hpp"

namespace kassay::simulation {
namespace {

/// Takes a slice of the ten fields to the lab frame.
void boost_fields(View<double, 3> slice, double gamma, double beta) {
  enum { Er, Et, Ez, Br, Bt, Bz, Jr, Jt, Jz, rho };
  // In each pair, the first has the units of c times the second.
  const auto mix = [&](Index first, Index second, double speed) {
    const View<double, 2> a = slice.slice(first), b = slice.slice(second);
    for (Index i = 0; i < a.size(); ++i) {
      const double old = a[i];
      a[i] = gamma * (old + speed * si::c * b[i]);
      b[i] = gamma * (b[i] + speed * old / si::c);
    }
  };
  mix(Er, Bt, beta);
  mix(Et, Br, -beta);
  mix(Jz, rho, beta);
}

std::string group_of(Index number) { return "/lab_frame/" + std::to_string(number) + '/'; }

}  // namespace

LabSnapshots::LabSnapshots(Simulation& simulation)
    : simulation_(simulation),
      deck_(simulation.domain().deck),
      layout_(simulation.domain().layout),
      frame_(*deck_.diagnostics->lab_frame),
      gamma_(frame_.gamma_boost),
      beta_(beta_of(gamma_)),
      dz_(si::c * deck_.dt / (beta_ * gamma_)) {
  const double rows = std::trunc((frame_.zmax - frame_.zmin) / dz_) + 1;
  const double bytes = rows * 10 * sizeof(double) * (2 * deck_.Nm - 1) * deck_.Nr;
  // All can be open at once, and writing one copies it for each rank.
  require_memory(deck_.path.string() + ": diagnostics.lab_frame",
                 bytes * (frame_.snapshots + layout_.ranks + 1), free_host_bytes());
  Nz_ = static_cast<Index>(rows);
  for (Index number = 0; number < frame_.snapshots; ++number) {
    const double time = number * frame_.interval;
    pending_.push_back(
        {number, time, frame_.zmin + frame_.v * time, frame_.zmax + frame_.v * time});
  }
  if (Checkpoint* checkpoint = simulation.resumed_from()) restore(*checkpoint);
}

double LabSnapshots::plane(const Buffered& snapshot, double time) const {
  return (snapshot.time / gamma_ - time) * si::c / beta_;
}

double LabSnapshots::plane_in_lab(const Buffered& snapshot) const {
  return (snapshot.time - simulation_.iteration() * deck_.dt / gamma_) * si::c / beta_;
}

HostParticles LabSnapshots::crossed_of(const Buffered& snapshot, const Species& species) {
  HostParticles all = blank_particles(species, 0);
  const auto crossed = snapshot.crossed.find(species.name);
  if (crossed == snapshot.crossed.end()) return all;
  for (auto& [name, values] : all) {
    std::vector<Array> parts;
    for (const HostParticles& part : crossed->second) parts.push_back(part.at(name));
    values = concatenate(parts);
  }
  return all;
}

bool LabSnapshots::is_pending(Index number) const {
  return std::ranges::count(pending_, number, &Buffered::number) > 0;
}

void LabSnapshots::save(Checkpoint& checkpoint) const {
  for (const Buffered& snapshot : pending_) {
    const std::string group = group_of(snapshot.number);
    for (const Species& species : deck_.species) {
      if (snapshot.crossed.contains(species.name))
        checkpoint.put(group + "species/" + species.name, crossed_of(snapshot, species));
    }
    if (!snapshot.last_row) continue;
    checkpoint.put(group + "time", snapshot.time);
    checkpoint.put(group + "zmin", snapshot.zmin);
    checkpoint.put(group + "first_row", static_cast<double>(*snapshot.first_row));
    checkpoint.put(group + "last_row", static_cast<double>(*snapshot.last_row));
    if (snapshot.fields) checkpoint.put(group + "fields", *snapshot.fields);
  }
}

void LabSnapshots::restore(Checkpoint& checkpoint) {
  for (Buffered& snapshot : pending_) {
    const std::string group = group_of(snapshot.number);
    for (const Species& species : deck_.species) {
      const std::string particles = group + "species/" + species.name;
      if (checkpoint.has(particles + "/z"))
        snapshot.crossed[species.name] = {checkpoint.take(particles, species)};
    }
    if (!checkpoint.has(group + "last_row")) continue;
    checkpoint.require(group + "time", snapshot.time);
    checkpoint.require(group + "zmin", snapshot.zmin);
    snapshot.first_row = checkpoint.count(group + "first_row");
    snapshot.last_row = checkpoint.count(group + "last_row");
    if (checkpoint.has(group + "fields"))
      snapshot.fields = checkpoint.take(group + "fields", ElementType::float64, shape_of_fields());
  }
  std::erase_if(pending_,
                [&](const Buffered& each) { return !each.last_row && has_left_box(each); });
}

void LabSnapshots::collect() {
  const double box_zmin = simulation_.box_zmin(), local_zmin = layout_.local_zmin(box_zmin);
  bool revealed = false, sorted = false;
  for (Buffered& snapshot : pending_) {
    const double z = plane(snapshot, simulation_.iteration() * deck_.dt),
                 z_lab = plane_in_lab(snapshot);
    if (z_lab < snapshot.zmin || z_lab >= snapshot.zmax) continue;
    if (z_lab > snapshot.zmin && box_zmin < z && z < layout_.edge(box_zmin, deck_.Nz)) {
      if (!std::exchange(revealed, true)) simulation_.solver().reveal_sources();
      add_slice(snapshot);
    }
    if (z < local_zmin || z >= layout_.edge(local_zmin, layout_.Nz)) continue;
    for (Particles& particles : simulation_.species()) {
      if (std::ranges::count(frame_.records.species, particles.species().name) == 0) continue;
      if (!sorted) particles.sort(box_zmin);
      add_particles(snapshot, particles);
    }
    sorted = true;
  }
  const auto complete = [&](const Buffered& snapshot) { return has_left_box(snapshot); };
  for (const Buffered& snapshot : pending_) {
    if (complete(snapshot)) written_.finished += write(snapshot, lab_frame_folder);
  }
  std::erase_if(pending_, complete);
}

void LabSnapshots::add_slice(Buffered& snapshot) {
  // Counting down, since rounding could make a division skip a row or repeat one.
  const Index row = snapshot.last_row
                        ? *snapshot.last_row - 1
                        : static_cast<Index>((plane_in_lab(snapshot) - snapshot.zmin) / dz_);
  snapshot.first_row = snapshot.first_row.value_or(row);
  snapshot.last_row = row;
  const double z = plane(snapshot, simulation_.iteration() * deck_.dt);
  const double left = layout_.edge(simulation_.box_zmin(), layout_.first_physical);
  const double right =
      layout_.edge(simulation_.box_zmin(), layout_.first_physical + layout_.physical);
  if (z < left || z >= right || row < 0 || row >= Nz_) return;

  const double position = (z - left) / layout_.dz - 0.5;
  const auto below = static_cast<Index>(position);
  const Array slice = simulation_.solver().slice(layout_.row_of(layout_.first_physical + below),
                                                 below + 1 - position);
  boost_fields(slice.view<double, 3>(), gamma_, beta_);
  if (!snapshot.fields) snapshot.fields = Array::of<double>(shape_of_fields());
  const View<double> all = snapshot.fields->view<double>();
  for (Index line = 0; const double value : slice.view<double>()) all[line++ * Nz_ + row] = value;
}

void LabSnapshots::add_particles(Buffered& snapshot, Particles& particles) const {
  const double dt = deck_.dt, time = simulation_.iteration() * dt;
  const double now = plane(snapshot, time), before = plane(snapshot, time - dt);
  const HostParticles near =
      particles.download_near(simulation_.box_zmin(), now, before + si::c * dt);
  const auto real = [&](const char* name) { return near.at(name).view<double>(); };
  const View<double> x = real("x"), y = real("y"), z = real("z"), ux = real("ux"), uy = real("uy"),
                     uz = real("uz");
  std::vector<Index> crossed;
  for (Index i = 0; i < z.size(); ++i) {
    const double gamma = std::sqrt(1 + ux[i] * ux[i] + uy[i] * uy[i] + uz[i] * uz[i]),
                 vz = si::c * uz[i] / gamma;
    if ((z[i] - now) * (z[i] - vz * dt - before) > 0) continue;
    const double wait = (now - z[i]) / (si::c / beta_ + vz);
    x[i] += si::c * ux[i] / gamma * wait;
    y[i] += si::c * uy[i] / gamma * wait;
    z[i] = gamma_ * (z[i] + vz * wait + beta_ * si::c * (time + wait));
    uz[i] = gamma_ * (uz[i] + beta_ * gamma);
    crossed.push_back(i);
  }
  if (!crossed.empty()) snapshot.crossed[particles.species().name].push_back(select(near, crossed));
}

bool LabSnapshots::write(const Buffered& snapshot, const char* folder) const {
  if (!snapshot.last_row) return false;
  const Index lowest = std::max<Index>(*snapshot.last_row, 0),
              rows = std::min(*snapshot.first_row + 1, Nz_) - lowest;
  if (rows <= 0) return false;
  Snapshot whole{
      snapshot.number, snapshot.time, frame_.interval, snapshot.zmin + lowest * dz_, dz_, 0};
  for (const Species& species : deck_.species)
    whole.species[species.name] = gather_particles(crossed_of(snapshot, species));
  // Each row was filled on one rank, and is zero on the others.
  const std::vector<Array> parts = ranks::gather(snapshot.fields.value_or(Array()));
  if (layout_.rank != 0) return true;
  const Index modes = 2 * deck_.Nm - 1;
  for (Index first_line = 0; const char* name : field_names) {
    const View<double> sum =
        (whole.fields[name] = Array::of<double>({modes, deck_.Nr, rows})).view<double>();
    for (const Array& part : parts) {
      const View<double> own = part.view<double>();
      for (Index i = 0; i < sum.size() && own.size() > 0; ++i)
        sum[i] += own[(first_line + i / rows) * Nz_ + lowest + i % rows];
    }
    first_line += modes * deck_.Nr;
  }
  make_folder(deck_.diagnostics->directory / folder);
  write_openpmd(deck_.diagnostics->directory / folder, whole, frame_.records, deck_);
  return true;
}

void LabSnapshots::finish() {
  for (const Buffered& snapshot : std::exchange(pending_, {})) {
    // Its lowest row is filled a step before its plane is seen to have left the lab box.
    const bool is_whole = snapshot.last_row && *snapshot.last_row <= 0;
    (is_whole ? written_.finished : written_.unfinished) +=
        write(snapshot, is_whole ? lab_frame_folder : unfinished_folder);
  }
}

}  // namespace kassay::simulation
