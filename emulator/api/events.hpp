// Events, as graphs use them.
#pragma once

#include "emulator/api/streams.hpp"

namespace kassay::emulator {

void record_event(cudaEvent_t event, const Clock& clock);

/// What the event's last record follows.
const Clock& clock_of(cudaEvent_t event);

}  // namespace kassay::emulator
