#include "emulator/runtime/parking.hpp"

#include <boost/container_hash/hash.hpp>

#include <string_view>
#include <utility>

#include "emulator/runtime/turns.hpp"
#include "emulator/runtime/watchdog.hpp"

namespace kassay::emulator {

void Parked::park() {
  stacks_.resize(block->threads.size());
  for (std::size_t i = 0; i < stacks_.size(); ++i) {
    const bool is_alive = (block->warps[i / lanes_per_warp].alive >> i % lanes_per_warp & 1) != 0;
    stacks_[i] = is_alive ? block->threads[i].fiber->contents() : "";
  }
  if (!block->cluster) block->cluster = std::make_shared<Cluster>(1);
  SavedShared& memory = block->cluster->memory[block->rank()];
  save_shared_memory(memory);
  barrier_ = running.order.barrier;
  cluster_barrier_ = running.order.cluster_barrier;
  has_shuffled_ = running.has_shuffled;
  ticks_ = watchdog.ticks;

  goes_in_circles_ = false;
  if (std::exchange(progress_, Progress::now()) != progress_) return states_.clear();
  std::size_t state = 0;
  const auto add = [&](std::string_view bytes) {
    boost::hash_combine(state, std::hash<std::string_view>()(bytes));
  };
  for (const std::string& stack : stacks_) add(stack);
  for (const auto& [variable, copy] : memory.copies)
    add({copy.storage.data(), copy.storage.size()});
  constexpr std::size_t longest_circle = 1000;
  if (states_.size() == longest_circle) states_.clear();
  goes_in_circles_ = !states_.insert(state).second;
}

void Parked::restore() {
  for (std::size_t i = 0; i < stacks_.size(); ++i) {
    if (!stacks_[i].empty()) block->threads[i].fiber->restore(stacks_[i]);
  }
  running.order.turn = resume_block(block->start);
  running.order.barrier = barrier_;
  running.order.cluster_barrier = cluster_barrier_;
  running.has_shuffled = has_shuffled_;
  watchdog.restart(ticks_);
}

}  // namespace kassay::emulator
