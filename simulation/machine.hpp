// The step's view of a back end: memory, and the catalog's kernels by their argument types.
#pragma once

#include "simulation/settings.hpp"

namespace kassay::simulation {

/// A view that owns its memory, which is the device's. Copies share it.
template <class T, int Rank = 1>
struct Buffer : View<T, Rank> {
  Device::Memory memory;
};

/// The same elements under another shape.
template <class T, int Rank, class... Extents>
View<T, sizeof...(Extents)> reshape(View<T, Rank> view, Extents... extents) {
  return {view.data(), {extents...}};
}

class Machine {
 public:
  /// A kernel runs in the table's variant, or else in the settings', or else in its default.
  explicit Machine(RunSettings settings);

  /// A machine for the work that stays on the host, such as tables.
  Machine host() const {
    return Machine({on_host() ? backend() : Backend::cpu, "", context_.threads});
  }

  const RunSettings& settings() const { return settings_; }
  Backend backend() const { return settings_.backend; }
  bool on_host() const { return backend() == Backend::reference || backend() == Backend::cpu; }
  Device& device() const { return device_; }
  Context& context() { return context_; }

  template <class Arguments>
  void run(const Arguments& arguments) {
    static const CatalogEntry& kernel = kernel_taking(typeid(Arguments));
    run(kernel, &arguments);
  }

  /// The elements hold anything. The name is for the emulator's findings.
  template <class T, class... Extents>
  Buffer<T, sizeof...(Extents)> allocate(const std::string& name, Extents... extents) const {
    const Device::Memory memory = device_.allocate((sizeof(T) * ... * extents));
    name_buffer(backend(), memory.get(), name);
    return {{reinterpret_cast<T*>(memory.get()), {extents...}}, memory};
  }

  template <class T, class... Extents>
  Buffer<T, sizeof...(Extents)> zeros(const std::string& name, Extents... extents) const {
    auto buffer = allocate<T>(name, extents...);
    device_.fill(buffer.data(), 0, buffer.size() * sizeof(T));
    return buffer;
  }

  /// Makes a buffer at least this long, losing its elements if it must grow.
  template <class T>
  View<T> reserve(Buffer<T>& buffer, const std::string& name, Index count) const {
    if (buffer.size() < count) {
      buffer = {};
      buffer = allocate<T>(name, count + count / 4);
    }
    return buffer.range(0, count);
  }

  /// A copy on the device of an array on the host.
  template <class T, int Rank>
  Buffer<std::remove_const_t<T>, Rank> upload(const std::string& name, View<T, Rank> host) const {
    const auto flat = allocate<std::remove_const_t<T>>(name, host.size());
    device_.upload(flat.data(), host.data(), host.size() * sizeof(T));
    return {{flat.data(), host.shape()}, flat.memory};
  }

  /// The same in a buffer that is reused.
  template <class T, int Rank>
  View<T, Rank> upload_into(Buffer<T>& buffer, View<T, Rank> host) const {
    device_.upload(reserve(buffer, "uploaded rows", host.size()).data(), host.data(),
                   host.size() * sizeof(T));
    return {buffer.data(), host.shape()};
  }

  template <class T, int Rank>
  Array download(View<T, Rank> view) const {
    const std::array<Index, Rank> shape = view.shape();
    Array host = Array::of<T>({shape.begin(), shape.end()});
    device_.download(host.data(), view.data(), host.bytes());
    return host;
  }

  template <class T>
  T element(View<T> view, Index i) const {
    T value{};
    device_.download(&value, &view.data()[i], sizeof value);
    return value;
  }

 private:
  void run(const CatalogEntry& kernel, const void* arguments);

  RunSettings settings_;
  Device& device_;
  Context context_;
};

}  // namespace kassay::simulation
