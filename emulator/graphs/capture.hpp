// The capture of streams into graphs. These functions throw a Fault at any misuse.
#pragma once

#include "emulator/graphs/graphs.hpp"

namespace kassay::emulator {

/// Adds a node at the end of a stream that is being captured.
void capture(Stream& stream, Operation operation);

/// Makes the stream wait for a point of a capture, and so take part in it.
void join_capture(Stream& stream, const CapturePoint& point);

/// For a stream that is about to be destroyed.
void leave_capture(Stream& stream);

/// Throws if a stream that meets the condition is in a capture that can still succeed.
void forbid_captured(const char* why, const std::function<bool(const Stream&)>& condition);

}  // namespace kassay::emulator
