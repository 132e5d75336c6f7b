// Tells the user of a whole program about its findings, and makes them its failure.
#pragma once

namespace kassay::emulator {

/// For a test runner, which shows the findings and sets the status itself. Files are still written.
void leave_verdict_to_program();

/// Lets a child that is a new program fail its parent, as a forked one does. Each gives the same
/// file, which starts as one zero byte.
void share_verdict(int file, bool is_child);

}  // namespace kassay::emulator
