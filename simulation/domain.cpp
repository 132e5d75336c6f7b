#include "simulation/domain.hpp"

#include <utility>

#include "simulation/ranks/ranks.hpp"

namespace kassay::simulation {

bool copies_messages(Backend backend) {
  const ranks::World& world = ranks::world();
  const bool mpi_takes_memory =
      backend == Backend::cuda ? world.cuda_aware : backend != Backend::emulated;
  return world.forces_host_buffers || !mpi_takes_memory;
}

Domain::Domain(Deck run_deck, const RunSettings& settings)
    : deck(std::move(run_deck)),
      machine(settings),
      host(machine.host()),
      layout(lay_out(deck, ranks::world().rank, ranks::world().size, host)),
      stages(machine.device()) {}

Sides<Index> Domain::exchange(Sides<Index> send) {
  Sides<Index> received{};
  const auto transfer = [](std::optional<int> neighbour, const Index& out, Index& in) {
    return ranks::Transfer{neighbour, std::as_bytes(std::span(&out, 1)),
                           std::as_writable_bytes(std::span(&in, 1))};
  };
  stages.run(Stage::communication, [&] {
    ranks::exchange(transfer(layout.left, send.left, received.left),
                    transfer(layout.right, send.right, received.right));
  });
  return received;
}

void Domain::exchange_bytes(Sides<View<std::byte>> send, Sides<View<std::byte>> receive,
                            const std::function<void()>& meanwhile) {
  if (!layout.left) send.left = receive.left = {};
  if (!layout.right) send.right = receive.right = {};
  std::array parts{send.left, send.right, receive.left, receive.right};
  const auto transfer = [&] {
    if (meanwhile) meanwhile();
    ranks::exchange({layout.left, parts[0], parts[2]}, {layout.right, parts[1], parts[3]});
  };
  Device& device = machine.device();

  stages.run(Stage::communication, [&] {
    if (!copies_messages(machine.backend())) {
      device.synchronize();  // MPI knows nothing of streams.
      return transfer();
    }
    Index total = 0;
    for (const View<std::byte> part : parts) total += part.size();
    if (total > pinned_bytes_) pinned_ = device.allocate_pinned(pinned_bytes_ = 2 * total);
    std::byte* next = pinned_.get();
    for (View<std::byte>& part : parts)
      part = {std::exchange(next, next + part.size()), part.shape()};
    device.download(parts[0].data(), send.left.data(), send.left.size());
    device.download(parts[1].data(), send.right.data(), send.right.size());
    transfer();
    device.upload(receive.left.data(), parts[2].data(), receive.left.size());
    device.upload(receive.right.data(), parts[3].data(), receive.right.size());
  });
}

}  // namespace kassay::simulation
