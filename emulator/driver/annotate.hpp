// Tells the counts what the hooks cannot: which access of the source each call stands for.
#pragma once

#include <string>
#include <string_view>

namespace kassay::emulator {

/// Puts a no-op after each call of an access hook in device code. Its operand holds the access's
/// column, and the alignment of its type if g++'s check of that has left a record.
std::string annotate_hooks(std::string_view assembly);

}  // namespace kassay::emulator
