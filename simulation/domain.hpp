// One rank's part of a run: what every stage of the step works with.
#pragma once

#include "simulation/layout.hpp"
#include "simulation/stages.hpp"

namespace kassay::simulation {

/// Something for each neighbour.
template <class T>
struct Sides {
  T left, right;
};

/// Whether messages to other ranks are copied through buffers on the host.
bool copies_messages(Backend backend);

class Domain {
 public:
  Domain(Deck run_deck, const RunSettings& settings);

  const Deck deck;
  Machine machine, host;
  const Layout layout;
  Stages stages;

  /// Sends device memory to each neighbour, and receives theirs. Sides with none are left alone.
  /// What `meanwhile` queues on the device runs during the transfer, and must touch neither.
  template <class T, int Rank>
  void exchange(Sides<View<T, Rank>> send, Sides<View<T, Rank>> receive,
                const std::function<void()>& meanwhile = {}) {
    const auto bytes = [](View<T, Rank> view) {
      return View<std::byte>(reinterpret_cast<std::byte*>(view.data()),
                             {view.size() * Index{sizeof(T)}});
    };
    exchange_bytes({bytes(send.left), bytes(send.right)},
                   {bytes(receive.left), bytes(receive.right)}, meanwhile);
  }

  /// The same for a number on the host. From no neighbour comes 0.
  Sides<Index> exchange(Sides<Index> send);

 private:
  void exchange_bytes(Sides<View<std::byte>> send, Sides<View<std::byte>> receive,
                      const std::function<void()>& meanwhile);

  Device::Memory pinned_;
  Index pinned_bytes_ = 0;
};

}  // namespace kassay::simulation
