// Tasks whose results have types.
#pragma once

#include <nlohmann/json.hpp>

#include "harness/core/process/worker.hpp"

namespace kassay {

/// Like `run_task`, for a type that has NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE, which serves only the
/// unordered kind of JSON.
template <class Work>
auto result_of_task(const std::string& name, const Work& work) {
  const nlohmann::json result = run_task(name, [&] { return Json(nlohmann::json(work())); });
  return result.get<decltype(work())>();
}

}  // namespace kassay
