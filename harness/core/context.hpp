// What a saved figure says of where it came from.
#pragma once

#include "harness/core/backend.hpp"
#include "harness/support/json.hpp"

namespace kassay {

/// The build and its libraries.
Json build_json();

/// What a figure from this back end must carry: the build, the device and its driver.
Json context_json(Backend backend);

}  // namespace kassay
