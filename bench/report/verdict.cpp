#include "bench/report/verdict.hpp"

namespace kassay {

std::string name_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::same:
      return "same";
    case Verdict::faster:
      return "faster";
    case Verdict::slower:
      return "slower";
    case Verdict::cannot_tell:
      return "cannot tell";
    case Verdict::noisy:
      return "noisy";
    case Verdict::changed:
      return "changed";
    case Verdict::spills_more:
      return "spills more";
    case Verdict::smaller_blocks:
      return "smaller blocks";
    case Verdict::costs_more:
      return "costs more";
    case Verdict::costs_less:
      return "costs less";
    case Verdict::failed:
      return "failed";
    case Verdict::gone:
      return "gone";
    case Verdict::added:
      return "new";
    case Verdict::not_timed:
      return "not timed";
  }
  __builtin_unreachable();
}

}  // namespace kassay
