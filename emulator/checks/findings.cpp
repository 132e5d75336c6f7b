#include "emulator/checks/findings.hpp"

#include <fmt/format.h>

#include <optional>
#include <utility>

namespace kassay::emulator {
namespace {

constinit std::optional<Finding> first_finding;
constinit std::size_t findings = 0;

auto& observer() {
  static std::function<void(const Finding&)> instance;
  return instance;
}

struct KindInfo {
  std::string_view name;
  cudaError_t error;
};

KindInfo info(Kind kind) {
  switch (kind) {
    case Kind::overrun:
      return {"overrun", cudaErrorIllegalAddress};
    case Kind::use_after_free:
      return {"use after free", cudaErrorIllegalAddress};
    case Kind::race:
      return {"race", cudaErrorLaunchFailure};
    case Kind::uninitialised_read:
      return {"uninitialised read", cudaErrorLaunchFailure};
    case Kind::misaligned_access:
      return {"misaligned access", cudaErrorMisalignedAddress};
    case Kind::barrier_misuse:
      return {"barrier misuse", cudaErrorLaunchFailure};
    case Kind::illegal_launch:
      return {"illegal launch", cudaErrorInvalidConfiguration};
    case Kind::host_pointer:
      return {"host pointer", cudaErrorIllegalAddress};
    case Kind::host_access:
      return {"host access", cudaErrorIllegalAddress};
    case Kind::invalid_call:
      return {"invalid call", cudaErrorInvalidValue};
    case Kind::failed_assertion:
      return {"failed assertion", cudaErrorAssert};
    case Kind::capture_misuse:
      return {"capture misuse", cudaErrorStreamCaptureInvalidated};
    case Kind::endless_block:
      return {"endless block", cudaErrorLaunchTimeout};
    case Kind::unsupported:
      return {"unsupported use", cudaErrorNotSupported};
    case Kind::signed_overflow:
      return {"signed overflow", cudaErrorLaunchFailure};
  }
  return {"unknown finding", cudaErrorLaunchFailure};
}

}  // namespace

std::string_view to_string(Kind kind) { return info(kind).name; }

void report(const Fault& fault, const std::string& where, const Trace& trace) {
  if (first_finding) return;
  ++findings;
  Frame frame = most_useful(trace);
  first_finding = Finding{fault.kind,
                          fmt::format("{} in {}:\n  {}{}{}", to_string(fault.kind), where,
                                      fault.what, describe(trace), fault.other_side),
                          std::move(frame.file), frame.line, fault.exceeds_kernel_limit};
  if (observer()) observer()(*first_finding);
}

void observe_findings(std::function<void(const Finding&)> new_observer) {
  observer() = std::move(new_observer);
}

std::size_t count_findings() { return findings; }

cudaError_t sticky_error() { return first_finding ? info(first_finding->kind).error : cudaSuccess; }

std::optional<Finding> take_finding() {
  if (first_finding) last_error = cudaSuccess;
  return std::exchange(first_finding, std::nullopt);
}

}  // namespace kassay::emulator
