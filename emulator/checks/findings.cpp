#include "emulator/checks/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "emulator/checks/acceptance.hpp"

namespace kassay::emulator {
namespace {

/// The two sides of a race are in order, so that it is one finding whichever comes first.
using Place = std::tuple<Kind, Frame, Frame>;
using Origin = std::tuple<Kind, const void*, const void*>;

struct Ledger {
  std::deque<Finding> findings;
  std::map<Place, std::int64_t*> counts_by_place;
  std::map<Origin, std::int64_t*> counts_by_origin;
  std::function<void(const Finding&)> observer;
};

/// Never destroyed, since static objects may call CUDA.
Ledger& ledger() {
  static Ledger& only = *new Ledger;
  return only;
}

constinit std::size_t failures = 0;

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
    case Kind::division_by_zero:
      return {"division by zero", cudaErrorLaunchFailure};
    case Kind::deadlock:
      return {"deadlock", cudaErrorLaunchTimeout};
  }
  return {"unknown finding", cudaErrorLaunchFailure};
}

}  // namespace

std::string_view to_string(Kind kind) { return info(kind).name; }

void report(const Fault& fault, const std::string& where, const Trace& trace, const void* site) {
  Ledger& all = ledger();
  const Frame place = most_useful(trace);
  const Frame other = fault.other_site != nullptr ? most_useful(trace_of(fault.other_site)) : place;
  if (!fault.is_acceptable) ++failures;
  std::int64_t*& count =
      all.counts_by_place[{fault.kind, std::min(place, other), std::max(place, other)}];
  if (count == nullptr && fault.is_acceptable) count = count_of_accepted(fault.kind, place, other);
  if (count != nullptr) {
    ++*count;
  } else {
    count =
        &all.findings
             .emplace_back(Finding{fault.kind,
                                   fmt::format("{} in {}:\n  {}{}{}", to_string(fault.kind), where,
                                               fault.what, describe(trace), fault.other_side),
                                   place.file, place.line, fault.exceeds_kernel_limit})
             .count;
    if (all.observer) all.observer(all.findings.back());
  }
  if (site != nullptr) all.counts_by_origin[{fault.kind, site, fault.other_site}] = count;
}

bool count_again(Kind kind, const void* site, const void* other_site) {
  const auto known = ledger().counts_by_origin.find({kind, site, other_site});
  if (known == ledger().counts_by_origin.end()) return false;
  ++*known->second;
  return true;
}

void observe_findings(std::function<void(const Finding&)> observer) {
  ledger().observer = std::move(observer);
}

const std::deque<Finding>& findings() { return ledger().findings; }

void forget_places() {
  ledger().counts_by_place.clear();
  ledger().counts_by_origin.clear();
}

std::size_t count_findings() { return failures; }

void apart_from_program(const std::function<void()>& checks) {
  struct SetAside {
    Ledger kept = std::exchange(ledger(), {});
    bool went_on = std::exchange(goes_on_after_findings, false);
    cudaError_t late = std::exchange(late_error, cudaSuccess);
    cudaError_t last = std::exchange(last_error, cudaSuccess);

    ~SetAside() {
      ledger() = std::move(kept);
      goes_on_after_findings = went_on;
      late_error = late;
      last_error = last;
    }
  } aside;
  checks();
}

cudaError_t sticky_error() {
  return goes_on_after_findings || findings().empty() ? cudaSuccess
                                                      : info(findings().front().kind).error;
}

cudaError_t error_of_call(Kind kind) {
  const cudaError_t error = info(kind).error;
  return error == cudaErrorIllegalAddress ? cudaErrorInvalidValue : error;
}

std::optional<Finding> take_finding() {
  Ledger& all = ledger();
  if (all.findings.empty()) return std::nullopt;
  Finding first = all.findings.front();
  first.later.assign(all.findings.begin() + 1, all.findings.end());
  all = {.observer = std::move(all.observer)};
  last_error = cudaSuccess;
  return first;
}

std::string describe(const Finding& finding) {
  std::string text = finding.message;
  if (finding.count > 1) text += fmt::format("\n  Found {} times.", finding.count);
  for (const Finding& later : finding.later) text += '\n' + describe(later);
  return text;
}

}  // namespace kassay::emulator
