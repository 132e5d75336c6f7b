#include "harness/verify/plan/index_width.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "harness/core/process/guard.hpp"

namespace kassay {
namespace {

using Place = std::function<const void*(const Array& real, std::size_t stretched_bytes)>;

ArgumentStruct stretched(const Case& problem, const Stretch& stretch, const Place& place) {
  ArgumentStruct arguments = problem.arguments();
  for (const Parameter& parameter : problem.kernel->signature.parameters) {
    const Array& real =
        (parameter.role == Role::out ? problem.outputs : problem.inputs).at(parameter.name);
    if (parameter.is_view) {
      const Array array(real.type(), stretch.shape(parameter, real.shape()), nullptr);
      arguments.set(parameter, array, place(real, array.bytes()));
    } else if (is_integer(parameter.type)) {
      const Array values = real.clone();
      for (Index i = 0; i < values.size(); ++i) {
        const double value = std::clamp(real.number(i).re, -0x1p62, 0x1p62);
        const auto larger =
            static_cast<double>(stretch.integer(parameter, static_cast<Index>(value)));
        if (larger != value) values.set_number(i, {larger, 0});
      }
      arguments.set(parameter, values);
    }
  }
  return arguments;
}

/// Throws InputError if the entry's `require` refuses the size. Untouched pages take no memory.
void require_stretched(const Case& problem, const Stretch& stretch) {
  std::vector<std::shared_ptr<void>> mappings;
  const auto zeros = [&](const Array& real, std::size_t bytes) -> const void* {
    if (bytes == real.bytes()) return real.data();
    void* const data =
        mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (data == MAP_FAILED) throw InputError("no memory holds this size");
    mappings.emplace_back(data, [bytes](void* start) { munmap(start, bytes); });
    return data;
  };
  problem.kernel->require(stretched(problem, stretch, zeros).data());
}

}  // namespace

Stretch stretch_of_value(Index size) {
  const auto larger = [size](Index value) {
    return value >= size && value < 64 * size ? value + value / size * (size_beyond_32_bits - size)
                                              : value;
  };
  const auto shape = [larger](const Parameter& /*parameter*/, Shape extents) {
    if (std::ranges::count_if(extents, [&](Index extent) { return larger(extent) != extent; }) > 1)
      throw InputError("an array would have that size on two axes");
    std::ranges::transform(extents, extents.begin(), larger);
    return extents;
  };
  return {.shape = shape, .integer = [larger](const Parameter& parameter, Index value) {
            return parameter.type == ElementType::int64 ? larger(value) : value;
          }};
}

std::optional<Stretch> stretch_of_names(const Case& problem,
                                        const std::vector<std::string>& names) {
  const Signature& signature = problem.kernel->signature;
  Sizes sizes = sizes_of(signature, problem.inputs);
  for (const std::string& name : names) sizes[name] = root_beyond_32_bits;
  const auto shape = [sizes](const Parameter& parameter, const Shape& /*real*/) {
    return shape_of(parameter, sizes);
  };
  const auto passes_32_bits = [&](const Parameter& parameter) {
    return std::ranges::count_if(shape(parameter, {}),
                                 [](Index extent) { return extent >= root_beyond_32_bits; }) > 1;
  };
  if (std::ranges::none_of(signature.parameters, passes_32_bits)) return std::nullopt;
  return Stretch{.shape = shape, .integer = [names](const Parameter& parameter, Index value) {
                   return std::ranges::count(names, parameter.name) > 0 ? root_beyond_32_bits
                                                                        : value;
                 }};
}

Check check_index_width(Check check, const Case& problem, const Variant& variant,
                        const Stretch& stretch) try {
  Device& device = device_of(Backend::emulated);
  std::vector<Device::Memory> buffers;
  const ArgumentStruct arguments = stretched(problem, stretch, [&](const Array& real, std::size_t) {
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
  require_stretched(problem, stretch);
  return check.fail({{Cause::finding},
                     probe.message + "\nUse a 64-bit index, or refuse such a size in the launcher "
                                     "or the entry's `require`."});
} catch (const InputError& refusal) {
  return check.skip(std::string("a size beyond 2^31 is refused: ") + refusal.what());
}

}  // namespace kassay
