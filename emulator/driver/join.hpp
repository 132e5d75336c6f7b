// Makes one object of a file's two passes.
#pragma once

#include <string>

namespace kassay::emulator {

/// The host's uses of kernels and managed variables reach the device's object. All else of that
/// object is kept apart from the host's copies: it is local or, if `is_relocatable`, renamed.
void join_passes(const std::string& host, const std::string& device, bool is_relocatable,
                 const std::string& output);

}  // namespace kassay::emulator
