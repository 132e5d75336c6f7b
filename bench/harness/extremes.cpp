#include "bench/harness/extremes.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>

#include "bench/harness/errors.hpp"
#include "bench/harness/text.hpp"
#include "bench/harness/verify.hpp"
#include "kernels/emulator/emulator.hpp"

namespace kassay {
namespace {

/// The largest value of an axis that is a size, and not a count of a few or a kind of input.
std::optional<Index> largest_size(const Axis& axis, const std::vector<Value>& values,
                                  const Selection& selection) {
  if (values.empty() || selection.pins.contains(axis.name)) return std::nullopt;
  const Index* const largest = std::get_if<Index>(&*std::ranges::max_element(values));
  return largest != nullptr && *largest >= 32 ? std::optional(*largest) : std::nullopt;
}

Value thinnest(const Axis& axis) {
  Value least = axis.checked.front();
  for (const Value& value : axis.checked) {
    const Index* const size = std::get_if<Index>(&value);
    if (size != nullptr && *size > 0 && (value < least || std::get<Index>(least) < 1))
      least = value;
  }
  return least;
}

/// One axis has this size, and the others are as thin as they can be.
Point thin_point(const CatalogEntry& kernel, const Axis& sized, Index size,
                 const Selection& selection) {
  Point point;
  for (Axis axis : kernel.axes) {
    axis.checked = selection.values_of(axis, axis.checked);
    point.push_back({axis.name, axis.name == sized.name ? Value(size) : thinnest(axis)});
  }
  return point;
}

std::string command_for(const CatalogEntry& kernel, const Variant& variant,
                        const Selection& selection) {
  return fmt::format("{} verify {} --backend emulated --variant {} --seed {}",
                     shell_quoted(program_name), kernel.name, variant.name, selection.seed);
}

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
        throw InputError("no memory holds such a square");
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

std::vector<Point> long_thin_points(const CatalogEntry& kernel, const Variant& variant,
                                    const Point& tuning, const Selection& selection) {
  constexpr Index trial_size = 256, long_size = 1 << 17, most_blocks = 65535;
  std::vector<Point> points;
  for (const Axis& axis : kernel.axes) {
    if (!largest_size(axis, axis.timed, selection) && !largest_size(axis, axis.checked, selection))
      continue;
    const auto case_at = [&](Index size) {
      return generate_case(kernel, thin_point(kernel, axis, size, selection), selection.seed);
    };
    try {
      const Case trial = case_at(trial_size);
      if (case_at(2 * trial_size).bytes() > 2.5 * trial.bytes())
        continue;  // The long one would not fit.
      emulator::take_tallest_grid();
      Judge(trial).check(variant, tuning);
      if (emulator::take_tallest_grid() * (long_size / trial_size) <= most_blocks) continue;
      case_at(long_size);
      points.push_back(thin_point(kernel, axis, long_size, selection));
    } catch (const InputError&) {
      continue;  // To refuse the size is right.
    }
  }
  return points;
}

std::vector<Check> check_unaligned(const CatalogEntry& kernel, const Variant& variant,
                                   const Selection& selection) try {
  if (kernel.axes.empty() || !selection.pins.empty()) return {};
  const Axis& axis = kernel.axes.front();
  if (!largest_size(axis, axis.checked, selection)) return {};
  std::vector<Check> checks;
  for (const Value& size : axis.checked) {
    const Case problem = generate_case(
        kernel, thin_point(kernel, axis, std::get<Index>(size), selection), selection.seed);
    Check check = Judge(problem, selection.seed).check(variant, {{"unaligned", 1}});
    if (check.outcome == Outcome::skipped ||
        check.message.starts_with(to_string(emulator::Kind::misaligned_access)) ||
        check.message.starts_with(to_string(emulator::Kind::failed_assertion))) {
      return {};
    }
    checks.push_back(check);
    if (check.outcome != Outcome::failed) continue;
    checks.back().repeat = command_for(kernel, variant, selection);
    break;
  }
  return checks;
} catch (const std::runtime_error&) {
  return {};  // The launcher refuses such arrays.
}

std::optional<Check> check_index_width(const CatalogEntry& kernel, const Variant& variant,
                                       const Selection& selection) try {
  constexpr Index huge = (Index{1} << 31) + (1 << 20);
  if (kernel.axes.empty()) return std::nullopt;
  const Axis& axis = kernel.axes.front();
  const std::optional<Index> size = largest_size(axis, axis.checked, selection);
  if (!size) return std::nullopt;
  const Case problem =
      generate_case(kernel, thin_point(kernel, axis, *size, selection), selection.seed);

  Device& device = device_of(Backend::emulated);
  std::vector<Device::Memory> buffers;
  const ArgumentStruct arguments =
      stretch(problem, *size, huge, [&](const Array& real, std::size_t) {
        std::byte* const data = buffers.emplace_back(device.allocate(real.bytes() + 1)).get();
        if (real.data() != nullptr) device.upload(data, real.data(), real.bytes());
        return data;
      });
  const std::optional<std::string> overflow = emulator::find_index_overflow([&] {
    Context context;
    variant.function(arguments.data(), context);
  });
  if (!overflow) return std::nullopt;
  require_stretched(problem, *size, huge);
  return Check{
      .kernel = kernel.name,
      .backend = variant.backend,
      .variant = variant.name,
      .label = describe(thin_point(kernel, axis, huge, selection)),
      .outcome = Outcome::failed,
      .message =
          *overflow +
          "\nUse a 64-bit index, or refuse such a size in the launcher or the entry's `require`.",
      .repeat = command_for(kernel, variant, selection)};
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace kassay
