// What a kernel needs beside its arguments: where to run, tuning values, and plans to reuse.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kassay/view.hpp"

namespace kassay {

/// Reuse one context across calls, so that plans and scratch memory are made once. A context
/// serves one host thread, one device and one stream at a time.
class Context {
 public:
  int threads = 1;         ///< For the cpu kernels.
  void* stream = nullptr;  ///< A cudaStream_t, for the cuda kernels.

  /// Sets a tuning value such as "block". Kernels that have no such parameter ignore it.
  void tune(std::string_view name, int value);

  /// Goes back to every kernel's own defaults.
  void clear_tuning() { tuning_.clear(); }

  /// The value that was set, or else the kernel's own default.
  int tuning(std::string_view name, int fallback) const;

  /// The `Plan(key...)` that this context keeps, made at the first request.
  template <class Plan, class... Key>
    requires(std::is_arithmetic_v<Key> && ...)
  Plan& cached(Key... key) {
    static char type_tag;
    std::string bytes;
    (bytes.append(reinterpret_cast<const char*>(&key), sizeof key), ...);
    std::shared_ptr<void>& plan = slot(&type_tag, bytes);
    if (!plan) plan = std::make_shared<Plan>(key...);
    return *static_cast<Plan*>(plan.get());
  }

 private:
  struct Cached {
    const void* type;
    std::string key;
    std::shared_ptr<void> plan;
  };

  std::shared_ptr<void>& slot(const void* type, const std::string& key);

  std::vector<std::pair<std::string, int>> tuning_;
  std::vector<Cached> cache_;
};

/// Every kernel has this type. A cuda kernel takes views of device memory, and returns once its
/// work is queued on the context's stream.
template <class Arguments>
using Kernel = void(const Arguments&, Context&);

}  // namespace kassay
