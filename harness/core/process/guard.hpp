// Calls the code under test, so that whatever goes wrong in it is a Failure that names it.
#pragma once

#include "harness/core/catalog.hpp"
#include "harness/core/process/worker.hpp"

namespace kassay {

/// The seconds after which work on arrays of this size counts as hung.
double time_limit(double bytes);

struct Suspect {
  /// Such as "the reference".
  std::string who;
  Backend backend;
  /// kassay's own code throws for bad input and for a lack of memory, which are then no Failure.
  bool is_kassays;
};

Suspect suspect_of(const CatalogEntry& kernel, const Variant& variant);

/// Calls `code` and waits for its device. With no seconds there is no limit.
void guard(const Suspect& suspect, double seconds, const std::function<void()>& code);

/// Calls `code`. If that throws because of a finding of the emulator, the finding is thrown
/// instead.
void report_findings(Backend backend, const std::function<void()>& code);

/// Like `guard`, for an entry's `generate` or `require`, which refuse an input with InputError.
void guard_entry(const std::string& function, double seconds, const std::function<void()>& code);

}  // namespace kassay
