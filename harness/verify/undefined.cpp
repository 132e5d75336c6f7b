#include "harness/verify/undefined.hpp"

#include <algorithm>

namespace kassay {
namespace {

/// Integers that kassay made up can overflow in any sum, and then wrap in the reference too.
bool may_be_harmless(const Symptom& symptom, const Signature& signature) {
  const auto is_data = [](const Parameter& each) {
    return each.is_view && each.role != Role::out && is_integer(each.type);
  };
  return symptom.finding == emulator::Kind::uninitialised_read ||
         (symptom.finding == emulator::Kind::signed_overflow &&
          std::ranges::any_of(signature.parameters, is_data));
}

struct Tolerant {
  Tolerant() { emulator::tolerate_undefined_values(true); }
  Tolerant(const Tolerant&) = delete;
  ~Tolerant() { emulator::tolerate_undefined_values(false); }
};

bool passes_with_every_filling(const std::function<void()>& attempt) try {
  const Tolerant tolerant;
  for (unsigned variation = 0; variation < first_fused_variation; ++variation) {
    const Variation chosen(variation);
    attempt();
  }
  return true;
} catch (const Failure&) {
  return false;
}

}  // namespace

std::vector<unsigned> variations_for(const std::set<Launched>& launches, bool may_fuse) {
  if (!may_fuse) return {2, 3};
  std::set<std::string> kernels;
  for (const Launched& launch : launches) kernels.insert(launch.signature);
  std::vector<unsigned> variations{2, first_fused_variation};
  for (std::size_t apart = 1; apart < kernels.size() && apart <= 4; apart *= 2)
    variations.insert(variations.end(), {variations.back() + 1, variations.back() + 2});
  return variations;
}

std::string excusing_harmless_findings(const Signature& signature,
                                       const std::function<void()>& attempt) try {
  attempt();
  return "";
} catch (const Failure& failure) {
  if (!may_be_harmless(failure.symptom, signature) || !passes_with_every_filling(attempt)) throw;
  return failure.symptom.finding == emulator::Kind::signed_overflow
             ? "the outputs are right in spite of an integer overflow"
             : "the outputs are right in spite of an uninitialised read";
}

}  // namespace kassay
