// Times every candidate that a table does not have yet.
#pragma once

#include "bench/timing/meter.hpp"
#include "bench/tuning/tuning_file.hpp"
#include "harness/verify/selection.hpp"

namespace kassay {

/// Whole problems are dealt out, since candidates that ran on different nodes cannot be compared.
class Shard {
 public:
  /// From "I/N". With no text, the whole.
  explicit Shard(const std::string& text);

  /// Such as ".2-of-8".
  std::string suffix() const;

  /// Job arrays count from 0 or from 1, so 0/N is N/N.
  bool has(Index problem) const { return (problem + 1 - index_) % count_ == 0; }

 private:
  int index_ = 1, count_ = 1;
};

/// Saves the file to `path` after each point.
void search(const Selection& selection, const Shard& shard, const MeterSettings& settings,
            TuningFile& file, const std::filesystem::path& path);

}  // namespace kassay
