// All that one rank needs to go on with a run. docs/formats.md defines its file.
#pragma once

#include "harness/core/hdf5.hpp"
#include "harness/support/errors.hpp"
#include "simulation/io/state.hpp"

namespace kassay::simulation {

class Checkpoint {
 public:
  Checkpoint() = default;

  /// This rank's part of the deck's `restart`, which is kassay's or FBPIC's. Like the functions
  /// that read from it, it throws InputError, which names the file.
  Checkpoint(const Deck& deck, const Layout& layout);

  /// Every rank must call it.
  void write(const Deck& deck, const Layout& layout);

  /// FBPIC's have only the time, the box, the fields in real space and the particles.
  bool is_kassays() const { return is_kassays_; }

  bool has(const std::string& name) const { return arrays_.contains(name); }

  void put(const std::string& name, Array array) { arrays_[name] = std::move(array); }
  void put(const std::string& name, double number);
  void put(const std::string& group, const HostParticles& particles);

  /// Each takes its part out, so that the memory goes back once that is loaded.
  Array take(const std::string& name, ElementType type, const Shape& shape);
  HostParticles take(const std::string& group, const Species& species);

  double number(const std::string& name) const;
  /// A whole number.
  Index count(const std::string& name) const;

  /// Refuses a number that is not the deck's.
  void require(const std::string& name, double wanted) const;

 private:
  void read_own(const hdf5::Reader& file, const std::string& group);
  void read_fbpics(const hdf5::Reader& file, const Deck& deck, const Layout& layout);
  InputError error(const std::string& message) const;

  std::filesystem::path path_;
  Arrays arrays_;
  bool is_kassays_ = true;
};

/// The first rank's file of the latest checkpoint in a folder, or else the path itself. Throws
/// InputError if the folder has none.
std::filesystem::path find_checkpoint(const std::filesystem::path& path);

}  // namespace kassay::simulation
