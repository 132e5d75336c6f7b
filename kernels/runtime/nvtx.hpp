// Ranges for nsys and ncu, in the NVTX domain "kassay". Without the CUDA toolkit they do nothing.
#pragma once

#include <string_view>

namespace kassay::nvtx {

/// A registered string, the only kind that can start an nsys capture. Characters other than
/// letters and digits become underscores, because ncu's filters give meanings to several.
class Name {
 public:
  explicit Name(std::string_view text);

 private:
  friend class Range;
  void* handle_ = nullptr;
};

class Range {
 public:
  explicit Range(const Name& name);
  Range(const Range&) = delete;
  ~Range();
};

}  // namespace kassay::nvtx
