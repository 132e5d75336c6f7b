#include "python/native/exchange.hpp"

#include <bit>

#include "harness/support/errors.hpp"

namespace kassay::python {
namespace {

/// A path need not be UTF-8.
std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

Json call_back(Callback callback, const std::string& function, const Json& message) {
  Json reply = Json::parse(callback(text_of(Json::array({function, message})).c_str()));
  if (reply.contains("error")) throw PythonError(reply.at("error").get<std::string>());
  return reply.at("result");
}

const char* answer(const std::function<Json()>& work) {
  static thread_local std::string reply;
  try {
    reply = text_of({{"result", work()}});
  } catch (const std::exception& error) {
    reply = text_of({{"error", error.what()}});
  }
  return reply.c_str();
}

Json address_of(const Array& array) {
  return {{"type", name_of(array.type())},
          {"shape", array.shape()},
          {"address", std::bit_cast<std::uintptr_t>(array.data())}};
}

Array array_at(const Json& address) {
  auto* const data = std::bit_cast<std::byte*>(address.at("address").get<std::uintptr_t>());
  return {type_named(address.at("type")), address.at("shape"), {std::shared_ptr<void>(), data}};
}

Json call_back_with(Callback callback, const std::string& function, const Signature& signature,
                    const void* arguments, Json message) {
  std::vector<Array> arrays;
  message["arrays"] = message["values"] = Json::object();
  for (const Parameter& parameter : signature.parameters) {
    message[parameter.is_view ? "arrays" : "values"][parameter.name] =
        address_of(arrays.emplace_back(read_parameter(parameter, arguments)));
  }
  return call_back(callback, function, message);
}

ElementType type_named(const std::string& name) {
  for (int type = 0; type < static_cast<int>(ElementType::word); ++type) {
    if (name_of(static_cast<ElementType>(type)) == name) return static_cast<ElementType>(type);
  }
  throw InputError("an argument is of type " + name +
                   "; expected reals, complex numbers or integers of 32 or 64 bits");
}

}  // namespace kassay::python
