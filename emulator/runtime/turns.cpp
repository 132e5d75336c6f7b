#include "emulator/runtime/turns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "emulator/runtime/scheduler.hpp"

namespace kassay::emulator {
namespace {

struct Resumption {
  Epoch time, start;
};

struct Turns {
  std::size_t first_block = 0;
  std::vector<Epoch> starts;
  std::vector<Resumption> resumptions;
};

/// Never destroyed, since static objects may launch kernels.
Turns& turns() {
  static Turns& only = *new Turns;
  return only;
}

std::size_t number_at(Epoch epoch) {
  const std::vector<Epoch>& starts = turns().starts;
  return turns().first_block +
         (std::ranges::lower_bound(starts, start_of_block(epoch)) - starts.begin());
}

}  // namespace

void forget_turns(std::size_t first_block) {
  turns().first_block = first_block;
  turns().starts.clear();
  turns().resumptions.clear();
}

Epoch start_block() { return turns().starts.emplace_back(++running.order.now); }

Epoch resume_block(Epoch start) {
  turns().resumptions.push_back({++running.order.now, start});
  return running.order.now;
}

Epoch start_of_block(Epoch epoch) {
  const auto& [first_block, starts, resumptions] = turns();
  const auto later_start = std::ranges::upper_bound(starts, epoch);
  if (later_start == starts.begin()) return 0;
  const auto later = std::ranges::upper_bound(resumptions, epoch, {}, &Resumption::time);
  const bool was_resumed = later != resumptions.begin() && later[-1].time > later_start[-1];
  return was_resumed ? later[-1].start : later_start[-1];
}

Epoch end_of_turns(Epoch start) {
  const auto next = std::ranges::upper_bound(turns().starts, start);
  return next == turns().starts.end() || !turns().resumptions.empty() ? Access::last_epoch : *next;
}

bool is_in_running_cluster(Epoch epoch) {
  const int size = running_grid().cluster_size();
  return number_at(epoch) / size == number_at(running.order.block) / size;
}

uint3 unflatten(std::size_t flat, dim3 shape) {
  if (flat < shape.x) return make_uint3(flat, 0, 0);
  return make_uint3(flat % shape.x, flat / shape.x % shape.y, flat / shape.x / shape.y);
}

uint3 index_of_block(std::size_t number) {
  const Grid& grid = running_grid();
  if (grid.cluster_size() == 1) return unflatten(number, grid.shape);
  const auto [x, y, z] = grid.cluster_shape;
  const uint3 cluster = unflatten(number / grid.cluster_size(),
                                  dim3(grid.shape.x / x, grid.shape.y / y, grid.shape.z / z));
  const uint3 within = unflatten(number % grid.cluster_size(), grid.cluster_shape);
  return {cluster.x * x + within.x, cluster.y * y + within.y, cluster.z * z + within.z};
}

std::string describe_thread(Epoch epoch, int thread) {
  const uint3 block = index_of_block(number_at(epoch));
  const uint3 index = unflatten(thread, running_grid().block_shape);
  return fmt::format("block ({}, {}, {}), thread ({}, {}, {})", block.x, block.y, block.z, index.x,
                     index.y, index.z);
}

}  // namespace kassay::emulator
