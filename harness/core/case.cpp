#include "harness/core/case.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/core/process/guard.hpp"
#include "harness/support/text.hpp"
#include "kassay/entry.hpp"

namespace kassay {
namespace {

/// The arrays of a file's group, one for each parameter that does not have the role `absent`.
Arrays conform_group(const Signature& signature, const Arrays& given, const std::string& group,
                     Role absent) {
  std::vector<std::string> names;
  for (const Parameter& parameter : signature.parameters) {
    if (parameter.role != absent) names.push_back(parameter.name);
  }
  for (const auto& [name, array] : given) {
    if (std::ranges::count(names, name) > 0) continue;
    throw InputError(fmt::format("{}{} is not an argument of this kernel{}; expected {}", group,
                                 name, suggestion(name, names), fmt::join(names, ", ")));
  }
  Arrays arrays;
  for (const Parameter& parameter : signature.parameters) {
    if (parameter.role == absent) continue;
    const std::string path = group + parameter.name;
    const auto found = given.find(parameter.name);
    if (found == given.end()) {
      throw InputError(fmt::format("{} is missing; expected {} of shape ({})", path,
                                   name_of(parameter.type), parameter.shape));
    }
    arrays[parameter.name] = conform(parameter, found->second, path);
  }
  return arrays;
}

void expect_shape(const std::string& path, const Array& array, const Parameter& parameter,
                  const Shape& shape) {
  if (array.shape() == shape) return;
  throw InputError(fmt::format("{} has shape {}; expected ({}) = {}", path, describe(array.shape()),
                               parameter.shape, describe(shape)));
}

/// The one type that all of a case's words have.
ElementType word_type(const Signature& signature, const Arrays& inputs) {
  std::optional<ElementType> common;
  for (const Parameter& parameter : signature.parameters) {
    if (parameter.type != ElementType::word || parameter.role == Role::out) continue;
    const ElementType type = inputs.at(parameter.name).type();
    if (common.value_or(type) != type) {
      throw InputError(fmt::format("/in/{} holds {}; expected {} like the other arrays",
                                   parameter.name, name_of(type), name_of(*common)));
    }
    common = type;
  }
  return common.value_or(ElementType::uint64);
}

/// FNV-1a, so that each kernel and point has its own stream whatever else is run.
std::uint64_t mix(std::uint64_t seed, const std::string& text) {
  for (const unsigned char letter : text) seed = (seed ^ letter) * 0x100000001B3;
  return seed;
}

}  // namespace

void expect(bool condition, std::string_view name, std::string_view expected) {
  if (!condition) throw InputError(fmt::format("{} is not valid; expected {}", name, expected));
}

void expect_finite(const Array& values, std::string_view name) {
  for (Index i = 0, size = values.size(); i < size; ++i) {
    const auto [re, im] = values.number(i);
    for (const double part : {re, im}) {
      if (!std::isfinite(part))
        expect(false, name, fmt::format("only finite numbers, not {}", part));
    }
  }
}

ArgumentStruct Case::arguments() const {
  ArgumentStruct arguments(kernel->signature);
  for (const Parameter& parameter : kernel->signature.parameters) {
    arguments.set(parameter, (parameter.role == Role::out ? outputs : inputs).at(parameter.name));
  }
  return arguments;
}

double Case::bytes() const {
  double total = 0;
  for (const Arrays* arrays : {&inputs, &outputs}) {
    for (const auto& [name, array] : *arrays) {
      auto bytes = static_cast<double>(size_of(array.type()));
      for (const Index extent : array.shape()) bytes *= static_cast<double>(extent);
      total += bytes;
    }
  }
  return total;
}

double Case::scratch_bytes() const { return kernel->scratch_bytes(arguments().data()); }

Cost Case::cost() const {
  Cost cost = kernel->cost(arguments().data());
  if (cost.bytes < 0) cost.bytes = static_cast<Index>(bytes());
  for (const Parameter& parameter : kernel->signature.parameters) {
    if (cost.items < 0 && parameter.role != Role::in)
      cost.items = outputs.at(parameter.name).size();
  }
  return cost;
}

Case make_case(const CatalogEntry& kernel, const Arrays& inputs) {
  const Signature& signature = kernel.signature;
  Case problem{.kernel = &kernel, .inputs = conform_group(signature, inputs, "/in/", Role::out)};
  const Sizes sizes = sizes_of(signature, problem.inputs);
  const ElementType words = word_type(signature, problem.inputs);
  for (const Parameter& parameter : signature.parameters) {
    const Shape shape = shape_of(parameter, sizes);
    if (parameter.role != Role::in) {
      const ElementType type = parameter.type == ElementType::word ? words : parameter.type;
      problem.outputs[parameter.name] = Array(type, shape, nullptr);
    }
    if (parameter.role == Role::out) continue;
    const Array& input = problem.inputs.at(parameter.name);
    expect_shape("/in/" + parameter.name, input, parameter, shape);
    for (Index i = 0; !parameter.is_view && i < input.size(); ++i) {
      expect(std::isfinite(input.number(i).re), parameter.name, "a finite number");
    }
  }
  guard_entry("require", time_limit(problem.bytes()),
              [&] { kernel.require(problem.arguments().data()); });
  // A check also holds the kernel's copy, the results and the reference's.
  if (const double needed = 3 * problem.bytes() + problem.scratch_bytes(); needed > 1 << 26) {
    require_memory(kernel.name + " at this size", needed, free_host_bytes());
  }
  return problem;
}

void set_expected(Case& problem, const Arrays& expected) {
  problem.expected = conform_group(problem.kernel->signature, expected, "/out/", Role::in);
  for (const Parameter& parameter : problem.kernel->signature.parameters) {
    if (parameter.role == Role::in) continue;
    const Array& given = problem.expected.at(parameter.name);
    const Array& output = problem.outputs.at(parameter.name);
    expect_shape("/out/" + parameter.name, given, parameter, output.shape());
    if (given.type() != output.type()) {
      throw InputError(fmt::format("/out/{} holds {}; expected {} like the inputs", parameter.name,
                                   name_of(given.type()), name_of(output.type())));
    }
  }
}

std::string input_label(const Point& point, const Family* family) {
  Point all = point;
  if (family) all.push_back({"family", family->name});
  return describe(all);
}

Case generate_case(const CatalogEntry& kernel, const Point& point, std::uint64_t seed,
                   const Family* family) {
  const Signature& signature = kernel.signature;
  const std::string label = input_label(point, family);
  Generator generator(point, mix(mix(seed, kernel.name), label));
  Sizes sizes;
  for (const auto& [name, value] : point) {
    if (const Index* size = std::get_if<Index>(&value)) sizes[name] = *size;
  }

  ArgumentStruct arguments(signature);
  Generator scalars({}, mix(seed, label));
  for (const Parameter& parameter : signature.parameters) {
    // A real that the entry leaves alone would be 0, which hides whatever it multiplies.
    if (!parameter.is_view && !is_integer(parameter.type)) {
      const Array noise = read_parameter(parameter, arguments.data());
      scalars.fill(noise, 0.25, 1);
      arguments.set(parameter, noise);
    }
    if (!is_integer(parameter.type) || !parameter.shape.empty() || parameter.is_view ||
        !sizes.contains(parameter.name)) {
      continue;
    }
    const Array scalar = Array::of<Index>({});
    scalar.view<Index>()[0] = sizes.at(parameter.name);
    arguments.set(parameter, conform(parameter, scalar, parameter.name));
  }
  // The arrays are not known yet, but are seldom larger than one with every size.
  double bytes = sizeof(double);
  for (const auto& [name, size] : sizes) bytes *= static_cast<double>(std::max<Index>(size, 1));
  guard_entry("generate", time_limit(bytes), [&] { kernel.generate(arguments.data(), generator); });

  Arrays inputs;
  for (const Parameter& parameter : signature.parameters) {
    const Array given = read_parameter(parameter, arguments.data());
    if (parameter.role != Role::out && given.data()) inputs[parameter.name] = given.clone();
  }
  for (const auto& [name, size] : sizes_of(signature, inputs)) sizes[name] = size;
  std::vector<Array> left_alone;
  for (const Parameter& parameter : signature.parameters) {
    if (parameter.role == Role::out || inputs.contains(parameter.name)) continue;
    const Array noise(read_parameter(parameter, arguments.data()).type(),
                      shape_of(parameter, sizes));
    fill_with_noise(noise, kernel.domain, generator);
    inputs[parameter.name] = noise;
    if (parameter.type != ElementType::word) left_alone.push_back(noise);
  }
  if (family && !fill_with_family(*family, left_alone, kernel.domain, generator)) family = nullptr;
  Case problem = make_case(kernel, inputs);
  problem.family = family;
  problem.label = label;
  return problem;
}

}  // namespace kassay
