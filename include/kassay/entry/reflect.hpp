// The members of a plain struct and their names, so that a kernel's arguments are written once.
#pragma once

#include <boost/preprocessor/repetition/enum_params.hpp>
#include <boost/preprocessor/repetition/repeat_from_to.hpp>
#include <cstddef>
#include <string_view>
#include <tuple>
#include <utility>

// Outside namespace kassay, since g++ would leave that prefix out of the names that it prints.
namespace kassay_reflection {

struct Anything {
  template <class T>
  operator T() const;
};

template <class Struct, class... Members>
consteval std::size_t member_count() {
  if constexpr (requires { Struct{Members{}..., Anything{}}; }) {
    return member_count<Struct, Members..., Anything>();
  } else {
    return sizeof...(Members);
  }
}

#define KASSAY_ADDRESSES_OF(z, count, unused)                                     \
  template <class Struct>                                                         \
  constexpr auto addresses(Struct& object, std::index_sequence<count> /*size*/) { \
    auto& [BOOST_PP_ENUM_PARAMS(count, member)] = object;                         \
    return std::tuple{BOOST_PP_ENUM_PARAMS(count, &member)};                      \
  }
BOOST_PP_REPEAT_FROM_TO(1, 33, KASSAY_ADDRESSES_OF, )
#undef KASSAY_ADDRESSES_OF

/// An object whose members can be named at compile time.
template <class Struct>
inline Struct specimen{};

/// A tuple of pointers to the specimen's members, of which there may be up to 32.
template <class Struct>
inline constexpr auto members =
    addresses(specimen<Struct>, std::index_sequence<member_count<Struct>()>());

/// The compiler's spelling of a template argument, such as "kassay::cuda::gather".
template <auto Value>
constexpr std::string_view spelling() {
  std::string_view text = __PRETTY_FUNCTION__;
  text.remove_prefix(text.find("Value = ") + 8);
  text.remove_prefix(text.starts_with('&'));
  text.remove_suffix(1);  // The closing bracket. The argument may have brackets of its own.
  return text.substr(0, text.find(';'));
}

template <class T>
struct Address {
  T* of;
};

template <class Struct, std::size_t Position>
constexpr std::string_view member_name() {
  constexpr auto* member = std::get<Position>(members<Struct>);
  std::string_view text = spelling<Address<std::remove_pointer_t<decltype(member)>>{member}>();
  text = text.substr(0, text.find_last_not_of(")}") + 1);
  return text.substr(text.find_last_of(":.") + 1);
}

}  // namespace kassay_reflection
