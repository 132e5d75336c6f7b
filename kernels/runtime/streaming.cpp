#include "kernels/runtime/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/runtime/streaming.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <array>
#include <cstring>

#include "kernels/runtime/streaming.hpp"

HWY_BEFORE_NAMESPACE();
namespace kassay::cpu::HWY_NAMESPACE {

void stream(Word* to, const Word* from, Index words) {
  constexpr hwy::HWY_NAMESPACE::ScalableTag<std::uint64_t> tag;
  constexpr Index lanes = MaxLanes(tag);
  Index i = 0;
  for (; i < words && reinterpret_cast<std::uintptr_t>(to + i) % (lanes * sizeof(Word)) != 0; ++i)
    to[i] = from[i];
  for (; i + lanes <= words; i += lanes) Stream(LoadU(tag, &from[i].bits), tag, &to[i].bits);
  for (; i < words; ++i) to[i] = from[i];
}

}  // namespace kassay::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kassay::cpu {
HWY_EXPORT(stream);

void stream_words(void* to, const void* from, Index words) {
  HWY_DYNAMIC_DISPATCH(stream)(static_cast<Word*>(to), static_cast<const Word*>(from), words);
}

void finish_streaming() { hwy::FlushStream(); }

void parallel_words(const Context& context, void* to, const void* from, Index words) {
  static constexpr std::array<Word, 1024> zeros{};
  const bool streams = words * Index{sizeof(Word)} > most_cached_bytes;
  parallel_chunks(context, words, 1 << 16, [&](Index first, Index count) {
    Word* const target = static_cast<Word*>(to) + first;
    const Word* const source = from ? static_cast<const Word*>(from) + first : nullptr;
    if (!streams) {
      const std::size_t bytes = count * sizeof(Word);
      source ? std::memcpy(target, source, bytes) : std::memset(target, 0, bytes);
      return;
    }
    for (Index i = 0; i < count; i += zeros.size())
      stream_words(target + i, source ? source + i : zeros.data(),
                   std::min(std::ssize(zeros), count - i));
    finish_streaming();
  });
}

}  // namespace kassay::cpu
#endif
