#include "harness/core/process/guard.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <boost/core/demangle.hpp>

#include "kernels/runtime/errors.hpp"

namespace kassay {
namespace {

double least_time_limit() {
  const char* const text = std::getenv("KASSAY_CHECK_SECONDS");
  if (text == nullptr || *text == 0) return 30;
  char* end = nullptr;
  const double seconds = std::strtod(text, &end);
  if (*end == 0 && seconds > 0) return seconds;
  throw InputError(fmt::format("KASSAY_CHECK_SECONDS is '{}'; expected a positive number", text));
}

/// The exception that is being handled, if it is of this type.
template <class Error>
const Error* caught() {
  try {
    throw;
  } catch (const Error& error) {
    return &error;
  } catch (...) {
    return nullptr;
  }
}

Failure thrown_by(const std::string& who) {
  const std::string type = boost::core::demangle(abi::__cxa_current_exception_type()->name());
  const auto* const error = caught<std::exception>();
  return {{Cause::exception},
          fmt::format("{} threw {}{}{}", who, type, error ? ": " : "", error ? error->what() : "")};
}

/// A finding in the work that was queued before the exception is the more likely cause.
std::optional<emulator::Finding> finding_in_queue() {
  try {
    device_of(Backend::emulated).synchronize();
    return std::nullopt;
  } catch (const std::runtime_error&) {
    return emulator::take_finding();
  }
}

void blame_exceptions_on(const Suspect& suspect, const std::function<void()>& code) try {
  report_findings(suspect.backend, code);
} catch (const Failure&) {
  throw;
} catch (...) {
  if (const auto* const wrong = caught<WrongResult>()) throw Failure({}, wrong->what());
  if (const auto* const refusal = caught<Unlaunchable>())
    throw Failure({Cause::over_limit}, std::string("cannot launch: ") + refusal->what());
  if (suspect.is_kassays && !caught<CudaError>()) throw;
  // After an illegal access, a GPU does no more work for this process.
  if (suspect.backend == Backend::cuda) abandon_process(thrown_by(suspect.who));
  throw thrown_by(suspect.who);
}

}  // namespace

double time_limit(double bytes) {
  static const double least = least_time_limit();
  return least + 10 * bytes / (1 << 20);
}

Suspect suspect_of(const CatalogEntry& kernel, const Variant& variant) {
  return {variant.backend == Backend::reference
              ? "the reference"
              : fmt::format("the variant {}/{}", name_of(variant.backend), variant.name),
          variant.backend, kernel.is_shipped && !kernel.has_additions};
}

void report_findings(Backend backend, const std::function<void()>& code) try {
  code();
} catch (const Failure&) {
  throw;
} catch (...) {
  if (const auto finding = backend == Backend::emulated ? finding_in_queue() : std::nullopt)
    throw Failure(*finding);
  throw;
}

void guard(const Suspect& suspect, double seconds, const std::function<void()>& code) {
  const Activity activity(Blame::code_under_test, suspect.who, seconds);
  bool has_returned = false;
  try {
    blame_exceptions_on(suspect, [&] {
      code();
      has_returned = true;
      device_of(suspect.backend).synchronize();
    });
  } catch (Failure& failure) {
    failure.symptom.was_noticed = !has_returned;
    throw;
  }
}

void guard_entry(const std::string& function, double seconds, const std::function<void()>& code) {
  const std::string who = fmt::format("the entry's `{}`", function);
  const Activity activity(Blame::code_under_test, who, seconds);
  try {
    code();
  } catch (...) {
    if (caught<InputError>() || caught<std::bad_alloc>()) throw;
    throw thrown_by(who);
  }
}

}  // namespace kassay
