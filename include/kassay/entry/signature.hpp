// A kernel's argument struct, described at run time, so that one harness serves every kernel.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kassay/entry/array.hpp"
#include "kassay/entry/reflect.hpp"

namespace kassay {

struct Parameter {
  std::string name;
  Role role;
  ElementType type;
  std::string shape;  ///< As in ShapeText.
  bool is_view;       ///< Otherwise the struct holds the values: one, or a std::array of them.
  std::size_t offset;

  int rank() const;
};

struct Signature {
  std::vector<Parameter> parameters;
  std::size_t bytes;
};

namespace detail {

template <class T>
Parameter describe_member(const T* /*member*/) {
  return {.role = Role::in, .type = element_type_of<T>(), .is_view = false};
}

template <class T, std::size_t Length>
Parameter describe_member(const std::array<T, Length>* /*member*/) {
  return {.role = Role::in,
          .type = element_type_of<T>(),
          .shape = std::to_string(Length),
          .is_view = false};
}

template <Role R, class T, ShapeText Text>
Parameter describe_member(const Argument<R, T, Text>* /*member*/) {
  return {
      .role = R, .type = element_type_of<T>(), .shape = std::string(Text.text()), .is_view = true};
}

void add_parameter(Signature& signature, Parameter parameter, std::string_view name,
                   const void* member, const void* object);

}  // namespace detail

template <class Arguments>
Signature signature_of() {
  namespace reflection = kassay_reflection;
  Signature signature{{}, sizeof(Arguments)};
  [&]<std::size_t... Position>(std::index_sequence<Position...>) {
    constexpr auto& members = reflection::members<Arguments>;
    constexpr std::array names{reflection::member_name<Arguments, Position>()...};
    (detail::add_parameter(signature, detail::describe_member(std::get<Position>(members)),
                           names[Position], std::get<Position>(members),
                           &reflection::specimen<Arguments>),
     ...);
  }(std::make_index_sequence<reflection::member_count<Arguments>()>());
  return signature;
}

}  // namespace kassay
