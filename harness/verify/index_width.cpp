#include "harness/verify/index_width.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "harness/core/process/guard.hpp"

namespace kassay {
namespace {

using Place = std::function<const void*(const Array& real, std::size_t stretched_bytes)>;

/// A case's arguments, with every extent and integer that holds `size` holding `huge` in its place.
ArgumentStruct stretch(const Case& problem, Index size, Index huge, const Place& place) {
  const auto stretched = [&](Index value) {
    return value >= size && value < 64 * size ? value + value / size * (huge - size) : value;
  };
  ArgumentStruct arguments = problem.arguments();
  for (const Parameter& parameter : problem.kernel->signature.parameters) {
    const Array& real =
        (parameter.role == Role::out ? problem.outputs : problem.inputs).at(parameter.name);
    if (parameter.is_view) {
      Shape shape = real.shape();
      if (std::ranges::count_if(shape, [&](Index extent) { return stretched(extent) != extent; }) >
          1) {
        throw InputError("an array would have that size on two axes");
      }
      std::ranges::transform(shape, shape.begin(), stretched);
      const Array array(real.type(), shape, nullptr);
      arguments.set(parameter, array, place(real, array.bytes()));
    } else if (parameter.type == ElementType::int64) {
      const Array values = real.clone();
      for (Index& value : values.view<Index>()) value = stretched(value);
      arguments.set(parameter, values);
    }
  }
  return arguments;
}

/// Throws InputError if the entry's `require` refuses the size. Untouched pages take no memory.
void require_stretched(const Case& problem, Index size, Index huge) {
  std::vector<std::shared_ptr<void>> mappings;
  const auto zeros = [&](const Array& real, std::size_t bytes) -> const void* {
    if (bytes == real.bytes()) return real.data();
    void* const data =
        mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (data == MAP_FAILED) throw InputError("no memory holds this size");
    mappings.emplace_back(data, [bytes](void* start) { munmap(start, bytes); });
    return data;
  };
  problem.kernel->require(stretch(problem, size, huge, zeros).data());
}

}  // namespace

Check check_index_width(Check check, const Case& problem, const Variant& variant, Index size) try {
  Device& device = device_of(Backend::emulated);
  std::vector<Device::Memory> buffers;
  const ArgumentStruct arguments =
      stretch(problem, size, size_beyond_32_bits, [&](const Array& real, std::size_t) {
        std::byte* const data = buffers.emplace_back(device.allocate(real.bytes() + 1)).get();
        if (real.data() != nullptr) device.upload(data, real.data(), real.bytes());
        return data;
      });
  emulator::IndexProbe probe{};
  guard(suspect_of(*problem.kernel, variant), time_limit(0), [&] {
    probe = emulator::probe_index_width([&] {
      Context context;
      variant.function(arguments.data(), context);
    });
  });
  using enum emulator::IndexProbe::Result;
  if (probe.result == sound) return check;
  if (probe.result == undecided) return check.skip(probe.message);
  require_stretched(problem, size, size_beyond_32_bits);
  return check.fail({{Cause::finding},
                     probe.message + "\nUse a 64-bit index, or refuse such a size in the launcher "
                                     "or the entry's `require`."});
} catch (const InputError& refusal) {
  return check.skip(std::string("a size beyond 2^31 is refused: ") + refusal.what());
}

}  // namespace kassay
