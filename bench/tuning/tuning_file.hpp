// A tuning table's file: every point that was tried, and the choices that follow from them.
#pragma once

#include <nlohmann/json.hpp>

#include "harness/core/context.hpp"
#include "kassay/tuning_table.hpp"

namespace kassay {

class TuningFile {
 public:
  /// Adds the points of a saved table. Each replaces any earlier one for the same candidate.
  void read(const std::filesystem::path& path);
  void add(const Json& point);

  /// Whether it has this point: the same candidate, on the same device, with the same `setup`.
  bool has(const Json& point) const;
  /// Drops the points of this one's problem that have another `setup`, and gives their number.
  Index forget_stale(const Json& point);

  /// Whether its points are from several builds of the program.
  bool mixes_programs() const;

  /// With `best`, a row for each problem.
  Json json() const;
  /// With `best` as it was read, which makes this cheap enough to save after every point.
  std::string unfinished_text() const;

 private:
  struct Point {
    Json json;
    std::string text;
  };

  std::map<std::string, Point> points_;
  std::string earlier_best_ = "[]";
};

/// The rows of a table's `best` for people, with the points that could not run.
std::string describe_tuning(const Json& table);

/// The part of a saved table that is for this back end's device.
std::shared_ptr<const TuningTable> read_tuning_table(const std::filesystem::path& path,
                                                     Backend backend);

}  // namespace kassay
