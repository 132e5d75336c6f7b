#include "harness/core/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <sstream>
#include <utility>

#include "harness/core/conform.hpp"
#include "harness/support/errors.hpp"

namespace kassay {
namespace {

/// Sums of extents below this cannot overflow, and no array that long fits in a memory.
constexpr Index largest_extent = Index{1} << 48;

std::vector<std::string> extents_of(const Parameter& parameter) {
  std::vector<std::string> extents;
  std::istringstream text(parameter.shape);
  for (std::string extent; std::getline(text >> std::ws, extent, ',');) extents.push_back(extent);
  return extents;
}

Index evaluate(const std::string& extent, const Sizes& sizes) {
  Index sum = 0, term = 1;
  std::istringstream words(extent);
  for (std::string word; words >> word;) {
    if (word == "+" || word == "-") {
      sum += std::exchange(term, word == "+" ? 1 : -1);
    } else if (std::isdigit(static_cast<unsigned char>(word[0]))) {
      term *= std::stoll(word);
    } else if (const auto size = sizes.find(word); size == sizes.end()) {
      throw std::logic_error("nothing gives a value to the size " + word);
    } else if (size->second < 0 || size->second > largest_extent) {
      throw InputError(fmt::format("{} is {}; expected a size from 0 to 2^48", word, size->second));
    } else {
      term *= size->second;
    }
  }
  if (sum + term < 0) {
    throw InputError(fmt::format("{} is {}; expected a size of 0 or more", extent, sum + term));
  }
  return sum + term;
}

}  // namespace

int Parameter::rank() const {
  return shape.empty() ? 0 : 1 + static_cast<int>(std::ranges::count(shape, ','));
}

void detail::add_parameter(Signature& signature, Parameter parameter, std::string_view name,
                           const void* member, const void* object) {
  parameter.name = name;
  parameter.offset = static_cast<const char*>(member) - static_cast<const char*>(object);
  signature.parameters.push_back(std::move(parameter));
}

ArgumentStruct::ArgumentStruct(const Signature& signature)
    : storage_(signature.bytes / sizeof(Complex) + 1) {}

// A View is a pointer followed by its extents.
static_assert(sizeof(In<double, "Nm, Nr">) == sizeof(void*) + 2 * sizeof(Index));

void ArgumentStruct::set(const Parameter& parameter, const Array& array, const void* address) {
  std::byte* member = static_cast<std::byte*>(data()) + parameter.offset;
  if (!parameter.is_view) {
    std::memcpy(member, array.data(), array.bytes());
    return;
  }
  if (address == nullptr) address = array.data();
  std::memcpy(member, static_cast<const void*>(&address), sizeof address);
  std::ranges::copy(array.shape(), reinterpret_cast<Index*>(member + sizeof address));
}

Array read_parameter(const Parameter& parameter, const void* arguments) {
  const std::byte* member = static_cast<const std::byte*>(arguments) + parameter.offset;
  const ElementType type =
      parameter.type == ElementType::word ? ElementType::uint64 : parameter.type;
  if (!parameter.is_view) {
    Array values(type, shape_of(parameter, {}));
    std::memcpy(values.data(), member, values.bytes());
    return values;
  }
  std::byte* address = nullptr;
  std::memcpy(static_cast<void*>(&address), member, sizeof address);
  const auto* extents = reinterpret_cast<const Index*>(member + sizeof address);
  return {type, {extents, extents + parameter.rank()}, {std::shared_ptr<void>(), address}};
}

double array_bytes(const Signature& signature, const void* arguments) {
  double bytes = 0;
  for (const Parameter& parameter : signature.parameters) {
    if (parameter.is_view)
      bytes += static_cast<double>(read_parameter(parameter, arguments).bytes());
  }
  return bytes;
}

Sizes sizes_of(const Signature& signature, const Arrays& inputs) {
  Sizes sizes;
  for (const Parameter& parameter : signature.parameters) {
    const auto input = inputs.find(parameter.name);
    if (input == inputs.end()) continue;
    const Array& array = input->second;
    if (parameter.is_view) {
      const std::vector<std::string> extents = extents_of(parameter);
      for (std::size_t axis = 0; axis < extents.size(); ++axis) {
        sizes.emplace(extents[axis], array.shape()[axis]);
      }
    } else if (is_integer(parameter.type)) {
      for (Index i = 0; i < array.size(); ++i) {
        const std::string subscript = array.shape().empty() ? "" : fmt::format("[{}]", i);
        sizes[parameter.name + subscript] =
            static_cast<Index>(std::clamp(array.number(i).re, -0x1p62, 0x1p62));
      }
    }
  }
  return sizes;
}

Shape shape_of(const Parameter& parameter, const Sizes& sizes) {
  Shape shape;
  for (const std::string& extent : extents_of(parameter)) shape.push_back(evaluate(extent, sizes));
  return shape;
}

Array conform(const Parameter& parameter, const Array& array, const std::string& path) {
  if (std::ssize(array.shape()) != parameter.rank()) {
    throw InputError(fmt::format("{} has shape {}; expected ({})", path, describe(array.shape()),
                                 parameter.shape));
  }
  return conform(array, parameter.type, path);
}

}  // namespace kassay
