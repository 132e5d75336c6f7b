// Judges the results of a family's input, on which an entry's tolerance alone would be too strict
// for results that rounding must move, and too lax for small ones.
#pragma once

#include <functional>
#include <optional>

#include "harness/core/case.hpp"

namespace kassay {

class Conditioning {
 public:
  /// Gives the reference's outputs for other inputs, unless the entry refuses those.
  using Reference = std::function<std::optional<Arrays>(const Arrays& inputs)>;

  Conditioning(const Case& problem, Arrays expected, Tolerance tolerance, Reference reference);

  /// Why a variant's results cannot be judged on this input, if they cannot.
  const std::optional<std::string>& obstacle() const { return obstacle_; }

  /// Says where an output is worst, if that is wrong.
  std::optional<std::string> mismatch(const std::string& name, const Array& got);

 private:
  /// What is known of each element of an output.
  struct Elements {
    /// How far it has been seen to move when the inputs move by a rounding.
    std::vector<double> movement;
    /// Whether the reference drops a NaN that it depends on. Kernels do that in many ways.
    std::vector<bool> is_open;
  };

  std::optional<std::string> find_obstacle();
  void find_open_elements();
  void move_inputs();
  /// With each element that is as good as can be asked replaced by the expected one.
  Array excused(const std::string& name, const Array& got) const;

  const Case& problem_;
  Arrays expected_;
  Tolerance tolerance_;
  Reference reference_;
  /// Of the coarsest type among the arguments.
  double epsilon_;
  std::map<std::string, Elements> elements_;
  int moves_ = 0;
  std::optional<std::string> obstacle_;
};

}  // namespace kassay
