// Barriers, fences, warp operations, and what else a thread asks of its launch.
#include <fmt/printf.h>

#include <array>
#include <bit>
#include <cstdio>
#include <cstring>

#include "emulator/runtime/block.hpp"
#include "python/native/nvvm/functions.hpp"

namespace kassay::python {
namespace {

using namespace emulator;

/// As in C++, barriers are told apart by their lines.
int line_of(CallSite site) { return site->trace.empty() ? 0 : site->trace.front().line; }

int count_votes(int vote, CallSite site) {
  wait_for_block(line_of(site), site, vote != 0);
  return running_block().last_barrier.votes;
}

unsigned lane() { return running.order.thread % lanes_per_warp; }

unsigned ballot(unsigned mask, bool vote, CallSite site) {
  return wait_for_warp({WarpOperation::vote, mask, vote}, site);
}

/// Only the lowest bit of an `i1` is defined.
ValueAndFlag vote(unsigned mask, unsigned mode, unsigned predicate, CallSite site) {
  const bool is_for = (predicate & 1) != 0;
  const unsigned ayes = ballot(mask, is_for, site), noes = ballot(mask, !is_for, site);
  const std::array all_any_equal{noes == 0, ayes != 0, ayes == 0 || noes == 0};
  return {ayes, mode < all_any_equal.size() && all_any_equal[mode]};
}

/// `clamp` has the last lane of a segment, and above it a mask of the bits that name the segment.
ValueAndFlag shuffle(unsigned mask, unsigned mode, unsigned value, unsigned operand, unsigned clamp,
                     CallSite site) {
  using enum WarpOperation;
  const WarpOperation operation = std::array{index, up, down, butterfly}[mode % 4];
  const int width = lanes_per_warp >> std::popcount(clamp >> 8 & 31);
  const int own = static_cast<int>(lane()), source = shuffle_source(operation, own, operand, width);
  const bool is_in_range = source != own || operation == index || operand % lanes_per_warp == 0;
  return {wait_for_warp({operation, mask, value, source}, site), is_in_range};
}

template <class T>
unsigned match_any(unsigned mask, T value, CallSite site) {
  return wait_for_warp({WarpOperation::match, mask, value}, site);
}

template <class T>
ValueAndFlag match_all(unsigned mask, T value, CallSite site) {
  const unsigned alike = match_any(mask, value, site);
  const bool are_equal = alike == ballot(mask, true, site);
  return {are_equal ? alike : 0, are_equal};
}

/// Numba's `print` has only %lld, %llu, %f and %s, each for 8 bytes.
int print(const char* format, const std::uint64_t* values) {
  std::string text;
  for (; *format != 0; ++format) {
    if (*format != '%' || *++format == '%') {
      text += *format;
      continue;
    }
    format += std::strspn(format, "l");
    const std::uint64_t bits = *values++;
    text += *format == 'f'   ? fmt::sprintf("%f", from_bits<double>(bits))
            : *format == 's' ? std::bit_cast<const char*>(bits)
            : *format == 'd' ? std::to_string(static_cast<std::int64_t>(bits))
                             : std::to_string(bits);
  }
  std::fputs(text.c_str(), stdout);
  return std::fflush(stdout);
}

}  // namespace

void add_threads(Functions& functions) {
  functions.add("nvvm.barrier0", +[](CallSite site) { count_votes(0, site); });
  functions.add("nvvm.barrier0.popc", count_votes);
  functions.add(
      "nvvm.barrier0.or",
      +[](int vote, CallSite site) -> int { return count_votes(vote, site) != 0; });
  functions.add(
      "nvvm.barrier0.and",
      +[](int vote, CallSite site) -> int { return count_votes(!vote, site) == 0; });
  functions.add(
      "nvvm.bar.warp.sync", +[](unsigned mask, CallSite site) {
        wait_for_warp({WarpOperation::synchronise, mask, 0}, site);
      });
  functions.add("cudaCGGetIntrinsicHandle", +[] { return std::int64_t{0}; });
  functions.add(
      "cudaCGSynchronize", +[](std::int64_t /*grid*/, int /*flags*/, CallSite site) {
        wait_for_grid(site);
        return 0;
      });

  functions.add("nvvm.membar.cta", +[] { fence(false); });
  functions.add("nvvm.membar.gl", +[] { fence(true); });
  functions.add("nvvm.membar.sys", +[] { fence(true); });

  functions.add("nvvm.vote.sync", vote);
  functions.add("nvvm.shfl.sync.i32", shuffle);
  functions.add("nvvm.match.any.sync.i32", match_any<std::uint32_t>);
  functions.add("nvvm.match.any.sync.i64", match_any<std::uint64_t>);
  functions.add("nvvm.match.all.sync.i32", match_all<std::uint32_t>);
  functions.add("nvvm.match.all.sync.i64", match_all<std::uint64_t>);
  functions.add(
      "activemask.b32", +[](CallSite site) {
        return wait_for_warp({WarpOperation::converge, ~0U, static_cast<unsigned>(line_of(site))},
                             site);
      });

  functions.add("nvvm.read.ptx.sreg.laneid", lane);
  functions.add("nvvm.read.ptx.sreg.warpsize", +[] { return lanes_per_warp; });
  functions.add("mov.u32 %lanemask_lt", +[] { return (1U << lane()) - 1; });
  functions.add("mov.u32 %dynamic_smem_size", +[] { return running_grid().dynamic_shared_bytes; });
  functions.add("nanosleep.u32", __nanosleep);
  functions.add("vprintf", print);

  functions.add("kassay.loop_step", +[] { return loop_passes.step; });
  functions.add("kassay.loop_context", +[] { return loop_passes.context; });
  functions.add(
      "kassay.set_loop_context", +[](std::uint64_t context) { loop_passes.context = context; });
}

}  // namespace kassay::python
