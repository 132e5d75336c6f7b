// Checks a kernel's variants on each family of inputs.
#pragma once

#include "harness/verify/plan/explorer.hpp"

namespace kassay {

class FamilyChecks {
 public:
  /// Empty if the family has no values for the kernel. One skip if none of its inputs can be
  /// judged.
  std::vector<Tried> run(const Explorer& explorer, const Family& family);

 private:
  const Check& screened(const Explorer& explorer, Row row);

  /// The reference's own check, by the input's label.
  std::map<std::string, Check> screened_;
  /// Whether the reference has failed on values beyond 1, as one that makes an index of them does.
  bool is_bounded_ = false;
};

}  // namespace kassay
