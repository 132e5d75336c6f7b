#include "kassay/context.hpp"

namespace kassay {

void Context::tune(std::string_view name, int value) {
  std::erase_if(tuning_, [&](const auto& setting) { return setting.first == name; });
  tuning_.emplace_back(name, value);
}

int Context::tuning(std::string_view name, int fallback) const {
  for (const auto& [key, value] : tuning_) {
    if (key == name) return value;
  }
  return fallback;
}

std::shared_ptr<void>& Context::slot(const void* type, const std::string& key) {
  for (Cached& cached : cache_) {
    if (cached.type == type && cached.key == key) return cached.plan;
  }
  cache_.push_back({type, key, nullptr});
  return cache_.back().plan;
}

}  // namespace kassay
