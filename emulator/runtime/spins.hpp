// Notices a thread that spins, so that it lets the others run.
#pragma once

#include <cstddef>

#include "emulator/runtime/running.hpp"

namespace kassay::emulator {

/// A thread pauses after 16 polls that see nothing new. Others count a little, in case they only
/// seem new.
inline constexpr int patience = 4096, stale_poll = patience / 16;

/// For each thread of the running block. Blocks that take turns share it, which only moves a pause.
[[gnu::visibility("hidden")]] inline constinit int idleness[max_threads_per_block] = {};

/// The running thread has made a volatile read, or an atomic that changed nothing.
void note_poll(const void* address, std::size_t size);

/// It has made an atomic that changed something.
inline void note_change() {
  ++running.stores[0];
  ++idleness[running.order.thread];
}

void pause_idle_thread(const void* site, const void* address);

/// Comes before either.
inline void pause_if_idle(const void* site, const void* address) {
  if (idleness[running.order.thread] >= patience) [[unlikely]]
    pause_idle_thread(site, address);
}

}  // namespace kassay::emulator
