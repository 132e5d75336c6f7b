// A tuning table's file: every point that was tried, and the choices that follow from them.
#pragma once

#include "bench/tuning/tuned_point.hpp"
#include "kassay/tuning_table.hpp"

namespace kassay {

class TuningFile {
 public:
  /// Adds the points of a saved table. Each replaces any earlier one for the same candidate.
  void read(const std::filesystem::path& path);
  void add(const TunedPoint& point);

  /// Whether it has this point's candidate, on the same problem and with the same setup.
  bool has(const TunedPoint& point) const;
  /// Drops the points of this one's problem that have another setup, and gives their number.
  Index forget_stale(const TunedPoint& point);

  /// Whether its points are from several builds of the program.
  bool mixes_programs() const;

  /// One for each problem.
  std::vector<TuningChoice> choices() const;
  Tally tally() const;

  Json json() const;
  /// With the choices as they were read, which makes this cheap enough to save after every point.
  std::string unfinished_text() const;
  /// The choices for people, with the points that could not run.
  std::string describe() const;

 private:
  struct Saved {
    TunedPoint point;
    std::string text;
  };

  std::vector<const Saved*> all() const;

  std::map<TuningProblem, std::map<Candidate, Saved>> problems_;
  std::string earlier_choices_ = "[]";
};

/// The part of a saved table that is for this back end's device.
std::shared_ptr<const TuningTable> read_tuning_table(const std::filesystem::path& path,
                                                     Backend backend);

}  // namespace kassay
